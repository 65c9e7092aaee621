// hints=off drops the cache hint and the prefetch of a misaligned row, and keeps the vectors.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<hints=auto>' -S %t.in.ll -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | FileCheck %s
//
// RUN: %opt -passes='ptx-load-opt<hints=off>' -S %t.in.ll -o %t.ll
// RUN: FileCheck %s --check-prefix=OFF --implicit-check-not='asm {{.*}}{{ld\.|prefetch}}' < %t.ll
// RUN: %llc < %t.ll -o %t.ptx
// RUN: %expect some-vector < %t.ptx
// RUN: not grep -E 'L2::|prefetch' %t.ptx

// CHECK-DAG: .L2::256B.v4.b32
// CHECK-DAG: prefetch.global.L2
// OFF: = load <4 x
KERNEL row_sum(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
