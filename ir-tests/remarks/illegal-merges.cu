// Cost is blamed only where a guard could merge or tag the loads. Elsewhere the remark says what rules it out.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | grep -E 'not widened|`table` not tagged' | FileCheck %s --implicit-check-not=remark:
// RUN: %llc < %t.ll | %expect no-vector
// RUN: %opt -passes='ptx-load-opt<guards=always>' %t.in.ll | %llc \
// RUN:   | %expect legal=some-vector barrier=no-vector stencil=no-vector looked_up=no-vector

struct alignas(8) Pair { int a, b; };

KERNEL legal(int *out, const int *in) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} their alignment is not proved, and a guard would cost more than it gains; use assume-align=16
  out[TID] = in[2L * TID] + in[2L * TID + 1];
}

KERNEL barrier(Pair *both) {
  int a = both[TID].a;
  __syncthreads();
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} the call of `llvm.nvvm.bar{{.*}} lies between them{{$}}
  both[TID].a = a + both[TID].b;
}

KERNEL stencil(int *out, const int *in) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} not proved, and threads are 4 bytes apart, so not all can be aligned{{$}}
  out[TID] = in[long(TID)] + in[long(TID) + 1];
}

KERNEL looked_up(int *out, const int *in, const long *at) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} not proved, and a test of alignment would seldom pass{{$}}
  out[TID] = in[at[TID]] + in[at[TID] + 1];
}

// The store that is named could be tested, but not the one after it.
KERNEL scatters_later(int *out, const int *table, int *counts) {
  // CHECK: remark: {{.*}}:[[@LINE+2]]:{{.*}} may overlap the store through `out` at line [[@LINE+3]], and no guard can know where
  // CHECK-SAME: the store through `counts` at line [[@LINE+3]] writes; use __restrict__ on the kernel's parameters{{$}}
  int value = table[TID];
  out[TID] = value;
  counts[value] = 1;
}
