// A value that the previous iteration loaded is not loaded again: four iterations of a two-point
// stencil take four loads, and eight when the two points lie in different arrays.
//
// RUN: echo 'version = 1' > %t.toml
// RUN: echo 'kernel = { one_array.depth = 4, two_arrays.depth = 4 }' >> %t.toml
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<plan=%t.toml;hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

// CHECK-LABEL: @one_array(
// CHECK: {{^}}ptx.batch:
// CHECK-COUNT-4: = load float
// CHECK-NOT: = load
// CHECK: br i1
// PTX-LABEL: .entry one_array(
// PTX: .pragma "nounroll"
// PTX-COUNT-4: ld.global
// PTX-NOT: ld.global
// PTX: bra
KERNEL one_array(float *out, const float *a, const float *b, long n) {
  for (long z = 0; z < n; z++) out[TID + 1024 * z] = a[TID + 1024 * z] + a[TID + 1024 * (z + 1)];
}

// CHECK-LABEL: @two_arrays(
// CHECK: {{^}}ptx.batch:
// CHECK-COUNT-8: = load float
// CHECK-NOT: = load
// CHECK: br i1
// PTX-LABEL: .entry two_arrays(
// PTX-COUNT-8: ld.global
KERNEL two_arrays(float *out, const float *a, const float *b, long n) {
  for (long z = 0; z < n; z++) out[TID + 1024 * z] = a[TID + 1024 * z] + b[TID + 1024 * (z + 1)];
}
