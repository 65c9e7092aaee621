// A callee's registers add to its kernel's, and tags alone let ptxas keep more loads in flight.
// Both kernels fit a block of 1,024 threads in stock.
//
// REQUIRES: cuda
// RUN: %device %s -o %t.stock.ptx && %usage %t.stock.ptx 2> %t.stock
//
// RUN: %device %s %with_plugin -o %t.ptx 2> %t.remarks && %usage %t.ptx 2> %t.bounded
// RUN: %fits %t.stock %t.bounded
// RUN: FileCheck %s < %t.remarks
// RUN: %expect with_call=some-vector tags_only=no-nc < %t.ptx
//
// RUN: env PTX_LOAD_OPT=%ask %device %s -fpass-plugin=%plugin -o %t.ptx && %usage %t.ptx 2> %t.measured
// RUN: %fits %t.stock %t.measured --spills
// RUN: %expect tags_only=all-nc < %t.ptx

#define UNROLL _Pragma("unroll")

CALLEE float heavy(float v) {
  float a[24], s = 0;
  UNROLL for (int k = 0; k < 24; k++) a[k] = v + k;
  for (int i = 0; i < (int)v; i++) UNROLL for (int k = 0; k < 24; k++) a[k] = a[k] * a[(k + 1) % 24] + v;
  UNROLL for (int k = 0; k < 24; k++) s += a[k];
  return s;
}

KERNEL with_call(float *o, const float *x) {
  int t = TID;
  UNROLL for (int k = 0; k < 32; k++) o[t * 32 + k] = heavy(x[t * 32 + k]);
}

// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: its registers might keep large blocks from launching, and no ptxas= is there to count them
KERNEL tags_only(double *o, const float *x, int n) {
  int t = TID;
  float a[48];
  UNROLL for (int k = 0; k < 48; k++) a[k] = x[k * n + t];
  for (int j = 0; j < n; j++) UNROLL for (int k = 0; k < 48; k++) {
    a[k] = a[k] * x[(j * 48 + k) * 32 + t] + 1;
    o[(j * 48 + k) * 32 + t] = a[k];
  }
}
