__global__ void row_sum(float *out, const float *in, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[row * n + j];
  out[row] = sum;
}

__global__ void saxpy(float *y, const float *x) { y[threadIdx.x] += SCALE * x[threadIdx.x]; }

static __global__ void copy(float *to, const float *from) { to[threadIdx.x] = from[threadIdx.x]; }

void run() {
  float *to, *from;
  if (cudaMalloc(&to, 1024) || cudaMalloc(&from, 1024)) return;
  copy<<<1, 256>>>(to, from);
}
