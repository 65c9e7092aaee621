// A guard that computed this index again might round it in another way, and so test another address.
// It may use an index that was computed before it, or repeat integer arithmetic.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=always>' -S | FileCheck %s

// CHECK-LABEL: @in_loop(
// CHECK-NOT: fmul
// CHECK: phi
// CHECK-LABEL: @integers(
KERNEL in_loop(float *o, const float *x, const float *scale, float b, int n) {
  for (int j = 0; j < n; j++) o[TID * n + j] = x[int(scale[TID] * b + 0.5f) + j];
}

// CHECK-NOT: phi
// CHECK: load i32
// CHECK-NOT: phi
// CHECK: mul
// CHECK: {{^}}ptx.fast
KERNEL integers(float *o, const float *x, const int *scale, int b, int n) {
  for (int j = 0; j < n; j++) o[TID * n + j] = x[scale[TID] * b + j];
}
