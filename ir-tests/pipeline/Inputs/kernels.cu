#ifndef __global__
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
// What the host's stubs call.
extern "C" int cudaSetupArgument(const void *, unsigned long, unsigned long);
extern "C" int cudaLaunch(const void *);
struct dim3 { unsigned x, y, z; };
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#endif

extern "C" __global__ void row_sum(int rows, int cols, const float *a, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float sum = 0;
  for (int j = 0; j < cols; j++) sum += a[i * cols + j];
  out[i] = sum;
}

extern "C" __global__ void matvec(int rows, int cols, const float *a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  for (int j = 0; j < cols; j++) y[i] += a[i * cols + j] * x[j];
}

// Only guards=always guards this one: it can gain nothing but .nc.
extern "C" __global__ void copy(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }

// In a kernel, the plugin would change both of these loops.
void on_host(int cols, const float *a, const float *x, float *y, const volatile int *__restrict__ ready) {
  while (!*ready) {}
  for (int j = 0; j < cols; j++) *y += a[j] * x[j];
}
