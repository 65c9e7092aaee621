// With `read-ahead`, the loads that end a loop take a whole aligned vector.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<read-ahead>' %remarks -S %t.in.ll -o %t.ll 2>&1 | grep 'this loop' | FileCheck %s
// RUN: %llc < %t.ll | %expect length=some-vector compare=some-vector follows=no-vector overwrites=no-vector
// RUN: %plan 'read_ahead = true'
// RUN: %planned | grep 'this loop' | FileCheck %s
//
// It is off unless asked for.
// RUN: %plan 'depth = 16'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='it reads'
// RUN: %llc < %t.ll | %expect no-vector
// OFF: fast copy of this loop

#define ROW (in + TID * size_t(n))

// CHECK: [[@LINE+3]]:{{.*}} it reads `in` ahead to the end of an aligned vector, which cannot fault but may alarm a sanitizer
KERNEL length(int *out, const char *in, int n) {
  int j = 0;
  while (ROW[j]) j++;
  out[TID] = j;
}

// CHECK: [[@LINE+3]]:{{.*}} it reads `in`{{.*}} ahead
KERNEL compare(int *out, const char *in, const char *other, int n) {
  int j = 0;
  while (j < n && ROW[j] != 10 && ROW[j] == other[j]) j++;
  out[TID] = j;
}

// Its next byte need not be in the same vector, or in any memory.
// CHECK-NOT: it reads
KERNEL follows(int *out, const char *in, int n) {
  int j = 0;
  while (ROW[j]) j += ROW[j];
  out[TID] = j;
}

// It may change the bytes ahead.
KERNEL overwrites(char *out, const char *in, int n) {
  for (int j = 0; ROW[j]; j++) out[ROW[j]] = 0;
}
