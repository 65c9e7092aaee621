// ptxas sinks each load of a batch behind the conditional load of an accumulator, so those go a batch ahead.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: %plan 'pipeline = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='a batch ahead'
// OFF-COUNT-2: made a fast copy of this loop

// CHECK: made a fast copy of this loop {{.*}} it loads `in` a batch ahead
KERNEL in_memory(int *out, const int *in, int cols, int rows, int floor) {
  for (int j = 0; j < rows; j++)
    if (in[j * cols + TID] > floor) out[TID] += in[j * cols + TID];
}

// CHECK: made a fast copy of this loop
// CHECK-NOT: a batch ahead
KERNEL in_register(unsigned *out, const int *in, int cols, int rows) {
  unsigned sum = 0;
  for (int j = 0; j < rows; j++) sum = sum * 7 + in[j * cols + TID];
  out[TID] = sum;
}
