// A row whose number and length come from memory gets vector loads, unless each element's place does.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect once=some-vector each_time=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect once=some-vector each_time=no-vector

// CHECK-LABEL: @once(
// CHECK: = load <4 x {{.*}} align 16
KERNEL once(float *out, const float *in, int n, const int *table) {
  float sum = 0;
  for (int j = 0; j < table[0]; j++) sum += in[table[TID] * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @each_time(
// CHECK-NOT: = load <
KERNEL each_time(float *out, const float *in, int n, const int *table) {
  float sum = 0;
  for (int j = 0; j < table[0]; j++) sum += in[table[TID + n * j] * n + j];
  out[TID] = sum;
}
