// An approximate quotient is a product that only ptxas fuses. Where llc or ptxas could part it from
// its sum, the function is left alone.
//
// RUN: %rolled_ir -g1 %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -disable-output %t.ll 2>&1 \
// RUN:   | grep -E 'left the function alone|made a fast copy' | sort -t: -k3n | FileCheck %s

#define ROW (a + TID * size_t(n))
#define OVER(x, y) __nvvm_div_approx_f(x, y)

// llc may sink the sum past the conditional store, and leave the quotient.
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL sum_before_a_branch(float *__restrict__ out, float *__restrict__ log, const float *a, const float *b, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) {
    s += OVER(b[j], ROW[j]);
    if (b[j] > 0) log[TID * size_t(n) + j] = ROW[j];
  }
  out[TID] = s;
}

// CHECK-NEXT: made a fast copy
KERNEL sum_at_the_end(float *out, const float *a, const float *b, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) s += OVER(b[j], ROW[j]);
  out[TID] = s;
}

// Once `b[TID]` is known not to change, the quotient can leave the loop.
// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL same_each_time(float *a, const float *b, float p, int n) {
  for (int j = 0; j < n; j++) ROW[j] += OVER(p, b[TID]);
}

// CHECK-NEXT: made a fast copy
KERNEL other_each_time(float *a, const float *b, float p, int n) {
  for (int j = 0; j < n; j++) ROW[j] += OVER(p, b[j]);
}

// In a batch, the quotient that is summed equals the one that the last iteration stored.
// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL stored_and_summed(float *out, float *all, const float *a, float p, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) {
    all[TID * size_t(n) + j] = OVER(ROW[j + 1], p);
    s += OVER(ROW[j], p);
  }
  out[TID] = s;
}

// CHECK-NEXT: made a fast copy
KERNEL another_stored(float *out, float *all, const float *a, float p, float q, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) {
    all[TID * size_t(n) + j] = OVER(ROW[j + 1], q);
    s += OVER(ROW[j], p);
  }
  out[TID] = s;
}

template <int N> __device__ __attribute__((always_inline)) float stirred(float x) {
  unsigned bits = __builtin_bit_cast(unsigned, x);
#pragma unroll
  for (int k = 0; k < N; k++) bits = (bits ^ bits >> 3) * 77 + 1;
  return bits;
}

// The load is farther from the quotient than the analysis follows.
// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL same_by_a_long_way(float *a, const float *b, float p, int n) {
  for (int j = 0; j < n; j++) ROW[j] += OVER(p, stirred<70>(b[TID]));
}

// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL long_work_before_a_branch(float *__restrict__ out, float *__restrict__ log, const float *a, const float *b, int n) {
  float s = 0;
  for (int j = 0; j < n; j++) {
    s = stirred<70>(s + OVER(b[j], ROW[j]));
    if (b[j] > 0) log[TID * size_t(n) + j] = ROW[j];
  }
  out[TID] = s;
}

// Once the loads merge, ptxas may take the quotient of the first block for the second.
// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL quotient_before_a_branch(float *out, float *log, const float *a, const float *b, float p, int n) {
  out[TID] = OVER(b[TID], p) + 1;
  if (n > 3) log[TID] = OVER(b[TID], p) + 2;
  for (int j = 0; j < n; j++) log[TID * size_t(n) + j] = ROW[j];
}

// CHECK-NEXT: made a fast copy
KERNEL another_before_a_branch(float *out, float *log, const float *a, const float *b, float p, float q, int n) {
  out[TID] = OVER(b[TID], q) + 1;
  if (n > 3) log[TID] = OVER(b[TID], p) + 2;
  for (int j = 0; j < n; j++) log[TID * size_t(n) + j] = ROW[j];
}
