// Finds the largest eigenvalue of a matrix by power iteration.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernels.h"

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

static float *upload(const std::vector<float> &values) {
  float *buffer;
  check(cudaMalloc(&buffer, values.size() * sizeof(float)));
  check(cudaMemcpy(buffer, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  return buffer;
}

int main() {
  const int n = 4096, block = 128, iterations = 50;
  // The identity plus a matrix of rank one, whose eigenvalue is the sum of the weights.
  std::vector<float> matrix(n * n);
  double expected = 1;
  for (int row = 0; row < n; row++) {
    float weight = (1 + row % 4) / 1024.0f;
    expected += weight;
    for (int column = 0; column < n; column++) matrix[row * n + column] = weight + (row == column);
  }
  float *a = upload(matrix), *x = upload(std::vector<float>(n, 1)), *y = upload(std::vector<float>(n));

  for (int step = 0; step < iterations; step++) {
    matvec<<<n / block, block>>>(y, a, x, n);
    normalize<<<n / block, block>>>(x, y, n);
  }
  check(cudaGetLastError());
  float found;
  check(cudaMemcpy(&found, y, sizeof found, cudaMemcpyDeviceToHost));
  std::printf("largest eigenvalue: %.4f, expected %.4f\n", found, expected);
  return std::fabs(found - expected) < 1e-3 * expected ? 0 : 1;
}
