// libdevice by itself, and linked into kernels: tables in global memory, and results through pointers.
//
// RUN: %cuda -O3 -g -c -emit-llvm %s -o %t.bc
// RUN: %check_modules --expect-guards %t.bc %cuda_path/nvvm/libdevice/libdevice.10.bc

#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void trigonometry(const double *angle, double *sine, double *cosine, float *tangent) {
  sincos(angle[INDEX], &sine[INDEX], &cosine[INDEX]);
  tangent[INDEX] = tanf(angle[INDEX]);
}

__global__ void parts(const float *in, float *fraction, float *whole, int *exponent, int *quotient) {
  int i = INDEX;
  fraction[i] = modff(in[2 * i], &whole[i]) + frexpf(in[2 * i + 1], &exponent[i]);
  whole[i] += remquof(in[2 * i], in[2 * i + 1], &quotient[i]);
}

__global__ void row_norms(const float *a, int cols, float *out) {
  out[INDEX] = normf(cols, a + INDEX * cols) * rnormf(cols, a + INDEX * cols);
}

__global__ void log_sum_exp(const float *a, int cols, float *out) {
  for (int j = 0; j < cols; j++) out[INDEX] += expf(a[INDEX * cols + j]);
  out[INDEX] = logf(out[INDEX]);
}

__global__ void special(const double *in, double *out) {
  const double *p = in + 4 * INDEX;
  out[INDEX] = lgamma(p[0]) + erfinv(p[1]) + pow(p[2], p[3]) + j0(p[0]);
}
