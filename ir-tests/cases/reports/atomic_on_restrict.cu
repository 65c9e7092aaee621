// An atomic load goes through a const restrict parameter.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt %t.ll | %llc -o %t.ptx
// RUN: %expect no-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin
// RUN: %opt -passes=ptx-load-opt -pass-remarks='ptx-.*' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
//
// REMARK: remark: {{.*}}atomic

__global__ void peek(const int *__restrict__ flag, int *out) {
  *out = __atomic_load_n(flag, __ATOMIC_RELAXED);
}
