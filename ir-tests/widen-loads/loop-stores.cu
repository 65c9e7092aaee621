// The stores of consecutive iterations merge, unless only some of them run.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | FileCheck %s --check-prefix=PTX
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | FileCheck %s --check-prefix=PTX

// CHECK-LABEL: @always(
// CHECK: = load <4 x {{.*}} align 16
// CHECK: store <4 x {{.*}} align 16
// PTX-LABEL: .entry always(
// PTX: st.global.{{v4.[bfu]32|v2.[bu]64}}
KERNEL always(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID * n + j] = 2 * in[TID * n + j];
}

// CHECK-LABEL: @sometimes(
// CHECK-NOT: store <
// PTX-LABEL: .entry sometimes(
// PTX-NOT: st.global.v
KERNEL sometimes(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++)
    if (in[TID * n + j] > 0) out[TID * n + j] = 2 * in[TID * n + j];
}
