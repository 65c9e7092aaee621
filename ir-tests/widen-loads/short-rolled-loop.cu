// A loop of four iterations is widened even if nothing has unrolled it, unless its stores feed its loads.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | %expect may_overlap=some-vector may_overlap=keeps-scalar overlaps=no-vector

// CHECK-LABEL: @may_overlap(
// CHECK: = load <4 x {{.*}} align 16
// CHECK: store <4 x {{.*}} align 16
KERNEL may_overlap(float *out, float *in) {
  for (int k = 0; k < 4; k++) out[4 * TID + k] = 2 * in[4 * TID + k];
}

// CHECK-LABEL: @overlaps(
// CHECK-NOT: = load <
KERNEL overlaps(float *out, float *in) {
  for (int k = 0; k < 4; k++) in[4 * TID + k + 1] = 2 * in[4 * TID + k];
}
