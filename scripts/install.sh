#!/usr/bin/env bash
# Installs the named tools unless they are there already.
#
#   [LLVM=N] scripts/install.sh llvm lit cuda cuda-13 lint cmake offload-link mlir iree opencl openmp fortran numba julia
#
# System packages come from apt, as root or through sudo. Everything else goes into .tools/, from
# conda-forge where micromamba is installed and otherwise from PyPI.
set -euo pipefail

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=$(dirname "$scripts")/.tools
version=${LLVM:-22}
cuda_version=12.9

have() { type -P "$1" >/dev/null; }
found() { "$scripts/locate.sh" "$@" >/dev/null; }
have_llvm_tool() { [[ -x $("$scripts/locate.sh" llvm)/$1 ]]; }

fail() {
  echo "install.sh: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else have sudo && sudo "$@"; fi
}

# Fails when there is no apt, no right to use it, or no such package, so that callers can fall back.
try_apt() {
  have apt-get || return 1
  echo "installing $* with apt" >&2
  if [[ -z ${apt_updated:-} ]]; then
    as_root true || return 1
    # An unrelated source that is unreachable must not stop the install.
    as_root apt-get update -qq || true
    apt_updated=yes
  fi
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

need_apt() {
  try_apt "$@" || fail "could not install $*; have root run: apt-get install $*"
}

try_conda() {
  local prefix=$tools/$1
  shift
  have micromamba || return 1
  echo "installing $* from conda-forge into $prefix" >&2
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >/dev/null
}

pip_install() {
  local venv=$tools/python
  if [[ ! -x $venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || need_apt python3-venv
    python3 -m venv "$venv"
  fi
  echo "installing $* from PyPI" >&2
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
}

llvm_is_complete() {
  found llvm && have_llvm_tool opt && have_llvm_tool clang &&
    [[ -f $("$("$scripts/locate.sh" llvm)/llvm-config" --includedir)/llvm/Pass.h ]] &&
    [[ -x $("$scripts/locate.sh" test-tools)/FileCheck ]]
}

install_llvm() {
  have cargo || fail "Rust is missing; see https://rustup.rs"
  have c++ || need_apt g++
  have python3 || need_apt python3
  # Newer C++ headers do not compile as CUDA with these versions of clang.
  local headers=({libstdcxx,libgcc}-devel_linux-64=12)
  llvm_is_complete ||
    try_apt "llvm-$version" "llvm-$version-dev" "llvm-$version-tools" "clang-$version" ||
    try_conda "llvm-$version" "llvmdev=$version" "clangxx=$version" "${headers[@]}" ||
    fail "could not install LLVM $version. Have root install llvm-$version-dev, llvm-$version-tools" \
      "and clang-$version, or install micromamba, or set LLVM_CONFIG to your own llvm-config"
}

install_lit() { found lit || pip_install lit; }

# clang wants bin/, nvvm/, include/ and lib64/ in one folder; conda and PyPI each spread them out.
install_cuda() {
  found cuda && return
  local home=$tools/cuda conda=$tools/cuda-conda wheels=$tools/cuda-wheels package
  rm -rf "$home"
  mkdir -p "$home"
  if try_conda cuda-conda "cuda-version=$cuda_version" cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev \
    cuda-cccl libcurand-dev cuda-cuobjdump cuda-nvdisasm; then
    ln -sr "$conda/bin" "$conda/nvvm" "$conda"/targets/*/include "$home"
    ln -sr "$conda"/targets/*/lib "$home/lib64"
  else
    # NVIDIA's wheels lack fatbinary and nvlink: enough for device code, not for a host program.
    pip_install --upgrade --target "$wheels" nvidia-{cuda-nvcc,cuda-runtime,cuda-cccl}-cu12=="$cuda_version.*" \
      'nvidia-curand-cu12==10.3.10.*'
    ln -sr "$wheels"/nvidia/cuda_nvcc/{bin,nvvm} "$home"
    ln -sr "$wheels/nvidia/cuda_runtime/lib" "$home/lib64"
    for package in "$wheels"/nvidia/*/include; do cp -rlf "$package" "$home"; done
  fi
  found cuda || fail "the CUDA packages in $tools lack ptxas, libdevice or the headers"
}

# A second toolkit, for the tests of `ptx-load-opt nvcc`.
install_cuda-13() {
  [[ -x $tools/cuda-13/bin/nvcc ]] ||
    try_conda cuda-13 cuda-version=13.0 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-cuobjdump ||
    fail "CUDA 13 comes from conda-forge; install micromamba"
}

# The linters are pinned, because a newer one would fail code that has not changed.
install_lint() {
  cargo fmt --version &>/dev/null || rustup component add rustfmt
  cargo clippy --version &>/dev/null || rustup component add clippy
  have shellcheck || need_apt shellcheck
  have clang-format-22 || need_apt clang-format-22
  [[ -x $tools/python/bin/ruff && -x $tools/python/bin/mypy ]] || pip_install 'ruff==0.17.*' 'mypy==2.5.*'
}

install_cmake() {
  have cmake || try_apt cmake || pip_install cmake
  ((version < 20)) || install_offload-link
}

install_mlir() { have_llvm_tool mlir-opt || need_apt "mlir-$version-tools"; }
install_opencl() { found libclc || need_apt "libclc-$version"; }
install_fortran() { have_llvm_tool flang || need_apt "flang-$version"; }

install_offload-link() { have_llvm_tool clang-linker-wrapper || need_apt "clang-tools-$version"; }

install_openmp() {
  install_offload-link
  found openmp || need_apt "libomp-$version-dev"
  found openmp || fail "this LLVM $version has no OpenMP device runtime for NVPTX; Debian's LLVM 19 has"
}

install_numba() {
  compgen -G "$tools/python/lib/*/site-packages/numba_cuda" >/dev/null || pip_install 'numba-cuda[cu12]'
}

install_iree() { [[ -x $tools/python/bin/iree-compile ]] || pip_install 'iree-base-compiler==3.13.*'; }

install_julia() {
  have julia || [[ -x $tools/julia/bin/julia ]] || try_conda julia 'julia=1.12' ||
    fail "Julia is missing; see https://julialang.org/install"
}

(($# > 0)) || fail "name the tools to install; the top of this script lists them"
for tool; do
  declare -F "install_$tool" >/dev/null || fail "unknown tool '$tool'; the top of this script lists them"
  "install_$tool"
done
