// An accumulator stays in a register through nested loops and branches, or a remark says why not.
//
// RUN: %unrolled_ir -g1 %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll \
// RUN:   2>&1 | grep 'in a register' | FileCheck %s
// RUN: grep -v ptx.fallback %t.ll | FileCheck %s --check-prefix=IR
// RUN: %opt -passes='ptx-load-opt<guards=never>' -pass-remarks=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | grep 'in a register, and stored it once' | FileCheck %s --check-prefix=NEVER --implicit-check-not=kept

#define WINDOW for (int v = 0; v < n; v++) for (int u = 0; u < n; u++)
#define OUT out[int(TID)]

// CHECK: [[@LINE+8]]:{{.*}} kept `out` in a register, and stored it once (source: run-time guard); the guard tests: `in` and `out` do not overlap
// IR-LABEL: @clamped(
// IR-NOT: store float
// IR: {{^}}ptx.store:
// IR-NEXT: store float
// IR-NOT: store float
KERNEL clamped(float *out, const float *in, int n) {
  WINDOW
    OUT += in[v * n + (u + int(TID) < n ? u + int(TID) : n)];
}

// CHECK: [[@LINE+5]]:{{.*}} kept `out` in a register, and stored it once (source: proof)
// NEVER: [[@LINE+4]]:{{.*}} kept `out`
// IR-LABEL: @of_another_type(
// IR-NOT: ptrtoint ptr %out
KERNEL of_another_type(float *out, const int *in, int n) {
  WINDOW if (in[v * n + u] > 0) OUT += u;
}

// IR-LABEL: @above(
// CHECK: [[@LINE+3]]:{{.*}} kept `out` in a register, and stored it as before (source: proof)
KERNEL above(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++)
    if (in[TID * n + j] > 0) OUT += in[TID * n + j];
}

// CHECK: [[@LINE+3]]:{{.*}} `out` not kept in a register: a load may read it, and steers an instruction at line [[@LINE+3]]; use __restrict__
KERNEL gathers(int *out, const int *in, int n) {
  OUT = 0;
  WINDOW OUT = in[in[v * n + u]] + 1;
}

// CHECK: [[@LINE+3]]:{{.*}} `out` not kept in a register: an access at line [[@LINE+4]] may touch it
KERNEL logs(float *out, float *log, int n) {
  WINDOW {
    OUT += u;
    log[v * n + u] = v;
  }
}

// CHECK: [[@LINE+3]]:{{.*}} `out` not kept in a register: an instruction at line [[@LINE+4]] must not be copied or passed
KERNEL with_barrier(float *out, const float *in, int n) {
  WINDOW {
    OUT += in[v * n + u];
    __syncthreads();
  }
}

// CHECK: [[@LINE+3]]:{{.*}} `out` not kept in a register: the threads of a warp may take turns at it
KERNEL takes_turns(float *__restrict__ out, const float *in, int n) {
  for (int turn = 0; turn < n; turn++)
    if (THREAD % 4 * in[turn] == 1) out[TID / 4] += in[TID];
}
