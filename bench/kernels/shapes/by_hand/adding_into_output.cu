// Model-written rewrite: each sum is in a variable.
#define KERNEL extern "C" __global__ void
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

KERNEL blur_padded(float *out, const float *in, const float *weights, int side) {
  int x = X, y = Y;
  float sum = out[y * side + x];
  for (int v = 0; v < 9; v++)
    for (int u = 0; u < 9; u++) sum += in[(y + v) * (side + 8) + x + u] * weights[v * 9 + u];
  out[y * side + x] = sum;
}

KERNEL blur_tested(float *out, const float *in, const float *weights, int side) {
  int x = X, y = Y;
  float sum = out[y * side + x];
  for (int v = -4; v <= 4; v++)
    for (int u = -4; u <= 4; u++)
      if (y + v >= 0 && y + v < side && x + u >= 0 && x + u < side)
        sum += in[(y + v) * side + x + u] * weights[(v + 4) * 9 + u + 4];
  out[y * side + x] = sum;
}

KERNEL blur_clamped(float *out, const float *in, const float *weights, int side, int radius) {
  int x = X, y = Y;
  float sum = out[y * side + x];
  for (int v = -radius; v <= radius; v++)
    for (int u = -radius; u <= radius; u++)
      sum += in[min(max(y + v, 0), side - 1) * side + min(max(x + u, 0), side - 1)] *
             weights[(v + radius) * (2 * radius + 1) + u + radius];
  out[y * side + x] = sum;
}

KERNEL sum_above(float *out, const float *in, int cols, int rows, float floor) {
  int x = X;
  float sum = out[x];
  for (int j = 0; j < rows; j++)
    if (in[j * cols + x] > floor) sum += in[j * cols + x];
  out[x] = sum;
}

KERNEL count_in_row(int *counts, const int *in, int len, int key) {
  int x = X, count = counts[x];
  for (int j = 0; j < len; j++) count += in[x * len + j] == key;
  counts[x] = count;
}
