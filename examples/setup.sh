# shellcheck shell=bash
# Sourced by every recipe. It moves into the output folder (the recipe's first argument, by default
# target/examples/NAME), puts LLVM's tools on PATH, and sets $example, $root and $plugin.
set -euo pipefail

example=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Prints where a tool is, or stops with the command that provides it.
need() {
  "$root/scripts/locate.sh" "$1" || {
    echo "$1 is missing for LLVM ${LLVM:-22}; run: LLVM=${LLVM:-22} $2" >&2
    exit 1
  }
}

show_loads() {
  echo "Loads in $PWD/$1:"
  python3 "$root/scripts/ptx_loads.py" show <"$1"
}

PATH=$(need llvm "scripts/install.sh llvm"):$PATH:$root/.tools/python/bin:$root/.tools/julia/bin
# shellcheck disable=SC2034 # for the recipe
plugin=$(need plugin "make build")

output=${1:-$root/target/examples/$(basename "$example")}
mkdir -p "$output"
cd "$output"
