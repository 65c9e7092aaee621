// The same gains from one flag as cuda.ll gets from opt.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx
// RUN: %expect < %t.ptx rowsum=some-vector rowsum_unsigned=some-vector adj4=some-vector \
// RUN:   adj4_restrict=some-vector via_helper=some-vector launch_lambda=some-vector \
// RUN:   matvec=some-nc MatvecBody=some-nc from_constant=some-nc saxpy=keeps-plain matvec=keeps-plain
// RUN: %ptxas %t.ptx -o %t.cubin

#define GID (int)(blockIdx.x * blockDim.x + threadIdx.x)
extern "C" {
__global__ void saxpy(int n, float s, const float *x, float *y) {
  int i = GID;
  if (i < n) y[i] = s * x[i] + y[i];
}
__global__ void rowsum(int m, int n, const float *a, float *out) {
  int i = GID;
  if (i >= m) return;
  float s = 0;
  for (int j = 0; j < n; j++) s += a[i * n + j];
  out[i] = s;
}
__global__ void matvec(int m, int n, const float *a, const float *x, float *y) {
  int i = GID;
  if (i >= m) return;
  for (int j = 0; j < n; j++) y[i] += a[i * n + j] * x[j];
}
__global__ void adj4(int n, const float *a, float *out) {
  int i = GID;
  if (i < n) out[i] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];
}
// Unsigned 32-bit indices: i * n + j is allowed to wrap.
__global__ void rowsum_unsigned(unsigned m, unsigned n, const float *a, float *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m) return;
  float s = 0;
  for (unsigned j = 0; j < n; j++) s += a[i * n + j];
  out[i] = s;
}
__global__ void adj4_restrict(int n, const float *__restrict__ a, float *__restrict__ out) {
  int i = GID;
  if (i < n) out[i] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];
}
__device__ __noinline__ float sum4(const float *p) { return p[0] + p[1] + p[2] + p[3]; }
__global__ void via_helper(int n, const float *__restrict__ a, float *__restrict__ out) {
  int i = GID;
  if (i < n) out[i] = sum4(a + 4 * i);
}
}
// A body passed by value, the way portability layers launch work.
struct Grid {
  float *data;
  long rows, cols;
  __device__ float &operator()(long r, long c) const { return data[r * cols + c]; }
};
struct MatvecBody {
  Grid a;
  const float *__restrict__ x;
  float *__restrict__ y;
  __device__ void operator()(int i) const {
    for (long j = 0; j < a.cols; j++) y[i] += a(i, j) * x[j];
  }
};
template <class F> __global__ void each(int n, F f) {
  for (int i = GID; i < n; i += gridDim.x * blockDim.x) f(i);
}
template __global__ void each<MatvecBody>(int, MatvecBody);
void launch_lambda(int n, const float *a, float *out) {
  each<<<64, 128>>>(n, [=] __device__(int i) {
    out[i] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];
  });
}
// The body sits in constant memory and the kernel has no pointer arguments.
__constant__ unsigned long long body_bytes[16];
extern "C" __global__ void from_constant(int n) {
  int i = GID;
  if (i < n) (*reinterpret_cast<const MatvecBody *>(body_bytes))(i);
}
