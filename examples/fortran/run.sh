#!/usr/bin/env bash
# CUDA Fortran through IR files: run.sh [OUTPUT_FOLDER [FILE.cuf]]. flang 22 compiles the bodies of kernels,
# and device_ir.py adds what it leaves out.
source_file=$(realpath -e -- "${2:-$(dirname "$0")/kernels.cuf}") || exit
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

rm -f optimized.ptx
compile=(flang -fc1 -x cuda -triple nvptx64-nvidia-cuda "$source_file")
"${compile[@]}" -emit-hlfir -o bodies.mlir
"${compile[@]}" -O3 -emit-llvm -o bodies.ll || {
  echo "error: flang 22 cannot make IR of this file. It has none for shared memory, barriers, fences, votes or launches" >&2
  exit 1
}
python3 "$example/device_ir.py" complete bodies.mlir bodies.ll >kernels.ll

opt -load-pass-plugin="$plugin" -O3 -mcpu=sm_90 -mattr=+ptx80 -S kernels.ll -o optimized.ll
python3 "$example/device_ir.py" check optimized.ll
llc -mcpu=sm_90 -mattr=+ptx80 optimized.ll -o unchecked.ptx
python3 "$example/device_ir.py" check unchecked.ptx
mv unchecked.ptx optimized.ptx

show_loads optimized.ptx
