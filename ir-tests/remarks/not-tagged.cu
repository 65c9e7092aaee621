// Each untagged load gets its line, the reason and, where there is one, the remedy.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect may_overlap=no-nc restricted=all-nc written=no-nc fenced=no-nc polls=no-nc loaded=keeps-plain
//
// The remedies work.
// RUN: %opt -passes='ptx-load-opt<guards=always>' -pass-remarks-missed=ptx-load-opt %t.in.ll -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALWAYS --implicit-check-not='may overlap' --implicit-check-not='global memory'
// RUN: %llc < %t.bc | %expect may_overlap=some-nc
// ALWAYS: it is volatile or atomic

KERNEL may_overlap(int *out, const int *in) {
  // CHECK: remark: {{.*}}not-tagged.cu:[[@LINE+2]]:{{[0-9]+}}: load of `in` not tagged: may overlap the store through `out` at line [[@LINE+3]],
  // CHECK-SAME: and a guard would cost more than it gains; use guards=always, or __restrict__ on the kernel's parameters
  int v = in[TID];
  out[TID] = v;
}

// IR-LABEL: @restricted(
// IR: !invariant.load
KERNEL restricted(int *__restrict__ out, const int *in) { out[TID] = in[TID]; }

KERNEL written(int *__restrict__ out) {
  // CHECK: remark: {{.*}}not-tagged.cu:[[@LINE+1]]:{{[0-9]+}}: load of `out` not tagged: the kernel writes it too, in the store through `out` at line [[@LINE+1]]{{$}}
  out[TID] += 1;
}

KERNEL fenced(int *__restrict__ out, const int *in) {
  __nvvm_membar_sys();
  // CHECK: remark: {{.*}}not-tagged.cu:[[@LINE+2]]:{{[0-9]+}}: load of `in` not tagged: the call of `llvm.nvvm.membar.sys` at line [[@LINE-1]]
  // CHECK-SAME: may reveal writes by other blocks, other grids or the host; use __ldg if the data cannot change
  out[TID] = in[TID];
}

KERNEL polls(int *__restrict__ out, volatile int *in) {
  // CHECK: remark: {{.*}}not-tagged.cu:[[@LINE+1]]:{{[0-9]+}}: load of `in` not tagged: it is volatile or atomic{{$}}
  out[TID] = in[TID];
}

// IR-LABEL: @loaded(
// IR: = load ptr, {{.*}} !invariant.load
KERNEL loaded(int *__restrict__ out, int **rows) {
  // CHECK: remark: {{.*}}not-tagged.cu:[[@LINE+2]]:{{[0-9]+}}: load {{.*}} not tagged: it may not be in global memory,
  // CHECK-SAME: and a guard would cost more than it gains; use guards=always{{$}}
  out[TID] = rows[0][TID];
}
