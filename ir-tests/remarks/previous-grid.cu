// A wait for the previous grid takes back `noalias`, and is named as the reason for the missing tag.
//
// RUN: %rolled_ir -gline-tables-only %s -o - \
// RUN:   | %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='previous grid'
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect starts_at_once=all-nc waits=no-nc

// IR-LABEL: @starts_at_once(
// IR: !invariant.load
KERNEL starts_at_once(int *out, const int *__restrict__ in) { *out = *in; }

// IR-LABEL: @waits(
// CHECK: previous-grid.cu:[[@LINE+1]]:{{[0-9]+}}: removed `noalias` from `in`: the previous grid may write it until griddepcontrol.wait
KERNEL waits(int *out, const int *__restrict__ in) {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  // CHECK: previous-grid.cu:[[@LINE+1]]:{{[0-9]+}}: load of `in` not tagged: inline assembly at line [[@LINE-1]] may reveal writes by the previous grid
  *out = *in;
}
