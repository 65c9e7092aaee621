// A block-stride loop that loads little, and works too much for a batch, loads an iteration early.
//
// RUN: %unrolled_ir -g1 %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='next iteration'

#define STRIDE(step) for (long i = __nvvm_read_ptx_sreg_tid_x(); i < n; i += step)
#define BLOCK __nvvm_read_ptx_sreg_ntid_x()
#define MIX(x) (x = (x ^ x >> 3) * 77 + 1)
#define BODY { unsigned x = in[i]; MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), out[i] = x; }

// CHECK: [[@LINE+2]]:{{.*}} issued the next iteration's load of `in` before this one's work (source: proof)
KERNEL thin(short *__restrict__ out, const short *__restrict__ in, int n) {
  STRIDE(BLOCK) BODY
}

KERNEL may_overlap(short *out, const short *in, int n) {
  STRIDE(BLOCK) BODY
}

// A loop that strides by the grid's size mostly runs once.
KERNEL by_grid(short *__restrict__ out, const short *__restrict__ in, int n) {
  STRIDE(BLOCK * __nvvm_read_ptx_sreg_nctaid_x()) BODY
}

KERNEL fills_table(short *__restrict__ result, const short *__restrict__ in, int n) {
  __attribute__((shared)) short out[512];
  STRIDE(BLOCK) BODY
  __syncthreads();
  result[TID] = out[n - TID];
}
