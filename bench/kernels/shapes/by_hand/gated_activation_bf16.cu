// Model-written rewrite: eight neighbouring elements in each thread, as one 16-byte access.
#include <cuda_bf16.h>
extern "C" __global__ void gate_row_bf16(__nv_bfloat16 *__restrict__ out, const __nv_bfloat16 *__restrict__ in, int d) {
  typedef unsigned short eight __attribute__((ext_vector_type(8)));
  long row = blockIdx.x;
  for (long c = threadIdx.x * 8; c < d; c += blockDim.x * 8) {
    eight a = *(const eight *)(in + row * 2 * d + c), b = *(const eight *)(in + row * 2 * d + d + c), r;
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float g = __bfloat162float(__ushort_as_bfloat16(a[k])), u = __bfloat162float(__ushort_as_bfloat16(b[k]));
      r[k] = __bfloat16_as_ushort(__float2bfloat16(g / (1 + expf(-g)) * u));
    }
    *(eight *)(out + row * d + c) = r;
  }
}
