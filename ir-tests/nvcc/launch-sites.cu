// A file's launch sites count only where no other file can launch the kernel.
// RUN: %fresh
// RUN: %nvcc -arch=compute_90 -c %s -o part.o && %kernels part.o | %expect own=some-nc open=no-nc
// RUN: %nvcc -arch=compute_90 %s -lm -o alone && %kernels alone | %expect own=some-nc open=some-nc
// RUN: %nvcc -arch=compute_90 -c %s --whole-program -o said.o && %kernels said.o | %expect open=some-nc

// RUN: echo 'int other;' > other.c
// RUN: %nvcc -arch=compute_90 %s other.c -o two && %kernels two | %expect own=some-nc open=no-nc
// RUN: %nvcc -arch=compute_90 %s -Xcompiler -rdynamic -o exports && %kernels exports | %expect open=no-nc
// RUN: %nvcc -arch=compute_90 -dc %s -o rdc.o && %kernels rdc.o | %expect own=no-nc
// RUN: %nvcc -arch=compute_90 -ptx %s -o - | %expect own=no-nc
// RUN: %nvcc -arch=compute_90 -c %s --no-launch-sites -o off.o && %kernels off.o | %expect own=no-nc
// RUN: %nvcc -arch=compute_90 -c %s --work-limit 1 -o cut.o && %kernels cut.o | %expect own=no-nc
// RUN: %nvcc -arch=compute_90 -c %s -DIN_PLACE -o same.o && %kernels same.o | %expect own=no-nc

static __global__ void own(float *y, const float *x) { y[threadIdx.x] = 2 * x[threadIdx.x]; }
__global__ void open_to_all(float *y, const float *x) { y[threadIdx.x] = 2 * x[threadIdx.x]; }

int main() {
  float *x, *y;
  cudaMalloc(&x, 128);
  cudaMalloc(&y, 128);
  own<<<1, 32>>>(y, x);
  open_to_all<<<1, 32>>>(y, x);
#ifdef IN_PLACE
  own<<<1, 32>>>(x, x);
#endif
}
