#!/usr/bin/env bash
# A ptxas whose reports a test chooses. Each is REGISTERS or REGISTERS/SPILLED_BYTES.
#
#   STOCK       the report for PTX that has no .nc load
#   CANDIDATES  the reports for other PTX, one for each call; the last one repeats
#   RELOCATABLE the report for that PTX under -c, while it has no .maxnreg
#   TRIALS      a folder, which gets each candidate as 1.ptx, 2.ptx, ... and the flags of each call without -c
set -euo pipefail

input=${*: -3:1}
mkdir -p "$TRIALS"
report=${STOCK:-20}
if [[ " $* " == *" -c "* ]]; then
  if grep -q 'ld\.global\.nc' "$input" && ! grep -q '\.maxnreg' "$input"; then report=${RELOCATABLE:-20}; fi
elif echo "${*:1:$#-3}" >>"$TRIALS/flags" && grep -q 'ld\.global\.nc' "$input"; then
  read -ra reports <<<"${CANDIDATES:-20}"
  tried=$(find "$TRIALS" -name '*.ptx' | wc -l)
  cp "$input" "$TRIALS/$((tried + 1)).ptx"
  report=${reports[tried]:-${reports[-1]}}
fi
IFS=/ read -r registers spilled <<<"$report"

sed -n 's/.*\.entry \([^(]*\)(.*/\1/p' "$input" | while read -r kernel; do
  echo "ptxas info    : Compiling entry function '$kernel' for 'sm_90'"
  echo "    0 bytes stack frame, ${spilled:-0} bytes spill stores, ${spilled:-0} bytes spill loads"
  echo "ptxas info    : Used $registers registers"
done >&2
cp "$input" "${*: -1}"
