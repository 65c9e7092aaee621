#!/usr/bin/env bash
# sass.sh FILE.ptx [FLAG...]: prints the machine code for sm_90.
set -euo pipefail

"$CUDA_PATH/bin/ptxas" -arch=sm_90 "$@" -o "$1.cubin"
# A half-precision FMA of zeros is how ptxas loads a constant.
"$CUDA_PATH/bin/nvdisasm" --print-code "$1.cubin" | grep -v 'HFMA2.* -RZ, RZ'
