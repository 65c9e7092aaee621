#!/usr/bin/env bash
# Prints the checker case for a C file. Its `// launch:` lines belong to the next kernel.
set -euo pipefail

echo '; prepare: function(sroa,simplifycfg)'
awk '
  /^\/\/ (options|depth|plan):/ { print ";" substr($0, 3) }
  /^\/\/ launch:/ { launches[++count] = substr($0, 11) }
  /^KERNEL / {
    for (i = 1; i <= count; i++) print "; launch: kernel=" substr($2, 1, index($2, "(") - 1) launches[i]
    count = 0
  }' "$1"
clang -target nvptx64-nvidia-cuda -O1 -Xclang -disable-llvm-passes -fno-strict-aliasing \
  -include "$(dirname "${BASH_SOURCE[0]}")/kernel.h" -S -emit-llvm -o - "$1"
