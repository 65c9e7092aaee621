// A size_t index gets vector loads, unless it is reduced modulo a variable in every iteration.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | %expect linear=some-vector modulo=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | %expect linear=some-vector modulo=no-vector

// CHECK-LABEL: @linear(
// CHECK: = load <4 x {{.*}} align 16
KERNEL linear(float *out, const float *in, size_t n, size_t m) {
  float sum = 0;
  for (size_t j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @modulo(
// CHECK-NOT: = load <
KERNEL modulo(float *out, const float *in, size_t n, size_t m) {
  float sum = 0;
  for (size_t j = 0; j < n; j++) sum += in[(TID * n + j) % m];
  out[TID] = sum;
}
