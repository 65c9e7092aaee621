// A claim that the kernel contradicts is removed with a remark, and an optnone kernel is skipped with one.
//
// RUN: %rolled_ir -gline-tables-only %s -o - \
// RUN:   | %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=removed --implicit-check-not=alone
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect reads=all-nc polls=no-nc skipped=no-nc

// IR: @reads({{.*}}noalias{{.*}} %in)
KERNEL reads(int *out, const int *__restrict__ in) { *out = *in; }

// IR: @polls(
// IR-NOT: noalias
// IR-SAME: %in)
// CHECK: repaired-and-skipped.cu:[[@LINE+1]]:{{[0-9]+}}: removed `noalias` from `in`: a volatile or atomic load expects its memory to change
KERNEL polls(int *out, const volatile int *__restrict__ in) { *out = *in; }

// CHECK: repaired-and-skipped.cu:[[@LINE+1]]:{{[0-9]+}}: left the function alone: it is marked optnone or naked
KERNEL __attribute__((optnone)) skipped(int *__restrict__ out, const int *in) { *out = *in; }
