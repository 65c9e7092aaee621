// Plain kernels of other kinds than plain.cu's, to show what carries over to other code.
// All results are deterministic: only integers are added atomically.
// docs/benchmark.md explains the launch lines.
#include <stddef.h>
#include <stdint.h>
#define KERNEL extern "C" __global__ void
#define TID (blockIdx.x * blockDim.x + threadIdx.x)
#define TIDY (blockIdx.y * blockDim.y + threadIdx.y)

__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

// A warp for each row.
//@ 8192, 256, [f32(1<<26), f32(1<<26), 65536, 1024]
//@ in-place: 8192, 256, [f32(1<<26), inside(0), 65536, 1024]
//@ short k=1|3|8: 32768, 256, [f32(k<<23), f32(k<<23), 1<<18, 32*k]
//@ small n=1|45|512|1003: 2, 128, [f32(7*n), f32(7*n), 7, n]
KERNEL softmax_warp(float *out, const float *in, int rows, int cols) {
  int row = TID / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  const float *x = in + row * cols;
  float top = -1e30f, sum = 0;
  for (int j = lane; j < cols; j += 32) top = fmaxf(top, x[j]);
  for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int j = lane; j < cols; j += 32) sum += expf(x[j] - top);
  float scale = 1 / warp_sum(sum);
  for (int j = lane; j < cols; j += 32) out[row * cols + j] = expf(x[j] - top) * scale;
}

__device__ float block_sum(float v) {
  __shared__ float part[32];
  v = warp_sum(v);
  __syncthreads();
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? part[threadIdx.x % 32] : 0);
}

// A block for each row.
//@ 16384, 256, [f32(1<<26), f32(1<<26), f32(4096), f32(4096), 4096]
//@ in-place: 16384, 256, [f32(1<<26), inside(0), f32(4096), f32(4096), 4096]
//@ short k=1|3|8: 32768, 256, [f32(k<<23), f32(k<<23), f32(256*k), f32(256*k), 256*k]
//@ small n=1|45|512|1003: 3, 64, [f32(3*n), f32(3*n), f32(n), f32(n), n]
KERNEL layer_norm_block(float *out, const float *in, const float *gain, const float *bias, int width) {
  const float *x = in + (size_t)blockIdx.x * width;
  float *y = out + (size_t)blockIdx.x * width;
  float sum = 0, squares = 0;
  for (int j = threadIdx.x; j < width; j += blockDim.x) sum += x[j];
  float mean = block_sum(sum) / width;
  for (int j = threadIdx.x; j < width; j += blockDim.x) squares += (x[j] - mean) * (x[j] - mean);
  float inv = rsqrtf(block_sum(squares) / width + 1e-5f);
  for (int j = threadIdx.x; j < width; j += blockDim.x) y[j] = (x[j] - mean) * inv * gain[j] + bias[j];
}

//@ 1056, 256, [idx(256, 1), u8(1<<28), 1<<28]
//@ small n=1|512|9001: 2, 256, [idx(256, 1), u8(n), n]
KERNEL histogram_bytes(unsigned *bins, const unsigned char *data, unsigned n) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = TID; i < n; i += gridDim.x * blockDim.x) atomicAdd(&local[data[i]], 1u);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

//@ (256, 256), (32, 8), [f32(1<<26), f32(1<<26), 8192, 8192]
//@ small n=1|45|64: (2, 2), (32, 8), [f32(37*n), f32(37*n), 37, n]
KERNEL transpose_tiled(float *out, const float *in, int rows, int cols) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int k = 0; k < 32; k += 8)
    if (x < cols && y + k < rows) tile[threadIdx.y + k][threadIdx.x] = in[(y + k) * cols + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int k = 0; k < 32; k += 8)
    if (x < rows && y + k < cols) out[(y + k) * rows + x] = tile[threadIdx.x][threadIdx.y + k];
}

//@ (128, 512), (32, 8), [f32(1<<24), f32(4102*4102), f32(49), 4096, 4096, 7]
//@ short k=1|3|4: (128, 512), (32, 8), [f32(1<<24), f32((4095+k)*(4095+k)), f32(k*k), 4096, 4096, k]
//@ small k=1|3|8|19: (1, 2), (32, 8), [f32(29*11), f32((28+k)*(10+k)), f32(k*k), 29, 11, k]
KERNEL convolve_2d(float *out, const float *image, const float *filter, int width, int height, int size) {
  int x = TID, y = TIDY, pitch = width + size - 1;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int dy = 0; dy < size; dy++)
    for (int dx = 0; dx < size; dx++) sum += image[(y + dy) * pitch + x + dx] * filter[dy * size + dx];
  out[y * width + x] = sum;
}

