// `print<ptx-plan>` shows what legality allows, what was picked, and why the other candidates lost.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.ll
// RUN: %opt -passes='print<ptx-plan>' -disable-output %t.ll 2>&1 | FileCheck %s

// CHECK-LABEL: plan of row_sum:
// CHECK: loop from `in` at line [[@LINE+20]]:
// CHECK-NEXT: copy:
// CHECK-NEXT: iterations:
// CHECK-NEXT: stream 0: `in` from {{.*}} by 4, aligned to 1, loads go first, may be tagged
// CHECK-NEXT: stream 1: `out` from {{.*}} by 0, aligned to 1, stores go last
// CHECK-NEXT: values computed again afterwards:
// CHECK-NEXT: test: `in` and `out` do not overlap
// CHECK: promoted:
// CHECK-NEXT: store 4 bytes of stream 1 at 0
// CHECK: version 0:
// CHECK: main: interleave 16
// CHECK-NEXT: load 16 bytes of stream 0 at 0, invariant, .L2::128B
// CHECK: version 1:
// CHECK-NEXT: lead-in to iteration 4: interleave 1
// CHECK: load {{.*}}, realigned, invariant
// CHECK: lost: aligned, interleave 32: it takes 32 words, and 16 are allowed
// CHECK-NEXT: lost: aligned, interleave 24: its batches would not stay aligned
// CHECK-NEXT: lost: aligned, interleave 12: a better one fits
// CHECK-NOT: lost: aligned, interleave 16
KERNEL row_sum(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

// CHECK-LABEL: plan of pairs:
// CHECK: tag: `in` at line [[@LINE+3]] ({{llc|proof}})
// CHECK: merge: 2 loads of `in` at line [[@LINE+2]] into 8 bytes (proof)
KERNEL pairs(int *__restrict__ out, const int *__restrict__ in) {
  out[TID] = ((const int *)__builtin_assume_aligned(in, 8))[0] ^ in[1];
}

// CHECK-LABEL: plan of published:
// CHECK: loop from `in` at line [[@LINE+3]]: no copy: the volatile access through `out` at line [[@LINE+3]] must not be passed
// CHECK: untagged: `in` at line [[@LINE+2]]: may overlap
KERNEL published(volatile int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) out[TID] = in[TID * n + j];
}

// CHECK-LABEL: plan of heavy:
// CHECK: no copy: a guard would cost more than it gains
// CHECK-NEXT: rejected copy: a guard would cost more than it gains
// CHECK: main: interleave
KERNEL heavy(int *out, const int *in, int n) {
  int sum = 0;
#define DIVIDED(x) (x) / n / (sum | 1) / (j | 1)
  for (int j = 0; j < n; j++) sum += DIVIDED(DIVIDED(DIVIDED(in[j * n + TID])));
  out[TID] = sum;
}
