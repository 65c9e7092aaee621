// A hinted load is inline assembly, which says `.nc` only if the load could have been tagged.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %expect distinct=all-nc overwritten=no-nc < %t.ptx

// CHECK-LABEL: {{[@ ]}}distinct(
// CHECK: ld.global.nc.L2::256B.v4.b32
KERNEL distinct(float *__restrict__ out, float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: {{[@ ]}}overwritten(
// CHECK: ld.global.L2::256B.v4.b32
KERNEL overwritten(float *__restrict__ out, float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  in[TID * n] = sum;
}
