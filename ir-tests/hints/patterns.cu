// A row that its thread streams through once gets `.L2::256B`. One that is read again, or that the
// whole warp shares, gets no hint.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %expect once=some-vector again=some-vector shared=some-vector < %t.ptx

// CHECK-LABEL: {{[@ ]}}once(
// CHECK: ld.global{{(.nc)?}}.L2::256B.v4.b32
KERNEL once(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: {{[@ ]}}again(
// CHECK-NOT: {{L2::|prefetch}}
KERNEL again(float *out, const float *in, int n) {
  float sum = 0;
  for (int round = 0; round < n; round++)
    for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: {{[@ ]}}shared(
// CHECK-NOT: {{L2::|prefetch}}
KERNEL shared(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[j];
  out[TID] = sum;
}
