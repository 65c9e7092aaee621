#!/usr/bin/env bash
# Julia. The way in is the llc script beside this one, called here as GPUCompiler.jl calls its llc.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

julia --startup-file=no "$example/kernels.jl"
llvm-link saxpy.ll rowsum.ll matvec.ll adj4.ll -o kernels.bc

"$example/llc" kernels.bc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 -nvptx-fma-level=1 \
  -filetype=asm -o optimized.ptx

show_loads optimized.ptx
