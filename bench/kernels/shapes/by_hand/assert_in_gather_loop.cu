// Model-written rewrite: the indices are checked in a loop of their own, so the summing loop has one exit.
#include <cassert>
extern "C" __global__ void bag_sum_checked(float *out, const float *table, const int *ids, const int *starts,
                                           int entries, int width) {
  int bag = blockIdx.x, f = threadIdx.x, first = starts[bag], end = starts[bag + 1];
  bool bad = false;
  for (int k = first; k < end; k++) bad |= ids[k] < 0 || ids[k] >= entries;
  assert(!bad);
  float sum = 0;
  for (int k = first; k < end; k++) sum += table[(long)ids[k] * width + f];
  out[bag * width + f] = sum;
}
