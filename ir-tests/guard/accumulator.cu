// In a fast copy an accumulator lives in a register: no store is left in the batch loop, and one
// follows it. A volatile accumulator is stored in every iteration.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.rolled.ll
// RUN: FileCheck %s < %t.rolled.ll
// RUN: %llc < %t.rolled.ll | FileCheck %s --check-prefix=PTX
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.unrolled.ll
// RUN: FileCheck %s < %t.unrolled.ll
// RUN: %llc < %t.unrolled.ll | FileCheck %s --check-prefix=PTX

// CHECK-LABEL: @plain(
// CHECK: {{^}}ptx.batch:
// CHECK-NOT: {{ store }}
// CHECK: = load <4 x {{.*}} !invariant.load
// CHECK-NOT: {{ store }}
// CHECK: {{^}}ptx.store:
// CHECK-NOT: br
// CHECK: store float
// CHECK: {{^}}for.body:
// CHECK: store float
//
// PTX-LABEL: .entry plain(
// PTX: ld.global.nc.v
// PTX-NOT: st.global
// PTX: bra
KERNEL plain(float *y, const float *a, int n) {
  for (int j = 0; j < n; j++) y[TID] += a[TID * n + j];
}

// CHECK-LABEL: @watched(
// CHECK-NOT: ptx.batch
// PTX-LABEL: .entry watched(
// PTX-NOT: ld.global.{{nc|v}}
// PTX: st.volatile.global
// PTX-NOT: ld.global.{{nc|v}}
KERNEL watched(volatile float *y, const float *a, int n) {
  for (int j = 0; j < n; j++) y[TID] = y[TID] + a[TID * n + j];
}
