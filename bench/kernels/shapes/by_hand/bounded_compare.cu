// Model-written rewrite: aligned 16-byte pieces are skipped while they are equal and hold no line end.
extern "C" __global__ void order_fields(int *order, const unsigned char *a, const unsigned char *b, int n, int width) {
  typedef unsigned chunk __attribute__((ext_vector_type(4)));
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned char *p = a + (long)i * width, *q = b + (long)i * width;
  int diff = 0, k = 0;
  if (((size_t)p | (size_t)q) % 16 == 0)
    for (; k + 16 <= width; k += 16) {
      chunk x = *(const chunk *)(p + k), y = *(const chunk *)(q + k);
      chunk end = x ^ 0x0a0a0a0au, stop = (x ^ y) | ((end - 0x01010101u) & ~end & 0x80808080u);
      if (stop[0] | stop[1] | stop[2] | stop[3]) break;
    }
  for (; k < width; k++) {
    diff = p[k] - q[k];
    if (diff || p[k] == '\n') break;
  }
  order[i] = diff;
}
