// The inner loop of a nest gets vector loads if it is the one that walks consecutive elements.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect inner=some-vector outer=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect inner=some-vector outer=no-vector

// CHECK-LABEL: @inner(
// CHECK: = load <4 x {{.*}} align 16
KERNEL inner(float *out, const float *in, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) sum += in[(TID * n + i) * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @outer(
// CHECK-NOT: = load <
KERNEL outer(float *out, const float *in, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) sum += in[(TID * n + j) * n + i];
  out[TID] = sum;
}
