#!/usr/bin/env bash
# IREE, with iree_compile.py in place of iree-compile.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

PATH=$(dirname "$plugin"):$PATH
flags=("$example/model.mlir" --iree-hal-target-device=cuda --iree-cuda-target=sm_80)

iree-compile "${flags[@]}" -o stock.vmfb
"$example/iree_compile.py" "${flags[@]}" -o optimized.vmfb

# Only to show the result: the PTX inside each module.
for build in stock optimized; do
  strings --include-all-whitespace --bytes=200 $build.vmfb >$build.ptx
  show_loads $build.ptx
done
