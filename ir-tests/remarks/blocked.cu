// A loop whose loads cannot pass a store names that store, and its remedy gives the fast copy.
// A loop that only lacks a guard says that guards are off.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// With `branches`, the copy would load again after the store.
// RUN: printf 'version = 2\nkernel.may_overlap.branches = false\n' > %t.toml
// RUN: %opt -passes='ptx-load-opt<plan=%t.toml>' -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='no fast copy'
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect may_overlap=no-vector restricted=some-vector may_wrap=some-vector
// RUN: %opt -passes='ptx-load-opt<guards=never>' -pass-remarks-missed=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NEVER

// IR-LABEL: @may_overlap(
// IR-NOT: ptx.batch
KERNEL may_overlap(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    // CHECK: blocked.cu:[[@LINE+2]]:{{[0-9]+}}: no fast copy of this loop: the loads of `in` cannot pass the store through `out` at line [[@LINE+2]];
    // CHECK-SAME: use __restrict__ on the kernel's parameters
    if (int v = in[TID * n + j]) *out++ = v;
}

// IR-LABEL: @restricted(
// IR: ptx.batch
KERNEL restricted(int *__restrict__ out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    if (int v = in[TID * n + j]) *out++ = v;
}

KERNEL may_wrap(int *out, const int *in, unsigned n) {
  int sum = 0;
  // NEVER: blocked.cu:[[@LINE+1]]:{{[0-9]+}}: no fast copy of this loop: {{.*}}guards are off; use guards=profitable{{$}}
  for (unsigned j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
