// Each thread walks a column: in a launch too small to fill the GPU, and in a full one with long and with short columns.
#define KERNEL extern "C" __global__ void
#define TID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ __forceinline__ void sum_column(float *out, const float *in, long cols, int rows) {
  const float *column = in + TID;
  float sum = 0;
  for (int j = 0; j < rows; j++) sum += column[j * cols];
  out[TID] = sum;
}

__device__ __forceinline__ void smooth_column(float *a, long cols, int rows) {
  float *column = a + TID, run = 0;
  for (int j = 0; j < rows; j++) column[j * cols] = run = fmaf(run, 0.5f, column[j * cols]);
}

//@ 32, 256, [f32(8192), f32(8192*8192), 8192, 8192]
KERNEL column_sum_few(float *out, const float *in, int cols, int rows) { sum_column(out, in, cols, rows); }

//@ 128, 64, [f32(8192*8192), 8192, 8192]
KERNEL recurrence_few(float *a, int cols, int rows) { smooth_column(a, cols, rows); }

//@ 4096, 256, [f32(1<<20), f32(1<<26), 1<<20, 64]
KERNEL column_sum_many(float *out, const float *in, int cols, int rows) { sum_column(out, in, cols, rows); }

//@ 65536, 256, [f32(1<<25), 1<<24, 2]
KERNEL recurrence_short(float *a, int cols, int rows) { smooth_column(a, cols, rows); }
