// A launch that is too small to hide any latency prefetches far ahead, but only what it is sure to load.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 8'
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: %llc < %t.ll | FileCheck %s --check-prefixes=PTX,SMALL
//
// A plan can have every launch prefetch, or none.
// RUN: %plan 'depth = 8' 'prefetch = true'
// RUN: %planned > %t.remarks
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX --implicit-check-not=nctaid.x
// RUN: %plan 'depth = 8' 'prefetch = false'
// RUN: %planned > %t.remarks
// RUN: grep ptx.batch %t.ll && not grep prefetch.global %t.ll
// RUN: %opt -passes='ptx-load-opt<hints=off>' -S %t.in.ll -o %t.ll
// RUN: grep ptx.batch %t.ll && not grep prefetch.global %t.ll

// CHECK: [[@LINE+7]]:{{.*}} small launches prefetch `in`
// PTX-LABEL: .entry column(
// SMALL: %nctaid.y
// SMALL: %nctaid.x
// PTX: prefetch.global.L2
KERNEL column(int *out, const int *in, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++) sum = sum * 7 + in[TID + j * size_t(n)];
  out[TID] = sum;
}

// Each lane would prefetch a line of its own, and with a step of one the same line again and again.
// CHECK: [[@LINE+4]]:{{.*}} made a fast copy of this loop
// CHECK-NOT: launches prefetch
KERNEL view(int *out, const int *in, int n, long pitch, long step) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++) sum = sum * 7 + in[TID * pitch + j * step];
  out[TID] = sum;
}

// CHECK: [[@LINE+6]]:{{.*}} made a fast copy of this loop
// CHECK-NOT: launches prefetch
// PTX-LABEL: .entry column_until(
// PTX-NOT: prefetch.global
KERNEL column_until(int *out, const int *in, const int *keys, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n && keys[j]; j++) sum = sum * 7 + in[TID + j * size_t(n)];
  out[TID] = sum;
}
