#!/usr/bin/env bash
# Usage: plan.sh FILE LINE...   Prints a plan that gives these lines to each kernel and callee of a CUDA file.
set -euo pipefail

echo 'version = 2'
sed -nE 's/^(KERNEL|CALLEE [a-z]+) ([a-z_]+)\(.*/\2/p' "$1" | while read -r name; do
  printf '%s\n' "[kernel.$name]" "${@:2}"
done
