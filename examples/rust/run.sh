#!/usr/bin/env bash
# Rust's nvptx64 target. The plugin must be built for the LLVM that `rustc -vV` names: 22 for Rust 1.95.
# Under cargo, put the -Z flag in RUSTFLAGS.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

RUSTC_BOOTSTRAP=1 rustc --edition=2021 --target=nvptx64-nvidia-cuda -Ctarget-cpu=sm_90 -Copt-level=3 \
  -Zllvm-plugins="$plugin" --emit=asm "$example/kernels.rs" -o optimized.ptx

show_loads optimized.ptx
