// A row that is chosen by div and mod gets vector loads, unless the counter is what is divided.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect of_thread=some-vector of_counter=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect of_thread=some-vector of_counter=no-vector

// CHECK-LABEL: @of_thread(
// CHECK: = load <4 x {{.*}} align 16
KERNEL of_thread(float *out, const float *in, int n, int m) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[(TID / m + TID % m) * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @of_counter(
// CHECK-NOT: = load <
KERNEL of_counter(float *out, const float *in, int n, int m) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[(j / m + j % m) * n + TID];
  out[TID] = sum;
}
