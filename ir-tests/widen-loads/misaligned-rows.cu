// A row that may start anywhere is cut from the aligned vectors around it. Where elements are
// skipped, those vectors could hold bytes that the loop never reads, so there is no such window.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=never;hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | %expect dense=some-vector dense=keeps-scalar sparse=no-vector
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=never>' | %llc | %expect dense=some-vector sparse=no-vector

// CHECK-LABEL: @dense(
// CHECK: = load <4 x {{.*}} align 16
// CHECK: = select i1
KERNEL dense(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @sparse(
// CHECK-NOT: = load <
KERNEL sparse(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + 2 * j];
  out[TID] = sum;
}
