// A product that stock hands to a sum through memory stays rounded when it is kept in a register.
//
// RUN: %device %s -o %t.stock.ptx
// RUN: %device %s -fpass-plugin=%plugin -Rpass=ptx-load-opt -o %t.ptx 2>&1 | FileCheck %s --check-prefix=DONE
// RUN: %same_bits %t.stock.ptx %t.ptx
// RUN: %if nvdisasm %{ %sass %t.ptx | FileCheck %s --implicit-check-not=FFMA %}

// CHECK: FMUL

// DONE: kept {{.*}} in a register, and stored it once
KERNEL conditional(const float *a, float *y, int n) {
#pragma unroll
  for (int j = 0; j < 6; j++)
    if (j < n) y[TID] = (y[TID] + a[TID * 6 + j]) * a[j];
}

// DONE: replaced a load
KERNEL stack(const float *__restrict__ a, float *__restrict__ y, int n) {
  int top = TID * 128;
#pragma unroll 1
  for (int j = 0; j < n; j++) {
    float v = a[TID * n + j], sum = y[top] + v;
    if (sum > v * 0.5f) y[++top] = sum * v;
  }
}
