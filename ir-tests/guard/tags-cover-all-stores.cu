// A tag's guard also covers the stores after the loop. If one cannot be bounded, the loop is still
// widened, but not tagged.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=always;hints=off>' -pass-remarks=. -S -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %llc < %t.ll | %expect known_place=some-nc computed_place=no-nc computed_place=some-vector

// CHECK-LABEL: @known_place(
// CHECK: = load <4 x {{.*}} !invariant.load
// REMARK: fast copy of this loop {{.*}} `in` and `out` do not overlap
KERNEL known_place(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @computed_place(
// CHECK-NOT: !invariant.load
KERNEL computed_place(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[sum] = sum;
}
