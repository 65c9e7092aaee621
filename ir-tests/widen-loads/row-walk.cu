// A thread that walks consecutive elements gets vector loads, rolled and as -O3 unrolls the loop.
// The original loop stays, for the remainder.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect row=some-vector row=keeps-scalar column=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect row=some-vector row=keeps-scalar column=no-vector

// CHECK-LABEL: @row(
// CHECK: {{^}}ptx.batch{{[0-9]*}}:
// CHECK: = load <4 x {{.*}} align 16
// CHECK: {{^}}for.body:
// CHECK: = load float
KERNEL row(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @column(
// CHECK-NOT: = load <
KERNEL column(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID + n * j];
  out[TID] = sum;
}
