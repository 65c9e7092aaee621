// A block-stride loop that loads little for its work gets batches. With no copy, it loads an iteration early.
//
// RUN: %rolled_ir -fno-vectorize -g1 %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='next iteration' --implicit-check-not='fast copy of'

#define STRIDE(step) for (long i = __nvvm_read_ptx_sreg_tid_x(); i < n; i += step)
#define BLOCK __nvvm_read_ptx_sreg_ntid_x()
#define MIX(x) (x = (x ^ x >> 3) * 77 + 1)
#define BODY { unsigned x = in[i]; MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), out[i] = x; }

// CHECK: [[@LINE+2]]:{{.*}} fast copy of this loop that issues the loads of 8 iterations together
KERNEL thin(short *__restrict__ out, const short *__restrict__ in, int n) {
  STRIDE(BLOCK) BODY
}

// CHECK: [[@LINE+2]]:{{.*}} fast copy of this loop {{.*}} `in` and `out` do not overlap
KERNEL may_overlap(short *out, const short *in, int n) {
  STRIDE(BLOCK) BODY
}

// CHECK: [[@LINE+2]]:{{.*}} issued the next iteration's load of `in` before this one's work (source: proof)
KERNEL until_zero(short *__restrict__ out, const short *__restrict__ in, int n) {
  STRIDE(BLOCK) { BODY if (out[i] == 0) break; }
}

KERNEL overlaps_until_zero(short *out, const short *in, int n) {
  STRIDE(BLOCK) { BODY if (out[i] == 0) break; }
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
