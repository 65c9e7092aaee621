// Remarks reach a YAML record with their kind, stable name, place and function, and are silent unless asked for.
//
// RUN: %rolled_ir -gline-tables-only %s -o - | %opt -passes=ptx-load-opt -pass-remarks-output=%t.yaml -S -o %t.ll 2>&1 | count 0
// RUN: FileCheck %s < %t.yaml
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect distinct=all-nc may_overlap=no-nc

// CHECK:      --- !Analysis
// CHECK-NEXT: Pass: ptx-load-opt
// CHECK-NEXT: Name: Pointer

// CHECK:      --- !Passed
// CHECK-NEXT: Pass: ptx-load-opt
// CHECK-NEXT: Name: Tagged
// CHECK:      Line: [[@LINE+4]],
// CHECK:      Function: distinct
// IR-LABEL: @distinct(
// IR: !invariant.load
KERNEL distinct(int *__restrict__ out, const int *in) { *out = *in; }

// CHECK:      --- !Missed
// CHECK-NEXT: Pass: ptx-load-opt
// CHECK-NEXT: Name: NotTagged
// CHECK:      Line: [[@LINE+4]],
// CHECK:      Function: may_overlap
// CHECK:      use guards=always, or __restrict__
// IR-LABEL: @may_overlap(
KERNEL may_overlap(int *out, const int *in) { *out = *in; }
