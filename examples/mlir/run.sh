#!/usr/bin/env bash
# From a gpu.module with memrefs to PTX, and back into a gpu.binary that gpu.launch_func can call.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

lower() {
  mlir-opt "$example/kernels.mlir" \
    --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx80 opt-level=3 cubin-format=$1"
}

lower llvm | python3 "$example/compile_binaries.py" "$plugin" | mlir-opt -o optimized.mlir
lower isa >stock.mlir

# Only to show the result: the PTX inside each gpu.binary.
for build in stock optimized; do
  sed -n 's/.*assembly = "\([^"]*\)".*/\1/; T; s/\\0A/\n/g; s/\\09/\t/g; s/\\22/"/g; s/\\00$//; p' $build.mlir >$build.ptx
  show_loads $build.ptx
done