//@ 1024, 256, [idx(1<<18, 1), u8(512<<18), u8(512), 1<<18, 512]
//@ short k=1|3|8: 32768, 256, [idx(1<<23, 1), u8(k<<23), u8(k), 1<<23, k]
//@ small n=1|7|64|203: 2, 32, [idx(61, 1), u8(61*n), u8(n), 61, n]
KERNEL dot_int8(int32_t *out, const int8_t *weights, const int8_t *x, int rows, int depth) {
  int r = TID;
  if (r >= rows) return;
  int32_t sum = 0;
  for (int k = 0; k < depth; k++) sum += weights[r * depth + k] * x[k];
  out[r] = sum;
}

//@ 256, 128, [f64(32768), f64(1024*32768), 1024, 32768]
//@ in-place: 256, 128, [f64(1024*32768), inside(0), 1024, 32768]
//@ short k=1|3|8: 32768, 128, [f64(1<<22), f64(k<<22), k, 1<<22]
//@ small n=1|7|64|203: 2, 32, [f64(61), f64(61*n), n, 61]
KERNEL column_mean(double *mean, const double *table, size_t rows, size_t cols) {
  size_t c = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  mean[c] = 0;
  for (size_t r = 0; r != rows; r++) mean[c] += table[r * cols + c];
  mean[c] /= rows;
}

//@ 8192, 256, [f32(1<<21), f32(1<<26), 1<<21, 32]
//@ short k=1|3|8: 32768, 256, [f32(1<<23), f32(k<<23), 1<<23, k]
//@ small n=1|7|64|203: 2, 32, [f32(61), f32(61*n), 61, n]
KERNEL pool_unsigned(float *out, const float *in, unsigned windows, unsigned size) {
  unsigned w = TID;
  if (w >= windows) return;
  float sum = 0;
  for (unsigned i = w * size; i < (w + 1) * size; i++) sum += fabsf(in[i]);
  out[w] = sum / size;
}

//@ 2048, 256, [idx(1<<19, 1), u8(256<<19), 1<<19, 256]
//@ short k=1|3|8: 32768, 256, [idx(1<<23, 1), u8(k<<23), 1<<23, k]
//@ small n=1|7|64|203: 2, 32, [idx(61, 1), u8(61*n), 61, n]
KERNEL hash_by_pointer(uint32_t *hash, const uint8_t *keys, int n, int length) {
  int i = TID;
  if (i >= n) return;
  const uint8_t *p = keys + (size_t)i * length, *end = p + length;
  uint32_t h = 2166136261u;
  while (p != end) h = (h ^ *p++) * 16777619u;
  hash[i] = h;
}

//@ 4096, 256, [f32(1<<20), f32(64<<20), f32(1<<20), 1<<20, 64]
//@ short k=1|3|8: 32768, 256, [f32(1<<23), f32(k<<23), f32(1<<23), 1<<23, k]
//@ small n=1|7|64|203: 2, 32, [f32(61), f32(61*n), f32(61), 61, n]
KERNEL horner_downward(float *value, const float *coefficient, const float *x, int n, int terms) {
  int i = TID;
  if (i >= n) return;
  float v = 0;
  for (int k = terms - 1; k >= 0; k--) v = v * x[i] + coefficient[i * terms + k];
  value[i] = v;
}

//@ 2112, 256, [f32(64*256*3136), f32(64*256*3136), f32(256), f32(256), 64*256*3136, 256, 3136]
//@ in-place: 2112, 256, [f32(64*256*3136), inside(0), f32(256), f32(256), 64*256*3136, 256, 3136]
//@ small n=1|200|5003: 2, 32, [f32(n), f32(n), f32(5), f32(5), n, 5, 49]
KERNEL scale_channels(float *out, const float *in, const float *gain, const float *bias, int n, int channels,
                      int area) {
  for (int i = TID; i < n; i += gridDim.x * blockDim.x) {
    int c = i / area % channels;
    out[i] = in[i] * gain[c] + bias[c];
  }
}

//@ 4096, 256, [f32(1<<20), ragged((1<<20)+1, 80), f32(80<<20), 1<<20]
//@ short k=2|4: 32768, 256, [f32(1<<23), ragged((1<<23)+1, k), f32(k<<23), 1<<23]
//@ small n=1|7|64: 2, 32, [f32(61), ragged(62, n), f32(61*n), 61]
KERNEL ragged_row_norm(float *norm, const int *start, const float *value, int rows) {
  int r = TID;
  if (r >= rows) return;
  float squares = 0;
  for (int k = start[r]; k < start[r + 1]; k++) squares += value[k] * value[k];
  norm[r] = sqrtf(squares);
}

