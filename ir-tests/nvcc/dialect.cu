// What nvcc accepts and plain clang does not. Both compile this file.
// RUN: %fresh
// DEFINE: %{flags} = -c -arch=sm_80 -gencode arch=compute_90,code=sm_90 --extended-lambda --expt-relaxed-constexpr \
// DEFINE:   -default-stream per-thread -DPAIR=1,OTHER=2 '-DTEXT="a, b"' %s
// RUN: %real_nvcc %{flags} -o theirs.o
// RUN: %nvcc %{flags} -o ours.o
// RUN: %kernels ours.o | FileCheck %s
// RUN: llvm-nm ours.o | grep cudaLaunchKernel | FileCheck %s --check-prefix=STREAM
// RUN: %nvcc -c -arch=compute_90 -DCUDA_API_PER_THREAD_DEFAULT_STREAM %inputs/row_sum.cu
// RUN: llvm-nm row_sum.o | grep cudaLaunchKernel | FileCheck %s --check-prefix=STREAM
// STREAM-NOT: cudaLaunchKernel
// STREAM: cudaLaunchKernel_ptsz
// STREAM-NOT: cudaLaunchKernel

#include <cuda_fp16.h>

#if !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__) || __CUDACC_VER_MAJOR__ < 12
#error a macro is missing
#endif

constexpr int architectures[] = {__CUDA_ARCH_LIST__};
static_assert(sizeof architectures == 2 * sizeof(int) && architectures[1] == 900, "");
static_assert(PAIR + OTHER == 3 && sizeof TEXT == 5, "");

constexpr int twice(int x) { return 2 * x; }
template <class F> __global__ void each(F f) { f(threadIdx.x); }

// CHECK-DAG: ld.global.lu.f32
// CHECK-DAG: st.global.cs.v4.f32
// CHECK-DAG: st.global.cs.b16
__global__ void stream(float4 *out, const float *in, __half *half) {
  __stcs(out, make_float4(__ldlu(in), __ldcs(in + 1), 0, 0));
  __stcs(half, __ldcs(half + 1));
}

long host(int *out, int n, size_t size, float x) {
  each<<<1, 32>>>([=] __device__(int i) { out[i] = twice(i); });
  float narrowed[] = {n};
  return min(n, 4) + max(size, size) + max(x, 1.0) + isnan(x) + clock() + narrowed[0];
}
