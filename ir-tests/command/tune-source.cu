// Launch lines in the source, a static template kernel, and a choice that reaches a callee.
// The plan then works in clang, which discards the names of parameters.
//
// RUN: rm -rf %t && mkdir %t && cd %t && %fake_gpu
// RUN: %on_gpu FAKE_FAST=evict_first %tool tune %s --no-launch-sites -- -nocudainc -nocudalib | FileCheck %s
// CHECK: rows::total<float> 2000.0 1.00 2.00 {{[0-9]+}} in.eviction=first
// CHECK-NOT: untuned
//
// RUN: env PTX_LOAD_OPT=plan=plan.toml %clang -x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 \
// RUN:   -nocudainc -nocudalib -O3 -fpass-plugin=%plugin -S %s -o - | grep evict_first

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

__device__ __attribute__((noinline)) float sum(const float *row, int n) {
  float all = 0;
  for (int j = 0; j < n; j++) all += row[j];
  return all;
}

namespace rows {
template <class T>
//@ k=64|4096: 1, 32, [f32(32), f32(32*k), k]
static __global__ void total(T *out, const T *in, int n) {
  int i = __nvvm_read_ptx_sreg_tid_x();
  out[i] = sum(in + i * n, n);
}
template __global__ void total(float *, const float *, int);
} // namespace rows

__global__ void untuned(float *out, const float *in) { *out = sum(in, 100); }
