// The second loop's copy computes `&r[t + 256]` again. That must put no phi into the trace before it,
// which is copied later, and by a plan that knows of none. `opt` verifies the result.
//
// RUN: %unrolled_ir -g1 %s -o %t.ll
// RUN: %opt -passes='ptx-load-opt<guards=always>' -pass-remarks=ptx-load-opt -disable-output %t.ll 2>&1 | FileCheck %s

// CHECK-DAG: made a fast copy of this loop
// CHECK-DAG: made a fast copy of this code
KERNEL two_rounds(float *r, const float *a, const float *b, float p, int n, int rows) {
  int t = TID;
  if (t >= rows) return;
  float sum = b[t], term = p * b[t];
  for (int round = 0; round < 2; round++)
#pragma unroll 2
    for (int j = 0; j < n; j++) {
      sum += term;
      term = a[t * n + j] * a[t * n + j];
      r[t + 256] += b[t * n + j] * b[t * n + j];
    }
  r[t] = sum;
  r[t + 128] = term;
}
