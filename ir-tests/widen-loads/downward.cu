// A loop that walks down a row gets vector loads, unless it skips whole vectors.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect by_one=some-vector by_eight=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect by_one=some-vector by_eight=no-vector

// CHECK-LABEL: @by_one(
// CHECK: = load <4 x {{.*}} align 16
KERNEL by_one(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = n - 1; j >= 0; j--) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @by_eight(
// CHECK-NOT: = load <
KERNEL by_eight(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = n - 1; j >= 0; j -= 8) sum += in[TID * n + j];
  out[TID] = sum;
}
