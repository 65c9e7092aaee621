// Model-written rewrite: two 16-bit loads in place of four byte loads.
#include <cuda_fp16.h>
struct Block { __half scale; signed char q[32]; };
extern "C" __global__ void dot_blocks_q8(float *partial, const Block *rows, const int *x, int blocks) {
  int word = threadIdx.x % 8;
  float sum = 0;
  for (int b = threadIdx.x / 8; b < blocks; b += 4) {
    const Block &blk = rows[blockIdx.x * blocks + b];
    const unsigned short *pair = (const unsigned short *)blk.q + 2 * word;
    int four = pair[0] | (unsigned)pair[1] << 16;
    sum += __half2float(blk.scale) * __dp4a(four, x[b * 8 + word], 0);
  }
  partial[blockIdx.x * 32 + threadIdx.x] = sum;
}
