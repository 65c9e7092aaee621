// No guard can bound an indirect load in advance, so each batch checks that its addresses miss the
// accumulator. Where that is proved, the check is left out.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -pass-remarks=. -S -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not='in each batch' < %t.remarks
// RUN: %llc < %t.ll | %expect may_overlap=some-vector may_overlap=keeps-plain distinct=some-vector

// CHECK-LABEL: @may_overlap(
// CHECK: {{^}}ptx.batch:
// CHECK: = load <4 x i32>
// CHECK-NOT: {{ store }}
// CHECK: br i1 {{.*}}label %ptx.checked
// CHECK-NOT: {{ store }}
// CHECK: {{^}}ptx.store:
// REMARK: keeps `y` in registers {{.*}} in each batch, `y` and `x` do not overlap
KERNEL may_overlap(float *y, const float *x, const int *column, int n) {
  for (int k = 0; k < n; k++) y[TID] += x[column[TID * n + k]];
}

// CHECK-LABEL: @distinct(
// CHECK-NOT: ptx.checked
KERNEL distinct(float *__restrict__ y, const float *x, const int *column, int n) {
  for (int k = 0; k < n; k++) y[TID] += x[column[TID * n + k]];
}
