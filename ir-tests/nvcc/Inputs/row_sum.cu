extern "C" __global__ void row_sum(float *out, const float *in, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++) out[row] += in[row * n + j];
}
