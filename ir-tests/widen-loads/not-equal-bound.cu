// A loop with a `!=` bound gets vector loads, unless the bound moves with the data.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect fixed=some-vector moving=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect fixed=some-vector moving=no-vector

// CHECK-LABEL: @fixed(
// CHECK: = load <4 x {{.*}} align 16
KERNEL fixed(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j != n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @moving(
// CHECK-NOT: = load <
KERNEL moving(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j != n + (int)sum; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
