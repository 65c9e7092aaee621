#!/usr/bin/env bash
# OpenMP offload. Its kernels take shape only at the device link, so the plugin goes to the linker.
# Debian has the device runtime for LLVM 19 alone: LLVM=19 examples/openmp/run.sh
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

cuda=$(need cuda "scripts/install.sh cuda")
need openmp "scripts/install.sh openmp" >/dev/null

# --save-temps is only there to leave the PTX behind.
clang -O3 -fopenmp --offload-arch=sm_90 --cuda-path="$cuda" -Wno-unknown-cuda-version -foffload-lto \
  -Wl,--offload-opt=-load-pass-plugin="$plugin" -Wl,--save-temps \
  -fPIC -shared "$example/kernels.c" -o libkernels.so

cp libkernels.so.nvptx64-nvidia-cuda.sm_90.s optimized.ptx
show_loads optimized.ptx
