// The command proves from the launch that `o` and `x` are distinct. That must not change which product is fused.
//
// REQUIRES: cuda
// RUN: %tool compile %s --arch sm_90 --no-launch-sites --options guards=never -o %t.stock.ptx
// RUN: %expect no-nc no-vector < %t.stock.ptx
// RUN: %tool compile %s --arch sm_90 -o %t.ptx
// RUN: %expect all-nc < %t.ptx
// RUN: %same_bits %t.stock.ptx %t.ptx

__global__ static void energy(float *o, const float *x, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  x += t * n, o += t * n;
  for (int j = 0; j < n - 1; j++) o[j] = x[j] * x[j] + x[j + 1] * x[j + 1];
}

void run(int n) {
  float *o, *x;
  cudaMalloc(&o, 128 * n);
  cudaMalloc(&x, 128 * n);
  energy<<<1, 32>>>(o, x, n);
}
