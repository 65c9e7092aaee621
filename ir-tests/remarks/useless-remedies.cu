// A remedy is not offered to a kernel that has followed it, or that it cannot help.
//
// RUN: %rolled_ir -gline-tables-only %s -o - | %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=__launch_bounds__
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect one_pointer=no-vector

KERNEL __launch_bounds__(128) bounded(int *out, const int *in, int n) {
  int kept[56];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("mov.u32 %0, %%clock;" : "=r"(kept[k]));
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("" ::"r"(kept[k]));
}

// IR-LABEL: @one_pointer(
// IR-NOT: ptx.batch
KERNEL one_pointer(int *a, int n) {
  // CHECK: useless-remedies.cu:[[@LINE+1]]:{{[0-9]+}}: no fast copy of this loop: the loads of `a` cannot pass the store through `a` at line [[@LINE+1]]{{$}}
  for (int j = 0; j < n; j++) a[TID * n + 2 * j] = a[TID * n + j];
}
