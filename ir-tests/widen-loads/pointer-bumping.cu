// A loop that bumps a pointer gets vector loads, unless its end depends on the data.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect to_end=some-vector to_zero=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect to_end=some-vector to_zero=no-vector

// CHECK-LABEL: @to_end(
// CHECK: = load <4 x {{.*}} align 16
KERNEL to_end(float *out, const float *in, int n) {
  float sum = 0;
  for (const float *p = in + TID * n, *end = p + n; p < end; p++) sum += *p;
  out[TID] = sum;
}

// CHECK-LABEL: @to_zero(
// CHECK-NOT: = load <
KERNEL to_zero(float *out, const float *in, int n) {
  float sum = 0;
  for (const float *p = in + TID * n; *p != 0; p++) sum += *p;
  out[TID] = sum;
}
