// Rows that begin anywhere are realigned, unless the loop waits for gathers anyway.
//
// RUN: %rolled_ir %s -o - | %opt -passes='print<ptx-plan>' -disable-output 2>&1 | grep -v lost: | FileCheck %s

// CHECK-LABEL: plan of ragged:
// CHECK: realigned
KERNEL ragged(int *out, const int *start, const int *column) {
  int sum = 0;
  for (long k = start[TID], end = start[TID + 1]; k < end; k++) sum += column[k];
  out[TID] = sum;
}

// CHECK-LABEL: plan of gathered:
// CHECK-NOT: realigned
// CHECK: load 16 bytes
// CHECK-NOT: realigned
KERNEL gathered(int *out, const int *start, const int *column, const int *x) {
  int sum = 0;
  for (long k = start[TID], end = start[TID + 1]; k < end; k++) sum += x[column[k]];
  out[TID] = sum;
}
