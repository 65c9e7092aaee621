#!/usr/bin/env bash
# Runs every linter, and fails at the end if any did. `make lint` installs them first.
set -uo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
PATH=$PWD/.tools/python/bin:$PATH
LLVM_CONFIG=$(scripts/locate.sh llvm 22)/llvm-config
export LLVM_CONFIG
failed=()

check() {
  echo "== $*"
  "$@" || failed+=("$1 $2")
}

# Runs a command on the files, tracked or new, that match a list of patterns.
check_files() {
  local patterns
  read -ra patterns <<<"$1"
  shift
  echo "== $*"
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 -r "$@" || failed+=("$1")
}

check cargo fmt --all --check
check cargo clippy --workspace --all-targets -- -D warnings
check_files '*.sh .ci/run' shellcheck --external-sources
check_files '*.py' ruff check --no-cache
check_files '*.py' ruff format --no-cache --check
# lit runs its configuration files with names of its own in scope, which mypy cannot see.
check_files '*.py :!*lit.cfg.py' mypy --strict --no-site-packages --ignore-missing-imports --cache-dir target/mypy
check_files 'src/llvm/bridge/*.cpp src/llvm/bridge/*.h' clang-format-22 --dry-run --Werror

if ((${#failed[@]} > 0)); then
  printf 'failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
