// A load may span an unused field between used ones. It never reaches past the last used field.
//
// RUN: %rolled_ir -fno-slp-vectorize %s -o - | %opt -passes='ptx-load-opt<assume-align=16>' -S -o %t.ll
// RUN: FileCheck %s --implicit-check-not='= load <' < %t.ll
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

struct Record { float x, y, z, w; };

// CHECK-LABEL: @inside(
// CHECK: = load <4 x {{.*}} align 16
// PTX-LABEL: .entry inside(
// PTX: ld.global.{{v4.[bfu]32|v2.[bu]64}}
// PTX-NOT: ld.global
KERNEL inside(float *out, const Record *in) { out[TID] = in[TID].x + in[TID].y + in[TID].w; }

// CHECK-LABEL: @at_end(
// CHECK: = load <2 x {{.*}} align 8
// CHECK: = load float
// PTX-LABEL: .entry at_end(
KERNEL at_end(float *out, const Record *in) { out[TID] = in[TID].x + in[TID].y + in[TID].z; }
