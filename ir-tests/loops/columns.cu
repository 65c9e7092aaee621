// A plan can turn off the test of two columns, and the loop then has no way to batch its loads.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %plan 'depth = 4'
// RUN: %planned | FileCheck %s
// RUN: %plan 'depth = 4' 'columns = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='made a fast copy'

// CHECK: made a fast copy of this loop that issues the loads of 4 iterations together{{.*}} the parts of `matrix` do not overlap
// OFF: no fast copy of this loop: the loads of `matrix` cannot pass the store
KERNEL copy_column(int *matrix, long other, long pitch, int n) {
  for (int j = 0; j < n; j++) matrix[j * pitch + TID] = matrix[j * pitch + TID + other] * 3;
}
