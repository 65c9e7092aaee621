// Only the inlined device function has restrict parameters.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt %t.ll | %llc -o %t.ptx
// RUN: %expect all-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin

static __device__ void negate(const float *__restrict__ in, float *__restrict__ out) {
  out[threadIdx.x] = -in[threadIdx.x];
}

__global__ void run(const float *in, float *out) { negate(in, out); }
