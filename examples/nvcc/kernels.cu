#include "kernels.h"

__global__ void matvec(float *y, const float *a, const float *x, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  y[row] = 0;
  for (int column = 0; column < n; column++) y[row] += a[row * n + column] * x[column];
}

__global__ void normalize(float *x, const float *y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n) x[row] = y[row] / y[0];
}
