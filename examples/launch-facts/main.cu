#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "kernels.h"

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

template <class T> static T *upload(const std::vector<T> &values) {
  T *buffer;
  check(cudaMalloc(&buffer, values.size() * sizeof(T)));
  check(cudaMemcpy(buffer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return buffer;
}

static void print_checksum(const char *name, const float *buffer, int n) {
  std::vector<unsigned> bits(n);
  check(cudaGetLastError());
  check(cudaMemcpy(bits.data(), buffer, n * sizeof(float), cudaMemcpyDeviceToHost));
  unsigned long long sum = 0;
  for (unsigned word : bits)
    sum = sum * 1000003 + word;
  std::printf("%-22s %016llx\n", name, sum);
}

int main() {
  const int rows = 4096, columns = 256, n = rows * columns, threads = 256, blocks = n / threads;
  std::vector<float> values(n);
  std::vector<int> order(n);
  for (int i = 0; i < n; i++) {
    values[i] = i % 1009 * 0.25f;
    order[i] = i * 769 % n;
  }
  float *a = upload(values), *b = upload(values), *c = upload(values);
  int *places = upload(order);

  add<<<blocks, threads>>>(a, b, c, n);
  print_checksum("add", c, n);

  for (int step = 0; step < 5; step++) {
    smooth<<<blocks, threads>>>(a, b, n);
    std::swap(a, b);
  }
  print_checksum("smooth", a, n);

  scatter<<<128, threads>>>(a, places, c, n);
  print_checksum("scatter", c, n);

  running_sums<<<rows / threads, threads>>>(c, b, rows, columns);
  print_checksum("running_sums", b, n);
  running_sums<<<rows / threads, threads>>>(b, b, rows, columns);
  print_checksum("running_sums in place", b, n);
}
