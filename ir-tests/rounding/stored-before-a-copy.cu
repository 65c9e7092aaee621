// A copy that needs no test joins the block before it, and loads first. A product that was stored there
// must not reach its sums.
//
// RUN: %unrolled_ir %s -o %t.ll
// RUN: %opt -passes='ptx-load-opt<assume-noalias;assume-align=16>' -S %t.ll | %llc > %t.ptx
// RUN: grep 'st.global.v2' %t.ptx
// RUN: FileCheck %s < %t.ptx

// CHECK-COUNT-4: add.{{(rn.)?}}f64
KERNEL decay(double *o, double *r, const double *a, double p, double q) {
  int t = unsigned(__nvvm_read_ptx_sreg_ctaid_x()) * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
  for (int j = 0; j < 4; j++) {
    r[t] = (r[t] + (a[t * 4 + j] * a[t * 4 + j] + a[t * 4 + j + 1] * a[t * 4 + j + 1])) * q;
    o[t * 4 + j] = o[t * 4 + j] * p + a[t * 4 + j];
  }
}
