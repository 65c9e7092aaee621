// The launches prove that the buffers of each kernel are distinct. But `refill` runs beside `take`,
// and overwrites a slot as soon as it is released.
//
// REQUIRES: cuda, llvm-ge-20
// RUN: %tool compile %s --arch sm_90 --options ptxas=off | %expect take=no-nc count=some-nc

__global__ static void take(const float *in, int *done, double *out, int n) {
  int i = threadIdx.x;
  float v = in[i];
  __atomic_store_n(&done[i], 1, __ATOMIC_RELEASE);
  if (i < n) out[i] = v;
}

__global__ static void refill(float *in, int *done) {
  while (!__atomic_load_n(&done[threadIdx.x], __ATOMIC_ACQUIRE));
  in[threadIdx.x] = -1;
}

__global__ static void count(const float *in, int *done, float *out) {
  float v = in[threadIdx.x];
  __atomic_fetch_add(done, 1, __ATOMIC_RELAXED);
  out[threadIdx.x] = v;
}

int main() {
  float *in, *copy;
  int *done;
  double *out;
  cudaMalloc(&in, 128), cudaMalloc(&copy, 128), cudaMalloc(&done, 128), cudaMalloc(&out, 256);
  cudaMemset(done, 0, 128), cudaMemset(in, 0, 128);
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  take<<<1, 32, 0, first>>>(in, done, out, 32);
  refill<<<1, 32, 0, second>>>(in, done);
  cudaDeviceSynchronize();
  count<<<1, 32>>>(in, done, copy);
}
