#!/usr/bin/env bash
# Lays out what `make build` built, for `make install` and `make dist`.
#
#   PREFIX=DIR [DESTDIR=DIR] package.sh install
#   package.sh dist
#
# BUILD names another folder of built files, and DIST another folder for the archive.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${BUILD:-$("$root/scripts/locate.sh" target)/release}
# As in: ptx-load-opt 0.1.0 (LLVM 22.1.8)
read -r _ version _ llvm <<<"$("$build/ptx-load-opt" --version)"
llvm=${llvm%%.*}

lay_out() {
  local prefix=$1 template library
  local cmake=$prefix/lib/cmake/PtxLoadOpt helpers=$prefix/share/ptx-load-opt
  install -D -t "$prefix/bin" "$build/ptx-load-opt" "$build/ptx-load-opt-time"
  install -D -t "$prefix/lib" "$build/libptx_load_opt.so" "$build/libptx_load_opt_interposer.so"
  install -D -m 644 -t "$helpers/numba" "$root"/examples/numba/{llvm_backend.py,nvvm_ir.py,warp.ll}
  install -D -t "$helpers/mlir" "$root/examples/mlir/compile_binaries.py"
  install -D -t "$helpers/iree" "$root/examples/iree/iree_compile.py"
  install -D -m 644 -t "$helpers/julia" "$root/examples/julia/PtxLoadOpt.jl"
  install -D -t "$helpers/julia" "$root/examples/julia/llc"
  install -D -m 644 -t "$helpers/launch-facts" "$root/examples/launch-facts/PtxLaunchFacts.cmake"
  python3 "$root/scripts/install_manual.py" "$prefix"
  for template in "$root"/cmake/*.cmake.in; do
    sed "s/@VERSION@/$version/; s/@LLVM@/$llvm/" "$template" |
      install -D -m 644 /dev/stdin "$cmake/$(basename "$template" .in)"
  done
  # An LLVM that install.sh put into .tools/ goes away with the source tree, so it comes along.
  ldd "$build/ptx-load-opt" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | while read -r library; do
    if [[ $library == "$root"/.tools/* ]]; then install -D -t "$prefix/lib/ptx-load-opt" "$library"; fi
  done
}

case ${1:-} in
  install)
    prefix=${PREFIX:?name the folder to install into}
    # A shell that is not bash passes PREFIX=~/dir on as it is.
    prefix=${DESTDIR:-}${prefix/#\~\//$HOME/}
    lay_out "$prefix"
    echo "Installed $prefix/bin/ptx-load-opt and $prefix/lib/libptx_load_opt.so, for LLVM $llvm"
    ;;
  dist)
    name=ptx-load-opt-$version-llvm$llvm-$(uname -m)-linux
    dist=${DIST:-$root/dist}
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    lay_out "$scratch/$name"
    tar --create --gzip --owner=0 --group=0 --sort=name --file "$scratch/archive" --directory "$scratch" "$name"
    install -D -m 644 "$scratch/archive" "$dist/$name.tar.gz"
    echo "Wrote $dist/$name.tar.gz"
    ;;
  *)
    echo "usage: $0 install|dist" >&2
    exit 2
    ;;
esac
