#!/usr/bin/env bash
# clang's IR goes through opt and llc, with and without the plugin. Needs no GPU and no CUDA toolkit.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

cp "$example/kernels.cu" .
clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 -nocudainc -nocudalib \
  -Wno-unknown-cuda-version -O3 -gline-tables-only -S -emit-llvm kernels.cu -o stock.ll

echo "What the plugin did to $example/kernels.cu:"
opt -load-pass-plugin="$plugin" -passes=ptx-load-opt -pass-remarks='ptx-.*' -S stock.ll -o optimized.ll 2>&1 |
  sed 's/^remark: /  /'

for build in stock optimized; do
  llc -march=nvptx64 -mcpu=sm_80 -mattr=+ptx78 $build.ll -o $build.ptx
  echo
  show_loads $build.ptx
done

echo
echo ".v4 loads four elements at once, and .nc reads memory that the kernel never writes."
echo "The plain loads that remain are the fallback for buffers that overlap or are misaligned."
