// As relocatable code, a kernel has the registers of its callees, though ptxas reports only its own few.
//
// REQUIRES: cuda
// RUN: env PTX_LOAD_OPT_LOG=debug PTX_LOAD_OPT=%ask %device %s -fpass-plugin=%plugin -o %t.ptx 2> %t.log
// RUN: FileCheck %s < %t.log
// RUN: %expect wrapper=some-nc < %t.ptx

// CHECK: wrapper: {{.*}} and stock Usage { registers: {{[0-9]+}}, relocatable_registers: {{[7-9][0-9]|[12][0-9][0-9]}},
__attribute__((device, noinline)) void crowded(double *o, const int *x, int n) {
  int a[72];
#pragma unroll
  for (int k = 0; k < 72; k++) a[k] = x[k * n + TID];
  for (int j = 0; j < n; j++)
#pragma unroll
    for (int k = 0; k < 72; k++) a[k] = a[k] * a[(k + 1) % 72] + 1;
#pragma unroll
  for (int k = 0; k < 72; k++) o[k * n + TID] = a[k];
}

KERNEL wrapper(double *o, const int *x, int n) { crowded(o, x, n); }
