// Three kernels as people write them: no __restrict__, no float4, no __ldg.
// These two lines stand in for the CUDA headers, so that the demo needs no CUDA toolkit.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))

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

extern "C" __global__ void scale_four(int n, float factor, const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int k = 0; k < 4; k++) out[4 * i + k] = factor * in[4 * i + k];
}
