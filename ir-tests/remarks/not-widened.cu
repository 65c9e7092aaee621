// Each load that stays narrow beside its neighbours gets its line, the reason and any remedy.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='not widened'
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect unaligned=no-vector interrupted=no-vector together=vector column=no-vector sparse=no-vector
//
// RUN: %opt -passes='ptx-load-opt<assume-align=16>' %t.in.ll | %llc | %expect unaligned=vector

struct alignas(8) Pair { int a, b; };

// IR-LABEL: @unaligned(
// IR-NOT: = load <
KERNEL unaligned(int *out, const int *in) {
  // CHECK: not-widened.cu:[[@LINE+2]]:{{[0-9]+}}: loads of `in` not widened: their alignment is not proved,
  // CHECK-SAME: and a guard would cost more than it gains; use assume-align=16 if all pointers are so aligned
  out[TID] = in[2L * TID] + in[2L * TID + 1];
}

KERNEL interrupted(int *out, const Pair *in) {
  out[0] = in[TID].a;
  // CHECK: not-widened.cu:[[@LINE+2]]:{{[0-9]+}}: loads of `in` not widened: the store through `out` at line [[@LINE-1]] lies between them,
  // CHECK-SAME: use __restrict__ on the kernel's parameters
  out[9] = in[TID].b;
}

// IR-LABEL: @together(
// IR: = load <2 x i32>
KERNEL together(int *out, const Pair *in) {
  int a = in[TID].a, b = in[TID].b;
  out[0] = a;
  out[9] = b;
}

KERNEL column(int *out, const int *in, int n) {
  // CHECK: not-widened.cu:[[@LINE+1]]:{{[0-9]+}}: loads of `in` not widened: neighbouring threads load the neighbouring elements
  for (int j = 0; j < n; j++) out[TID] += in[TID + n * j];
}

KERNEL sparse(int *out, const int *in, int n) {
  // CHECK: not-widened.cu:[[@LINE+1]]:{{[0-9]+}}: loads of `in` not widened: no two of them are adjacent
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + 8 * j];
}

KERNEL sometimes(int *out, const int *mask, const int *in, int n) {
  for (int j = 0; j < n; j++)
    if (mask[TID * n + j])
      // CHECK: not-widened.cu:[[@LINE+1]]:{{[0-9]+}}: loads of `in` not widened: they do not run in every iteration
      out[TID] += in[TID * n + j];
}