struct Particle {
  float x, y, z, charge, vx, vy, vz, mass;
};
// `charge` is never read.
//@ 65536, 256, [f32(1<<24), f32(8<<24), 1<<24]
//@ small n=1|61: 2, 32, [f32(n), f32(8*n), n]
KERNEL particle_energy(float *energy, const Particle *p, int n) {
  int i = TID;
  if (i >= n) return;
  float speed2 = p[i].vx * p[i].vx + p[i].vy * p[i].vy + p[i].vz * p[i].vz;
  float radius2 = p[i].x * p[i].x + p[i].y * p[i].y + p[i].z * p[i].z;
  energy[i] = 0.5f * (p[i].mass * speed2 + radius2);
}

//@ 16384, 256, [f32(8<<22), f32(8<<22), idx(1<<22, 1<<22), 1<<22]
//@ small n=1|61: 2, 32, [f32(8*n), f32(8*n), idx(n, n), n]
KERNEL resample_records(Particle *next, const Particle *now, const int *parent, int n) {
  int i = TID;
  if (i < n) next[i] = now[parent[i]];
}

template <class Body> __device__ void for_each_in_chunk(int n, int chunk, Body body) {
  int first = TID * chunk, last = min(first + chunk, n);
  for (int i = first; i < last; i++) body(i);
}
//@ 8192, 256, [f32(1<<25), f32(1<<25), f32(1<<25), 0.25, 1<<25, 16]
//@ in-place: 8192, 256, [f32(1<<25), inside(0), f32(1<<25), 0.25, 1<<25, 16]
//@ short k=1|3|8: 16384, 256, [f32(k<<22), f32(k<<22), f32(k<<22), 0.25, k<<22, k]
//@ small k=2|7|64: 2, 32, [f32(61*k-1), f32(61*k-1), f32(61*k-1), 0.25, 61*k-1, k]
KERNEL blend_by_lambda(float *out, const float *a, const float *b, float t, int n, int chunk) {
  for_each_in_chunk(n, chunk, [=](int i) { out[i] = a[i] + t * (b[i] - a[i]); });
}

//@ 65536, 256, [f32((1<<26)-3), f32((1<<26)-3), (1<<26)-3]
//@ in-place: 65536, 256, [f32((1<<26)-3), inside(0), (1<<26)-3]
//@ small n=1|64|203: 2, 32, [f32(n), f32(n), n]
KERNEL relu_with_tail(float *out, const float *in, int n) {
  int i = 4 * TID;
  for (int k = 0; k < 4; k++)
    if (i + k < n) out[i + k] = fmaxf(in[i + k], 0);
}

// A block for each token.
//@ 65536, 128, [f32(768<<16), idx(1<<16, 50000), f32(768*50000), f32(768*1024), 1024, 768]
//@ short k=1|3|8: 65536, 128, [f32(k<<23), idx(1<<16, 50000), f32(128*k*50000), f32(k<<17), 1024, 128*k]
//@ small n=1|45|512|1003: 6, 32, [f32(6*n), idx(6, 4), f32(4*n), f32(3*n), 3, n]
KERNEL embedding_lookup(float *out, const int *token, const float *words, const float *positions, int length,
                        int dim) {
  int t = blockIdx.x;
  for (int j = threadIdx.x; j < dim; j += blockDim.x)
    out[t * dim + j] = words[token[t] * dim + j] + positions[t % length * dim + j];
}

//@ 256, 128, [f32(1<<25), f32(1<<25), 32768, 1024]
//@ in-place: 256, 128, [f32(1<<25), inside(0), 32768, 1024]
//@ short k=1|3|8: 65536, 128, [f32(k<<23), f32(k<<23), 1<<23, k]
//@ small n=1|7|64|203: 2, 32, [f32(61*n), f32(61*n), 61, n]
KERNEL scan_rows(float *out, const float *in, int rows, int cols) {
  int r = TID;
  if (r >= rows) return;
  out[r * cols] = in[r * cols];
  for (int j = 1; j < cols; j++) out[r * cols + j] = out[r * cols + j - 1] + in[r * cols + j];
}

// Each thread keeps an 8 by 8 tile of the product in registers; `a` is stored transposed.
//@ (16, 16), (16, 16), [f32(1<<22), f32(1<<21), f32(1<<21), 2048, 1024]
//@ short k=1|3|8: (32, 32), (16, 16), [f32(1<<24), f32(4096*k), f32(4096*k), 4096, k]
//@ small k=1|7|64: 1, (4, 4), [f32(32*32), f32(32*k), f32(32*k), 32, k]
KERNEL matmul_in_registers(float *c, const float *a, const float *b, int n, int depth) {
  int col = 8 * TID, row = 8 * TIDY;
  float sum[8][8] = {};
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++) sum[i][j] += a[k * n + row + i] * b[k * n + col + j];
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) c[(row + i) * n + col + j] = sum[i][j];
}
