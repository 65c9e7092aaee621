// The loop is in another file than its kernel, so the two meet only at the link.

// DEFINE: %{compile} = %clang -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80 \
// DEFINE:   --cuda-feature=+ptx78 -w -fgpu-rdc -O3 -Xclang -disable-llvm-passes -c -emit-llvm %s
// RUN: %{compile} -DKERNELS -o %t.kernels.bc
// RUN: %{compile} -o %t.library.bc

// DEFINE: %{link} = llvm-lto2 run -O3 -mcpu=sm_80 -mattr=+ptx78 -filetype=asm -o %t.out %t.kernels.o %t.library.o \
// DEFINE:   -r=%t.kernels.o,matvec,px -r=%t.kernels.o,accumulate, -r=%t.library.o,accumulate,p -r=%t.library.o,row_sum,px
// DEFINE: %{optimized} = %expect matvec=some-vector matvec=some-nc row_sum=some-vector

// Full LTO. Without the plugin in the link nothing changes, even if it was loaded before.
// RUN: %pre_link_opt -passes='lto-pre-link<O3>' %t.kernels.bc -o %t.kernels.o
// RUN: %pre_link_opt -passes='lto-pre-link<O3>' %t.library.bc -o %t.library.o
// RUN: %{link} && %expect matvec=no-vector matvec=no-nc < %t.out.0
// RUN: %{link} -load-pass-plugin=%plugin && %{optimized} < %t.out.0

// ThinLTO, one thread a module.
// RUN: %pre_link_opt -passes='thinlto-pre-link<O3>' -thinlto-bc %t.kernels.bc -o %t.kernels.o
// RUN: %pre_link_opt -passes='thinlto-pre-link<O3>' -thinlto-bc %t.library.bc -o %t.library.o
// RUN: %{link} && %expect matvec=no-vector matvec=no-nc < %t.out.1
// RUN: %{link} -load-pass-plugin=%plugin -thinlto-threads=2 && cat %t.out.1 %t.out.2 | %{optimized}

#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

extern "C" __device__ void accumulate(float *y, const float *row, const float *x, int cols);

#ifdef KERNELS
extern "C" __global__ void matvec(int cols, const float *a, const float *x, float *y) {
  accumulate(y + threadIdx.x, a + threadIdx.x * (long)cols, x, cols);
}
#else
extern "C" __device__ void accumulate(float *y, const float *row, const float *x, int cols) {
  for (int j = 0; j < cols; j++) *y += row[j] * x[j];
}

extern "C" __global__ void row_sum(int cols, const float *a, float *out) {
  float sum = 0;
  for (int j = 0; j < cols; j++) sum += a[threadIdx.x * (long)cols + j];
  out[threadIdx.x] = sum;
}
#endif
