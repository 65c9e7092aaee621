// Run alone, this stage tests alignment but never overlap, and tags nothing.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-widen-loads<hints=off>' -S -o %t.ll
// RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect no-nc stores_after=some-vector stores_inside=no-vector

// CHECK-LABEL: @stores_after(
// CHECK: {{^}}ptx.aligned:
// CHECK: = load <4 x {{.*}} align 16
KERNEL stores_after(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @stores_inside(
// CHECK-NOT: = load <
KERNEL stores_inside(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) out[TID] = sum += in[TID * n + j];
}
