// The IR is kept between runs, because CUB is slow to compile.
// RUN: test %t.bc -nt %s || %cuda -std=c++17 -w -O3 -g -c -emit-llvm %s -o %t.bc
// RUN: %check_modules --expect-guards %t.bc

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

constexpr int threads = 128, per_thread = 4;

__global__ void scan_tiles(const int *in, int *out) {
  using Scan = cub::BlockScan<int, threads>;
  __shared__ Scan::TempStorage storage;
  int items[per_thread];
  int tile = blockIdx.x * threads * per_thread;
  cub::LoadDirectBlocked(threadIdx.x, in + tile, items);
  Scan(storage).ExclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, out + tile, items);
}

void algorithms(void *scratch, size_t &bytes, int n, const float *in, float *out, const int *offsets, int *bins) {
  cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
  cub::DeviceSegmentedReduce::Max(scratch, bytes, in, out, n, offsets, offsets + 1);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins, 17, 0.0f, 1.0f, n);
  cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
}
