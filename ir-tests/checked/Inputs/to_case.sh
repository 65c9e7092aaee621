#!/usr/bin/env bash
# Prints the checker case for a C file. Its `// launch:` and `// expect:` lines belong to the next
# kernel, and `{a,b}` in a launch gives a launch for each choice. Further arguments go to clang.
set -euo pipefail

echo '; prepare: function(sroa,simplifycfg)'
awk '
  function add(text,    choices, before, after, n, i) {
    if (!match(text, /[{][^}]*[}]/)) return launches[++count] = text
    before = substr(text, 1, RSTART - 1)
    after = substr(text, RSTART + RLENGTH)
    n = split(substr(text, RSTART + 1, RLENGTH - 2), choices, ",")
    for (i = 1; i <= n; i++) add(before choices[i] after)
  }
  /^\/\/ (options|depth|plan):/ { print ";" substr($0, 3) }
  /^\/\/ launch:/ { add(substr($0, 11)) }
  /^\/\/ expect:/ { expected = substr($0, 11) }
  /^KERNEL / {
    kernel = substr($2, 1, index($2, "(") - 1)
    for (i = 1; i <= count; i++) print "; launch: kernel=" kernel launches[i]
    if (expected) print "; checker-expect: " kernel expected
    count = 0
    expected = ""
  }' "$1"
clang -target nvptx64-nvidia-cuda -O1 -Xclang -disable-llvm-passes -fno-strict-aliasing \
  -include "$(dirname "${BASH_SOURCE[0]}")/kernel.h" -S -emit-llvm -o - "$@"
