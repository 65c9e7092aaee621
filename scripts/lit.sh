#!/usr/bin/env bash
# Runs the lit suite, or the tests and folders named, against the plugin built last.
#
#   scripts/lit.sh ir-tests/cases/must/select_of_inputs.ll
#   LLVM=19 scripts/lit.sh ir-tests/cases
#   PLUGIN=path/libptx_load_opt.so TOOL=path/ptx-load-opt scripts/lit.sh -a ir-tests/frontends
set -euo pipefail

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
version=${LLVM:-22}

if ! lit=$("$scripts/locate.sh" lit); then
  echo "lit for LLVM $version is missing; run: LLVM=$version scripts/install.sh llvm lit" >&2
  exit 1
fi

suite=("$scripts/../ir-tests")
for argument; do
  if [[ -e $argument ]]; then suite=(); fi
done

exec "$lit" --succinct --verbose --param "llvm=$version" "$@" "${suite[@]}"
