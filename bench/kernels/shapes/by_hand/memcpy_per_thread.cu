// Model-written rewrite: 16 bytes at a time when both ends are aligned, then the rest as bytes.
extern "C" __global__ void choose_string(char *out, const char *yes, const char *no, const int *starts, const int *pick, int n) {
  typedef unsigned chunk __attribute__((ext_vector_type(4)));
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int at = starts[i], len = starts[i + 1] - at, k = 0;
  char *to = out + at;
  const char *from = (pick[i] ? yes : no) + at;
  if (((size_t)to | (size_t)from) % 16 == 0)
    for (; k + 16 <= len; k += 16) *(chunk *)(to + k) = *(const chunk *)(from + k);
  for (; k < len; k++) to[k] = from[k];
}
