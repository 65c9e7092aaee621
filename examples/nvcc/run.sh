#!/usr/bin/env bash
# A program that was written for nvcc, built by its own Makefile. Building needs no GPU; running ./power does.
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

CUDA_PATH=$(need cuda "scripts/install.sh cuda")
export CUDA_PATH
PATH=$(dirname "$plugin"):$PATH:$CUDA_PATH/bin

cp "$example"/{Makefile,*.cu,*.h} .
make NVCC='ptx-load-opt nvcc --no-fallback'

cuobjdump --dump-ptx power >optimized.ptx
show_loads optimized.ptx
