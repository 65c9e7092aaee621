// The registers that ptxas gave the chosen candidate are those of the real build, and a kernel
// with copies keeps its occupancy.
//
// REQUIRES: cuda
// RUN: env PTX_LOAD_OPT_LOG=debug PTX_LOAD_OPT=%ask %device %s -fpass-plugin=%plugin -o %t.ptx 2> %t.log
// RUN: %usage %t.ptx 2> %t.usage
// RUN: grep 'crowded: .* takes' %t.log | tail -n 1 > %t.trial
// RUN: cat %t.trial %t.usage | FileCheck %s
// RUN: %expect crowded=some-nc row_sums=some-vector < %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx

// CHECK: takes Usage { registers: [[#REGISTERS:]], relocatable_registers: [[#]], spilled_bytes: [[#SPILLED:]]
// CHECK: entry function 'crowded'
// CHECK-NEXT: Function properties
// CHECK-NEXT: [[#SPILLED]] bytes spill stores
// CHECK-NEXT: Used [[#REGISTERS]] registers
KERNEL crowded(double *o, const float *x, int n) {
  float a[72];
#pragma unroll
  for (int k = 0; k < 72; k++) a[k] = x[k * n + TID];
  for (int j = 0; j < n; j++)
#pragma unroll
    for (int k = 0; k < 72; k++) a[k] = a[k] * a[(k + 1) % 72] + 1;
#pragma unroll
  for (int k = 0; k < 72; k++) o[k * n + TID] = a[k];
}

// PTX: .entry row_sums(
// PTX-NOT: .maxntid
// PTX-NOT: .maxnreg {{[4-9][0-9]}}
#include "Inputs/row_sums.cu"
