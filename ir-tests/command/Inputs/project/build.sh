#!/usr/bin/env bash
# build.sh PREFIX SOURCE: builds this project against an installed package, and prints its PTX.
set -euo pipefail

cuda=$(realpath "$CUDA_PATH/bin/..")
PATH=$PATH:$cuda/bin

cmake -S "$2" -B build -DCMAKE_PREFIX_PATH="$1" -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CUDA_COMPILER=clang++ -DCMAKE_CUDA_ARCHITECTURES=90 -DCUDAToolkit_ROOT="$cuda" \
  -DCMAKE_CUDA_FLAGS="-Wno-unknown-cuda-version --cuda-include-ptx=all" >&2
cmake --build build >&2
cuobjdump --dump-ptx build/CMakeFiles/kernels.dir/kernels.cu.o
