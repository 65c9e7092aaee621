// Each thread compares two fixed-width text fields byte by byte and stops at the first difference or line end.
// ptx-load-opt: read-ahead
//@ 256, 256, [idx(65536, 9), idx(65536*64, 1), idx(65536*64, 1), 65536, 256]
extern "C" __global__ void order_fields(int *order, const unsigned char *a, const unsigned char *b, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned char *p = a + (long)i * width, *q = b + (long)i * width;
  int diff = 0;
  for (int k = 0; k < width; k++) {
    diff = p[k] - q[k];
    if (diff || p[k] == '\n') break;
  }
  order[i] = diff;
}
