extern "C" __global__ void add(float *y, const float *x) { y[threadIdx.x] += x[threadIdx.x]; }
extern "C" __global__ void subtract(float *y, const float *x) { y[threadIdx.x] -= x[threadIdx.x]; }
