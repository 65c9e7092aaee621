// The IR is kept between runs, because Thrust is slow to compile.
// RUN: test %t.bc -nt %s || %cuda -std=c++17 -O3 -g -c -emit-llvm %s -o %t.bc
// RUN: %check_modules --expect-guards %t.bc

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/merge.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

struct Axpy {
  float factor;
  __host__ __device__ float operator()(float x, float y) const { return factor * x + y; }
};

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value & 1; }
};

struct MatvecRow {
  const float *a, *x;
  float *y;
  int cols;
  __host__ __device__ void operator()(int i) const {
    for (int j = 0; j < cols; j++) y[i] += a[i * cols + j] * x[j];
  }
};

float algorithms(int n, const float *a, const float *b, float *out, const int *keys, int *picked) {
  thrust::transform(thrust::device, a, a + n, b, out, Axpy{2});
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), n, MatvecRow{a, b, out, n});
  thrust::gather(thrust::device, keys, keys + n, a, out);
  thrust::lower_bound(thrust::device, a, a + n, b, b + n, picked);
  thrust::inclusive_scan(thrust::device, a, a + n, out);
  thrust::copy_if(thrust::device, keys, keys + n, picked, IsOdd{});
  thrust::merge(thrust::device, a, a + n, b, b + n, out);
  return thrust::inner_product(thrust::device, a, a + n, b, 0.0f);
}
