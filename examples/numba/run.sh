#!/usr/bin/env bash
# Numba. In your own program, call llvm_backend.install() and decorate with @cuda.jit(lto=False).
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

python=$root/.tools/python/bin/python
[[ -x $python ]] || python=python3

# Joins the kernels into one module, without Numba's mangled names, which run to 200 characters.
compile() {
  local kernel
  for kernel in rowsum matvec norm4; do
    "$python" -B "$example/kernels.py" $kernel "$@" | sed -E "s/_ZN8__main__\w*alignedE/$kernel/g"
  done | awk '!/^\.(version|target|address_size)/ || !seen[$1]++'
}

compile >stock.ptx
compile "$plugin" >optimized.ptx
show_loads stock.ptx
show_loads optimized.ptx
