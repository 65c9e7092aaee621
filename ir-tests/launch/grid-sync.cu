// A cooperative launch needs its whole grid resident, so the kernel must keep its occupancy.
// Only ptxas can show that it does.
//
// REQUIRES: cuda
// DEFINE: %{compile} = %cuda -Xclang -fcuda-allow-variadic-functions -O3 -S %s
// RUN: %{compile} -o %t.stock.ptx && %usage %t.stock.ptx 2> %t.stock
//
// RUN: %{compile} -fpass-plugin=%plugin -o %t.ptx
// RUN: diff %t.stock.ptx %t.ptx
//
// RUN: env PTX_LOAD_OPT=%ask %{compile} -fpass-plugin=%plugin -o %t.ptx && %usage %t.ptx 2> %t.measured
// RUN: %fits %t.stock %t.measured --resident --spills
// RUN: %if llvm-22 %{ %expect some-vector < %t.ptx %}

#include <cooperative_groups.h>

extern "C" __global__ void power(const float *a, float *x, float *y, int n, int steps) {
  auto grid = cooperative_groups::this_grid();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int t = 0; t < steps; t++) {
    if (i < n) {
      float s = 0;
      for (int j = 0; j < n; j++) s += a[i * n + j] * x[j];
      y[i] = s;
    }
    grid.sync();
    if (i < n) x[i] = y[i];
    grid.sync();
  }
}
