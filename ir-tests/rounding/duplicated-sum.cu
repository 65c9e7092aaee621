// llc may copy a block that holds only a sum into its predecessors, where ptxas then finds a product to
// fuse. So no change may leave a sum alone behind a phi with a product, or touch a function that has one.
//
// RUN: %unrolled_ir -g1 %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -disable-output %t.ll 2>&1 \
// RUN:   | grep -E 'left the function alone|in a register' | sort -t: -k3n | FileCheck %s

#define LOOP(index, count) _Pragma("unroll 1") for (int index = 0; index < count; index++)
#define TERM(op) (c[j] > 0 ? b[j] op a[j] : a[j + n])
#define STIR LOOP(u, n % 4 + 2) hash = hash * hash + u
#define ARRAYS float *out, int *total, const float *a, const float *b, const int *c

// Keeping `out[TID]` in a register would take the store out of the sum's block.
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL store_removed(ARRAYS, int n) {
  int hash = 0;
  LOOP(i, n) LOOP(j, n) { out[TID] += TERM(*); STIR; }
  total[TID] = hash;
}

// CHECK-NEXT: :[[@LINE+3]]:{{.*}} in a register
KERNEL no_product(ARRAYS, int n) {
  int hash = 0;
  LOOP(i, n) LOOP(j, n) { out[TID] += TERM(-); STIR; }
  total[TID] = hash;
}

// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL alone_in_stock(ARRAYS, int n) {
  int hash = 0;
  float sum = 0;
  LOOP(j, n) { sum += TERM(*); STIR; }
  out[TID] = sum + hash;
}

// CHECK-NEXT: :[[@LINE+3]]:{{.*}} in a register
KERNEL beside_a_product(ARRAYS, int n, float p) {
  int hash = 0;
  LOOP(i, n) LOOP(j, n) { out[TID] = (out[TID] + TERM(*)) * p; STIR; }
  total[TID] = hash;
}
