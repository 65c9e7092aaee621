#!/usr/bin/env bash
# CUDA Fortran through IR files. flang 22 compiles the bodies of kernels, but neither marks them as kernels
# nor reads thread indices, so sed does both. That holds for a file of one-dimensional kernels and nothing else.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

flang -fc1 -x cuda -triple nvptx64-nvidia-cuda -O3 -emit-llvm "$example/kernels.cuf" -o bodies.ll
sed -E -e 's/^define void /define ptx_kernel void /' \
  -e 's/load i32, ptr @_QM__fortran_builtinsE__builtin_(threadidx|blockidx|blockdim),.*/call i32 @\1()/' \
  bodies.ll "$example/indices.ll" >kernels.ll

opt -load-pass-plugin="$plugin" -O3 -mcpu=sm_90 -mattr=+ptx80 kernels.ll |
  llc -mcpu=sm_90 -mattr=+ptx80 -o optimized.ptx

show_loads optimized.ptx
