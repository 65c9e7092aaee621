#!/usr/bin/env bash
# Prints where a tool is, or prints nothing and fails.
#
#   locate.sh llvm [N]         LLVM N's bin folder (default: $LLVM, else 22)
#   locate.sh test-tools [N]   the folder of its FileCheck and `not`
#   locate.sh lit [N]          the lit test runner
#   locate.sh libclc [N]       OpenCL's built-in functions for NVPTX, as bitcode
#   locate.sh openmp [N]       OpenMP's device runtime for NVPTX, as bitcode
#   locate.sh cuda             a CUDA toolkit, laid out as clang's --cuda-path wants it
#   locate.sh target [N]       cargo's target folder for LLVM N
#   locate.sh plugin [N]       $PLUGIN, else the plugin built last for LLVM N
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.tools
version=${2:-${LLVM:-22}}

llvm() {
  local config
  for config in "${LLVM_CONFIG:-}" "llvm-config-$version" "/usr/lib/llvm-$version/bin/llvm-config" \
    "$tools/llvm-$version/bin/llvm-config" llvm-config; do
    if [[ $("$config" --version 2>/dev/null) == "$version".* ]]; then
      "$config" --bindir
      return
    fi
  done
  return 1
}

test-tools() {
  local bin file_check
  bin=$(llvm) || return 1
  file_check=$(first_file "$bin/FileCheck" "$bin/../libexec/llvm/FileCheck") || return 1
  dirname "$file_check"
}

libclc() {
  local bin
  bin=$(llvm) || return 1
  # Debian's versions share one path, and an older LLVM cannot read a newer one's bitcode.
  if dpkg-query --listfiles "libclc-$version" 2>/dev/null | grep 'nvptx64--nvidiacl\.bc$'; then return; fi
  first_file "$bin/../share/clc/nvptx64--nvidiacl.bc"
}

openmp() {
  local bin
  bin=$(llvm) || return 1
  first_file "$bin"/../lib/libomptarget-nvptx-sm_90.bc
}

lit() {
  local bin
  bin=$(llvm) || return 1
  first_command "$bin/lit" "$bin/../build/utils/lit/lit.py" "$tools/python/bin/lit" lit
}

cuda() {
  local ptxas on_path="" home
  if ptxas=$(type -P ptxas); then on_path=$(dirname "$(dirname "$(readlink -f "$ptxas")")"); fi
  for home in "${CUDA_PATH:-}" "${CUDA_HOME:-}" "$tools/cuda" /usr/local/cuda "$on_path"; do
    if [[ -n $home && -x $home/bin/ptxas && -f $home/include/cuda_runtime.h && -d $home/nvvm/libdevice ]]; then
      echo "$home"
      return
    fi
  done
  return 1
}

# Each LLVM version builds in its own folder, so that switching versions rebuilds nothing.
target() {
  local base=${CARGO_TARGET_DIR:-$root/target}
  if [[ $version == 22 ]]; then echo "$base"; else echo "$base/llvm$version"; fi
}

plugin() {
  local debug release
  debug=$(target)/debug/libptx_load_opt.so
  release=$(target)/release/libptx_load_opt.so
  if [[ -n ${PLUGIN:-} ]]; then
    readlink -e "$PLUGIN"
  elif [[ $debug -nt $release ]]; then
    echo "$debug"
  else
    readlink -e "$release"
  fi
}

first_file() {
  local path
  for path; do
    if [[ -f $path ]]; then
      realpath --no-symlinks "$path"
      return
    fi
  done
  return 1
}

first_command() {
  local name
  for name; do
    if type -P "$name"; then return; fi
  done
  return 1
}

case ${1:-} in
  llvm | test-tools | lit | libclc | openmp | cuda | target | plugin) "$1" ;;
  *)
    echo "usage: $0 llvm|test-tools|lit|libclc|openmp|cuda|target|plugin [LLVM version]" >&2
    exit 2
    ;;
esac
