// Restrict-qualified pointers are captured by value in a lambda that becomes the kernel's argument.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='ptx-load-opt<guards=always>' %t.ll | %llc -o %t.ptx
// RUN: %expect some-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

void square(const float *__restrict__ in, float *__restrict__ out) {
  each<<<1, 64>>>([=] __device__(unsigned i) { out[i] = in[i] * in[i]; });
}
