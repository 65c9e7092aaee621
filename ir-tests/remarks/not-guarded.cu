// Each loop that gets no fast copy is reported with its line, the reason and any remedy.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// Two of the loops would get a prefetch, which is no miss.
// RUN: printf 'version = 2\nkernel.pinned.prefetch = false\nkernel.unprofitable.prefetch = false\n' > %t.toml
// RUN: %opt -passes='ptx-load-opt<plan=%t.toml>' -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not='no fast cop' < %t.remarks
// RUN: FileCheck %s --check-prefix=CROWDED < %t.remarks
// RUN: FileCheck %s --check-prefix=ROUNDING < %t.remarks
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect copied=some-vector pinned=no-vector unknown_exit=no-vector irregular=no-vector \
// RUN:   unprofitable=no-vector rounding=no-vector crowded=no-vector irreducible=no-vector

// IR-LABEL: @copied(
// IR: ptx.batch
KERNEL copied(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

// IR-LABEL: @pinned(
// IR-NOT: ptx.batch
KERNEL pinned(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) {
    // CHECK: not-guarded.cu:[[@LINE+2]]:{{[0-9]+}}: no fast copy of this loop: the call of `llvm.nvvm.bar{{.*}}` at line [[@LINE+3]]
    // CHECK-SAME: must not be copied{{$}}
    out[TID] += in[TID * n + j];
    __syncthreads();
  }
}

KERNEL unknown_exit(int *out, const int *in, int n) {
  // CHECK: not-guarded.cu:[[@LINE+2]]:{{[0-9]+}}: no fast copy of this loop: the branch at line [[@LINE+2]] depends on values
  // CHECK-SAME: that are not known in advance; use __restrict__ on the kernel's parameters
  for (int j = 0; in[TID * n + j]; j++) out[TID] += 1;
}

KERNEL irregular(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    // CHECK: not-guarded.cu:[[@LINE+1]]:{{[0-9]+}}: no fast copy of this loop: its control flow or its bounds are too irregular{{$}}
    switch (in[TID * n + j]) {
    case 1: out[0]++; break;
    case 2: out[7]--; break;
    case 5: return;
    }
}

KERNEL unprofitable(int *out, const int *in, int n) {
  int sum = 0;
  // CHECK: not-guarded.cu:[[@LINE+1]]:{{[0-9]+}}: no fast copy of this loop: a guard would cost more than it gains
  for (int j = 0; j < n; j++) sum += in[TID + n * j];
  out[TID] = sum;
}

KERNEL rounding(float *out, const float *in, int n) {
  float product;
  int j = 0;
  do {
    // ROUNDING: not-guarded.cu:[[@LINE-4]]:{{[0-9]+}}: left the function alone: it might change how a sum at line [[@LINE+4]] is rounded{{$}}
    product = in[TID * n + j] * in[TID * n + j];
    out[TID * n + j] = product;
  } while (++j < n);
  out[-1] = product + n;
}

// CROWDED: not-guarded.cu:[[@LINE+2]]:{{[0-9]+}}: left the function alone: its registers might keep large blocks from launching,
// CROWDED-SAME: and no ptxas= is there to count them{{$}}
KERNEL crowded(int *out, const int *in, int n) {
  int kept[56];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("mov.u32 %0, %%clock;" : "=r"(kept[k]));
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("" ::"r"(kept[k]));
}

// CHECK: not-guarded.cu:[[@LINE+1]]:{{[0-9]+}}: no fast copies: the function has a cycle with two entries{{$}}
KERNEL irreducible(int *out, const int *in, int n) {
  int j = 0;
  if (n & 1) goto odd;
  for (; j < n; j++) {
    out[TID] += in[j];
  odd:
    out[TID] ^= in[j + n];
  }
}
