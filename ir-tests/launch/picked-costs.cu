// Batches in this gather take it past 64 registers, and its one block has 1,024 threads.
// Without ptxas it carries a bound. With ptxas it does not spill either.
//
// Older versions of clang leave the loop in a form that gets no copy.
// REQUIRES: cuda, llvm-ge-19
// RUN: %cuda -O3 -S %s -o %t.stock.ptx && %usage %t.stock.ptx 2> %t.stock
//
// RUN: %cuda -O3 -S %s -fpass-plugin=%plugin -o %t.ptx && %usage %t.ptx 2> %t.bounded
// RUN: %fits %t.stock %t.bounded --most 64
// RUN: FileCheck %s < %t.ptx
// RUN: not cmp -s %t.stock.ptx %t.ptx
//
// RUN: env PTX_LOAD_OPT=%ask %cuda -O3 -S %s -fpass-plugin=%plugin -o %t.ptx && %usage %t.ptx 2> %t.measured
// RUN: %fits %t.stock %t.measured --most 64 --spills
// RUN: not cmp -s %t.stock.ptx %t.ptx

// CHECK: .maxnreg 32

#include <cuda_fp16.h>

extern "C" __global__ void picked_costs(__half *__restrict__ out, const __half *__restrict__ cost,
                                        const __half *__restrict__ factor, const int *__restrict__ pick, long rows,
                                        long width, long skip) {
  __shared__ __half part[1024], scale[1024];
  int t = threadIdx.x;
  part[t] = scale[t] = 0;
  for (int r = t; r < rows; r += 1024)
    if (int p = pick[r]; p != skip) {
      __half f = factor ? factor[p] : __half(1);
      part[t] += cost[r * width + p] * f;
      scale[t] += f;
    }
  __syncthreads();
  if (t) return;
  __half a = 0, b = 0;
  for (int k = 0; k < 1024; k++) {
    a += part[k];
    b += scale[k];
  }
  *out = a / b;
}
