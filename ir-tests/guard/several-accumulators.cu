// Several accumulators stay in registers together. One whose address moves with the data does not.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -pass-remarks=. -S -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %llc < %t.ll | %expect fixed=some-nc moving=no-nc

// CHECK-LABEL: @fixed(
// CHECK: {{^}}ptx.batch:
// CHECK-NOT: {{ store }}
// CHECK: {{^}}ptx.store:
// CHECK-COUNT-2: store i32
// REMARK: keeps `sum`, `bits` in registers {{.*}} `sum` and `bits` do not overlap
KERNEL fixed(int *sum, int *bits, const int *in, int n) {
  for (int j = 0; j < n; j++) {
    int v = in[TID * n + j];
    sum[TID] += v;
    bits[TID] |= v;
  }
}

// CHECK-LABEL: @moving(
// CHECK: {{^}}ptx.checked:
// CHECK-NOT: {{^}}ptx.after
// CHECK: store i32
// REMARK: keeps `sum` in registers {{.*}} in each batch, `sum` and `bits` do not overlap
KERNEL moving(int *sum, int *bits, const int *in, int n) {
  for (int j = 0; j < n; j++) {
    int v = in[TID * n + j];
    sum[TID] += v;
    bits[v] |= v;
  }
}
