// Where the back end fuses by what else is in the function, the function is left alone.
//
// RUN: %unrolled_ir -g1 %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -disable-output %t.ll 2>&1 \
// RUN:   | grep -E 'left the function alone|made a fast copy' | sort -t: -k3n | FileCheck %s

// Once `s` has fused with its product, llc makes `x * (c ? p : x)` of the choice, and fuses that too.
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL choice_of_products(float *out, const float *a, const int *c, float p) {
  float s = 1, t = 2;
  for (int j = 0; j < 8; j++) {
    float x = a[TID * 8 + j], m = x * p;
    s += m;
    t += c[TID * 8 + j] ? m : x * x;
  }
  out[TID] = s / t;
}

// CHECK-NEXT: made a fast copy
KERNEL choice_of_one_product(float *out, const float *a, const int *c, float p) {
  float s = 1, t = 2;
  for (int j = 0; j < 8; j++) {
    float x = a[TID * 8 + j], m = x * p;
    s += m;
    t += c[TID * 8 + j] ? m : x;
  }
  out[TID] = s / t;
}

#define MULTIPLY(a, b) ({ short r; asm("mul.f16 %0, %1, %2;" : "=h"(r) : "h"(a), "h"(b)); r; })
#define ADD(a, b) ({ short r; asm("add.f16 %0, %1, %2;" : "=h"(r) : "h"(a), "h"(b)); r; })

// ptxas sinks the product past the loop, or does not.
// CHECK-NEXT: :[[@LINE+1]]:{{.*}} left the function alone
KERNEL sum_after_a_loop(short *out, int *total, const int *in, short p, short q, int n) {
  short product = MULTIPLY(out[TID], p);
#pragma unroll 1
  for (int j = 0; j < n; j++) total[TID] += in[TID * n + j];
  out[TID] = ADD(product, q);
}

// CHECK-NEXT: made a fast copy
KERNEL both_after_a_loop(short *out, int *total, const int *in, short p, short q, int n) {
#pragma unroll 1
  for (int j = 0; j < n; j++) total[TID] += in[TID * n + j];
  out[TID] = ADD(MULTIPLY(out[TID], p), q);
}
