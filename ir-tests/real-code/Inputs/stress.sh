#!/usr/bin/env bash
# stress.sh FOLDER COUNT: writes llvm-stress's functions for seeds 1 to COUNT as NVPTX kernels.
set -euo pipefail

for seed in $(seq "$2"); do
  llvm-stress -seed="$seed" -size=$((50 + seed % 4 * 50)) |
    sed 's/^define void/define ptx_kernel void/' |
    opt -mtriple=nvptx64-nvidia-cuda -S -o "$1/$seed.ll"
  # Most of the code is dead and would rightly lose its lines, so only what is left gets any.
  opt -passes='function(sroa,instsimplify,adce,early-cse,sroa,instsimplify,adce),debugify' -debugify-level=locations \
    -S "$1/$seed.ll" -o "$1/$seed.located.ll"
done
