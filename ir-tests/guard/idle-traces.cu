// A trace gets no copy for what seldom happens, what ptxas does anyway, or what would cost threads.
//
// RUN: %unrolled_ir -g1 %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='fast copy'

#define FOUR(k) _Pragma("unroll") for (int k = 0; k < 4; k++)

// CHECK: [[@LINE+2]]:{{.*}} made a fast copy of this code
KERNEL at_own_offset(int *out, int value) {
  FOUR(k) out[4L * TID + k] = value + k;
}

// Three of four segments are misaligned.
KERNEL at_loaded_offset(int *out, const int *start, int value) {
  long first = start[__nvvm_read_ptx_sreg_ctaid_x()];
  FOUR(k) out[first + 4L * TID + k] = value + k;
}

// CHECK: [[@LINE+2]]:{{.*}} made a fast copy of this code
KERNEL to_global(int *out, const int *in, int n) {
  FOUR(k) if (TID + 128 * k < n) out[TID + 128 * k] = in[TID + 128 * k];
}

KERNEL to_shared(int *out, const int *in, int n) {
  __attribute__((shared)) int tile[512];
  FOUR(k) if (TID + 128 * k < n) tile[TID + 128 * k] = in[TID + 128 * k];
  __syncthreads();
  out[TID] = tile[n - TID];
}

// CHECK: [[@LINE+2]]:{{.*}} made a fast copy of this code
KERNEL one_offset(long *out, const long *in, int start) {
  _Pragma("unroll") for (int k = 0; k < 6; k++) out[(long)start + TID + 128 * k] = in[(long)start + TID + 128 * k];
}

// The guard would compute six offsets, and all would wait in registers beside the loads.
KERNEL own_offsets(long *out, const long *in, const int *start) {
  int first = start[__nvvm_read_ptx_sreg_ctaid_x()], lane = __nvvm_read_ptx_sreg_tid_x();
  _Pragma("unroll") for (int k = 0; k < 6; k++) out[first ^ (lane + 128 * k)] = in[first ^ (lane + 128 * k)];
}
