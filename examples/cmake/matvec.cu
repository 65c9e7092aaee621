#include <cstdio>

extern "C" __global__ void matvec(int rows, int cols, const float *a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  for (int j = 0; j < cols; j++) y[i] += a[i * cols + j] * x[j];
}

static bool succeeded(cudaError_t status) {
  if (status != cudaSuccess) std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  return status == cudaSuccess;
}

int main() {
  const int n = 1024;
  float *a;
  if (!succeeded(cudaMallocManaged(&a, (n * n + 2 * n) * sizeof(float)))) return 1;
  float *x = a + n * n, *y = x + n;
  for (int k = 0; k < n * n; k++) a[k] = k / n;
  for (int k = 0; k < n; k++) x[k] = 1, y[k] = 0;

  matvec<<<n / 128, 128>>>(n, n, a, x, y);
  if (!succeeded(cudaGetLastError()) || !succeeded(cudaDeviceSynchronize())) return 1;

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += y[i] != i * n;
  std::printf("%d of %d rows are wrong\n", wrong, n);
  return wrong != 0;
}
