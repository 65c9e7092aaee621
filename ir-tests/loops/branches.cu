// A loop is batched through its bounds tests and switches.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4' 'lanes = 1'
// RUN: %planned | grep -E 'this loop|widened|next iteration' | FileCheck %s
// RUN: %llc < %t.ll | %expect bounded=some-vector marked=no-vector classes=some-vector meets=no-vector
// RUN: %plan 'depth = 4' 'branches = false'
// RUN: %planned > %t.remarks
// RUN: %llc < %t.ll | %expect no-vector

#define ROW (in + TID * size_t(n))

// CHECK: [[@LINE+5]]:{{.*}} made a fast copy of this loop that issues the loads of 4 iterations together
// CHECK-NEXT: widened loads of `in` to 128 bits
KERNEL bounded(int *out, const int *in, int n, int limit) {
  int sum = 0;
  for (int j = 0; j < n; j++)
    if (j < limit) sum += ROW[j];
  out[TID] = sum;
}

// This test fails in the middle of the row, where a vector would read what the loop skips.
// CHECK: [[@LINE+4]]:{{.*}} loads of `in` not widened: they do not run in every iteration
KERNEL marked(int *out, const int *in, int n, int hole) {
  int sum = 0;
  for (int j = 0; j < n; j++)
    if (j != hole) sum += ROW[j];
  out[TID] = sum;
}

// CHECK: [[@LINE+4]]:{{.*}} made a fast copy of this loop that issues the loads of 4 iterations together
// CHECK-NEXT: widened loads of `in` to 128 bits
KERNEL classes(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    switch (ROW[j]) {
    case 1: out[TID] = j; break;
    case 5: out[TID + 100] = j; break;
    case 9: out[TID + 200] = j;
    }
}

// A guard would part the lanes that meet in one arm.
// CHECK-NOT: made a fast copy of this loop
KERNEL meets(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    switch (ROW[j]) {
    case 1: out[TID] = j; break;
    case 5: out[TID + 100] = __nvvm_shfl_sync_idx_i32(-1, j, 0, 31); break;
    case 9: out[TID + 200] = j;
    }
}
