// Inside clang, the back end may have read the kernels' annotations before the plugin adds one.
//
// RUN: %device %s -fpass-plugin=%plugin -o - | FileCheck %s --implicit-check-not=.maxn
// RUN: %device %s -fpass-plugin=%plugin -O2 -gline-tables-only -o - | FileCheck %s --implicit-check-not=.maxn
// RUN: %device %s -fpass-plugin=%plugin -fgpu-rdc -o - | FileCheck %s --implicit-check-not=.maxn
//
// So does a cap that ptxas made necessary.
// RUN: rm -rf %t && env TRIALS=%t STOCK=40 CANDIDATES='80 40' PTX_LOAD_OPT=%ask_stand_in \
// RUN:   %device %inputs/row_sums.cu -fpass-plugin=%plugin -o - | grep -F '.maxnreg 40'

// CHECK-LABEL: .entry row_sums(
// CHECK: .maxnreg 32
#include "Inputs/row_sums.cu"

// CHECK-LABEL: .entry long_rows(
// CHECK: .maxnreg 64
KERNEL long_rows(float *out, const float *in, int n) {
  for (int j = 0; j < 4096; j++) out[TID] += in[TID * n + j];
}

// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 128
// CHECK: ld.global.nc
KERNEL __launch_bounds__(128) bounded(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}
