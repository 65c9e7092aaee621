// A kernel that gains nothing, or is refused, keeps stock's PTX to the byte, and so its registers.
//
// DEFINE: %{flags} =
// DEFINE: %{same} = %device %s %{flags} -o %t.stock.ptx && %device %s %{flags} -fpass-plugin=%plugin -o %t.ptx \
// DEFINE:   && diff %t.stock.ptx %t.ptx
// RUN: %{same}
// REDEFINE: %{flags} = -gline-tables-only
// RUN: %{same}
// REDEFINE: %{flags} = -g --cuda-noopt-device-debug
// RUN: %{same}
// REDEFINE: %{flags} = -g -fgpu-rdc
// RUN: %{same}
//
// Beside a kernel that changes and has the same callee, they get no bound.
// RUN: %device %s -DCHANGES -g --cuda-noopt-device-debug -fpass-plugin=%plugin -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=.maxn < %t.ptx
// RUN: %expect changes=some-vector with_callee=no-nc < %t.ptx
// RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

KERNEL in_place(float *x) { x[TID] *= 2; }

KERNEL tuned(float *__restrict__ out, const float *__restrict__ in) { out[TID] = in[TID] + 1; }

KERNEL chases(int *next, int n) {
  int at = TID;
  for (int j = 0; j < n; j++) at = next[at]++;
}

static __device__ __attribute__((noinline)) float bump(float *x) { return *x += 1; }
KERNEL with_callee(float *x) { x[GRID + TID] = bump(x + TID); }

static __device__ __attribute__((noinline)) void body(float *x) { x[TID] += 3; }
KERNEL wrapper(float *x) { body(x); }

KERNEL waits(float *out, const float *in, volatile int *flag, int n) {
  while (!*flag);
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

#ifdef CHANGES
// CHECK: .entry changes(
// CHECK: .maxn
KERNEL changes(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
  bump(out + GRID + TID);
}
#endif
