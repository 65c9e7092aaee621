// No kernel says that its arguments are distinct. The launches in main.cu show where they are.
#include "kernels.h"

__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

__global__ void smooth(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, n - 1)]) / 3;
}

// No guard could bound this store.
__global__ void scatter(const float *values, const int *places, float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[places[i]] = values[i];
}

// In place, each load sees the store before it.
__global__ void running_sums(const float *in, float *out, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int i = row * columns + 1; i < (row + 1) * columns; i++)
      out[i] = in[i - 1] + in[i];
}
