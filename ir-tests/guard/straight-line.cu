// Code without a loop gets a fast copy whose loads go before its stores. Where the stores are known
// to feed the loads, it gets none.
//
// RUN: %unrolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | %expect may_overlap=some-vector may_overlap=keeps-scalar overlaps=no-vector overlaps=no-nc

// CHECK-LABEL: @may_overlap(
// CHECK: br i1 {{.*}}label %ptx.fast
// CHECK: {{^}}ptx.fast:
// CHECK: = load <4 x {{.*}} align 16
// CHECK: store <4 x {{.*}} align 16
// CHECK: {{^}}ptx.slow:
// CHECK: = load float
// CHECK: store float
// CHECK: = load float
KERNEL may_overlap(float *out, float *in) {
  for (int k = 0; k < 4; k++) out[4 * TID + k] = 2 * in[4 * TID + k];
}

// CHECK-LABEL: @overlaps(
// CHECK-NOT: = load <
KERNEL overlaps(float *out, float *in) {
  for (int k = 0; k < 4; k++) in[4 * TID + k + 1] = 2 * in[4 * TID + k];
}
