struct Span { int length; const float *data; };

extern "C" __global__ void twice(float *x) { x[thread()] *= 2; }

extern "C" __global__ void row_sum(float *out, Span in) {
  float sum = 0;
  for (int j = 0; j < in.length; j++) sum += in.data[thread() * in.length + j];
  out[thread()] = sum;
}

extern "C" __global__ void add(float *y, const float *x) { y[thread()] += x[thread()]; }

#ifndef __CUDA_ARCH__
int main() {
  float *a = fresh(), *b = fresh();
  LAUNCH(twice, a);
  LAUNCH(row_sum, a, Span{input(), b + 4});
  LAUNCH(add, a, b);
}
#endif
