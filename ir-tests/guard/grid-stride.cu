// A grid-stride loop issues the loads of several iterations before its first store. It cannot
// where each step comes from the data.
//
// RUN: %unrolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

// A launch with a thread for each element turns away before any arithmetic in 64 bits.
// CHECK-LABEL: @copies(
// CHECK-NOT: {{mul|sub|add}} {{.*}}i64
// CHECK: {{^}}ptx.guard:
// CHECK: {{^}}ptx.batch:
// CHECK: = load i32
// CHECK-NOT: {{ store }}
// CHECK: = load i32
// CHECK: store i32
// PTX-LABEL: .entry copies(
// PTX-COUNT-4: ld.global
KERNEL copies(int *out, const int *in, int n) {
  for (int i = TID; i < n; i += GRID) out[i] = in[i] + 1;
}

// CHECK-LABEL: @sums(
// CHECK: {{^}}ptx.batch:
// CHECK: = load i32
// CHECK-NOT: br i1
// CHECK: = load i32
// PTX-LABEL: .entry sums(
// PTX-COUNT-4: ld.global
KERNEL sums(int *out, const int *in, int n) {
  int sum = 0;
  for (int i = TID; i < n; i += GRID) sum += in[i];
  out[TID] = sum;
}

// CHECK-LABEL: @hops(
// CHECK-NOT: ptx.batch
// PTX-LABEL: .entry hops(
KERNEL hops(int *out, const int *in, int n) {
  for (int i = TID; i < n; i += in[i]) out[i] = 1;
}
