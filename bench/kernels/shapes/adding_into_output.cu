// Each thread adds into its own element of the output, in short nested loops or under a condition.
#define KERNEL extern "C" __global__ void
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

//@ (64, 256), (32, 8), [f32(2048*2048), f32(2056*2056), f32(81), 2048]
KERNEL blur_padded(float *out, const float *in, const float *weights, int side) {
  int x = X, y = Y;
  for (int v = 0; v < 9; v++)
    for (int u = 0; u < 9; u++) out[y * side + x] += in[(y + v) * (side + 8) + x + u] * weights[v * 9 + u];
}

//@ (64, 256), (32, 8), [f32(2048*2048), f32(2048*2048), f32(81), 2048]
KERNEL blur_tested(float *out, const float *in, const float *weights, int side) {
  int x = X, y = Y;
  for (int v = -4; v <= 4; v++)
    for (int u = -4; u <= 4; u++)
      if (y + v >= 0 && y + v < side && x + u >= 0 && x + u < side)
        out[y * side + x] += in[(y + v) * side + x + u] * weights[(v + 4) * 9 + u + 4];
}

//@ (64, 256), (32, 8), [f32(2048*2048), f32(2048*2048), f32(81), 2048, 4]
//@ short k=0|1: (64, 256), (32, 8), [f32(2048*2048), f32(2048*2048), f32(81), 2048, k]
KERNEL blur_clamped(float *out, const float *in, const float *weights, int side, int radius) {
  int x = X, y = Y;
  for (int v = -radius; v <= radius; v++)
    for (int u = -radius; u <= radius; u++)
      out[y * side + x] += in[min(max(y + v, 0), side - 1) * side + min(max(x + u, 0), side - 1)] *
                           weights[(v + radius) * (2 * radius + 1) + u + radius];
}

//@ 1024, 256, [f32(1<<18), f32(1<<26), 1<<18, 256, 0.0]
//@ short k=1|4: 16384, 256, [f32(1<<22), f32(k<<22), 1<<22, k, 0.0]
KERNEL sum_above(float *out, const float *in, int cols, int rows, float floor) {
  int x = X;
  for (int j = 0; j < rows; j++)
    if (in[j * cols + x] > floor) out[x] += in[j * cols + x];
}

//@ 128, 128, [idx(16384, 1), idx(16384*2048, 64), 2048, 7]
KERNEL count_in_row(int *counts, const int *in, int len, int key) {
  int x = X;
  for (int j = 0; j < len; j++)
    if (in[x * len + j] == key) counts[x]++;
}
