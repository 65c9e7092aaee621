#!/usr/bin/env bash
# A CMake project whose kernels get facts from their launches. Building needs no GPU; running
# build/vectors does. SOURCE names another copy of this folder to build.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

cuda=$(need cuda "scripts/install.sh cuda")
# For conda's toolkit, CMake needs the real folder, and clang needs ptxas on PATH.
cuda=$(realpath "$cuda/bin/..")
PATH=$PATH:$cuda/bin

cmake -S "${SOURCE:-$example}" -B build -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CUDA_COMPILER=clang++ -DCMAKE_CUDA_ARCHITECTURES=90 -DCUDAToolkit_ROOT="$cuda" \
  -DCMAKE_CUDA_FLAGS="-Wno-unknown-cuda-version --cuda-include-ptx=all" -DPTX_LOAD_OPT_PLUGIN="$plugin"
cmake --build build

cat build/vectors.facts
cuobjdump --dump-ptx build/vectors >optimized.ptx
show_loads optimized.ptx
