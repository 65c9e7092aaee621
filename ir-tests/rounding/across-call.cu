// ptxas does not fuse across a call, so a product must not move past one to its sum.
//
// REQUIRES: nvdisasm
// RUN: %cuda -O3 -S %s -o %t.ptx && %sass %t.ptx | FileCheck %s
// RUN: env PTX_LOAD_OPT=assume-noalias %cuda -O3 -S %s -fpass-plugin=%plugin -o %t.ptx
// RUN: %expect some-nc < %t.ptx
// RUN: %sass %t.ptx | FileCheck %s

// CHECK: HMUL2
// CHECK: CALL

#include <cuda_fp16.h>

static __device__ __noinline__ __half twice(__half x) { return x + x; }

extern "C" __global__ void around(__half *o, const __half *a) {
  int t = threadIdx.x;
  __half product = a[t] * a[t + 96];
  o[t] = twice(a[t + 32]);
  o[t + 32] = product + a[t + 64];
}
