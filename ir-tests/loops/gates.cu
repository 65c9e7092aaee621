// A batch of a loop that ends on loaded data asks its exits first, one load at a time.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4'
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect asserted=no-vector until_negative=some-vector steers_itself=no-vector
// RUN: %plan 'depth = 4' 'branches = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='made a fast copy of this loop'

#define ROW (in + TID * size_t(n))

// CHECK: [[@LINE+12]]:{{.*}} 4 iterations together; each batch first asks the branch at line [[@LINE+12]]
// IR-LABEL: @asserted(
// IR: {{^}}ptx.batch:
// IR: load i32
// IR-NOT: load
// IR: br i1 {{.*}}, label %ptx.gate
// IR-COUNT-3: br i1 {{.*}}, label %ptx.gate
// IR-NOT: call void @llvm.trap
// IR-COUNT-4: load i32
KERNEL asserted(int *out, const int *in, const int *table, int n, unsigned size) {
  int sum = 0;
  for (int j = 0; j < n; j++) {
    if (ROW[j] >= size) __builtin_trap();
    sum += table[ROW[j]];
  }
  out[TID] = sum;
}

// CHECK: [[@LINE+4]]:{{.*}} 4 iterations together; each batch first asks the branch at line [[@LINE+4]]
// OFF: [[@LINE+3]]:{{.*}} no fast copy of this loop: the branch at line [[@LINE+3]] depends on values that are not known
KERNEL until_negative(int *out, const int *in, const int *weights, int n) {
  int sum = 0;
  for (int j = 0; j < n && ROW[j] >= 0; j++) sum += weights[j];
  out[TID] = sum;
}

// An iteration may write what ends the next.
// CHECK: [[@LINE+2]]:{{.*}} no fast copy of this loop: the branch at line [[@LINE+2]] depends on values that are not known
KERNEL steers_itself(int *in, const int *places, int n) {
  for (int j = 0; j < n && ROW[j] >= 0; j++) in[places[j]] = -1;
}
