#!/usr/bin/env bash
# load_into.sh PLUGIN BIN...: opt and clang in each folder refuse the plugin at once, and name its version.
set -uo pipefail

plugin=$1
shift

refuses() {
  local output status
  output=$(timeout 60 "$@" </dev/null 2>&1)
  status=$?
  if ((status != 1)) || [[ $output != "error: ptx-load-opt was built for LLVM $LLVM."*" but is loaded into "* ]]; then
    echo "$1 exited with $status: $output"
    exit 1
  fi
}

for bin; do
  refuses "$bin/opt" -load-pass-plugin="$plugin" -passes=ptx-load-opt -disable-output
  [[ ! -x $bin/clang ]] || refuses "$bin/clang" -fpass-plugin="$plugin" -O2 -x c -c - -o /dev/null
done
