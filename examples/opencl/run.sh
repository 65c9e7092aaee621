#!/usr/bin/env bash
# OpenCL C to PTX, which NVIDIA's driver takes through clCreateProgramWithBinary.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

libclc=$(need libclc "scripts/install.sh opencl")

clang --target=nvptx64-nvidia-nvcl -Wno-linker-warnings -march=sm_90 \
  -Xclang -target-feature -Xclang +ptx80 \
  -Xclang -mlink-builtin-bitcode -Xclang "$libclc" \
  -O3 -fpass-plugin="$plugin" -S "$example/kernels.cl" -o optimized.ptx

show_loads optimized.ptx
