// A product that goes through memory to a later sum is rounded twice, and a register would let llc
// fuse the two. The loop is refused, and the remark's remedy lifts the refusal.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -pass-remarks-missed=. -S -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %llc < %t.ll -o %t.ptx
// RUN: %expect stores_sum=some-vector stores_product=no-vector < %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %rolled_ir -ffp-contract=on %s -o - | %opt -passes=ptx-load-opt | %llc | %expect stores_product=some-vector

// CHECK-LABEL: @stores_sum(
// CHECK: {{^}}ptx.batch:
KERNEL stores_sum(float *y, float *total, const float *in, int n) {
  for (int j = 0; j < n; j++) {
    float v = in[TID * n + j];
    total[TID] = y[TID] + v;
    y[TID] = v + 3;
  }
}

// CHECK-LABEL: @stores_product(
// CHECK-NOT: ptx.batch
// REMARK: no fast copy of this loop: it might change how a sum is rounded
// PTX-LABEL: .entry stores_product(
// PTX-NOT: fma
KERNEL stores_product(float *y, float *total, const float *in, int n) {
  for (int j = 0; j < n; j++) {
    float v = in[TID * n + j];
    total[TID] = y[TID] + v;
    y[TID] = v * 3;
  }
}
