#!/usr/bin/env bash
# same_guards.sh FIRST.ll SECOND.ll: both have fast copies, and as many of them.
set -euo pipefail

count() { grep -cE '^ptx\.fast[0-9]*:' "$1"; }

first=$(count "$1")
second=$(count "$2")
echo "$first fast copies in $1, $second in $2"
((first == second))
