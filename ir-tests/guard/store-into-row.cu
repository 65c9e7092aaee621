// Even guards=always buys no tag with a test that a long walk must fail, which would cost the loop its fast copy.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<guards=always>' %t.in.ll | %llc > %t.ptx
// RUN: %expect early=some-vector early=no-nc last=some-vector last=no-nc past=some-nc elsewhere=some-nc < %t.ptx
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=guards=always
// CHECK: the kernel writes it too

#define SUM(name, before, after) \
  KERNEL name(int *rows, long n, long pitch, long gap) { \
    int *row = rows + TID * pitch, sum = 0; \
    before; \
    for (long j = 0; j < n; j++) sum += row[j]; \
    after = sum; \
  }

SUM(early, row[5] = 1, row[-1])
SUM(last, , row[n - 1])
SUM(past, , row[n])
SUM(elsewhere, , row[gap])
