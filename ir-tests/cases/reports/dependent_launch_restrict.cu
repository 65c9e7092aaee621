// A restrict input is read after waiting for the grid that produces it.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt %t.ll | %llc -o %t.ptx
// RUN: %expect no-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin
// RUN: %opt -passes=ptx-load-opt -pass-remarks='ptx-.*' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
//
// REMARK: remark: {{.*}}{{griddepcontrol|assembly}}

__global__ void consume(const float *__restrict__ in, float *__restrict__ out, const int *__restrict__ order) {
  int slot = order[threadIdx.x];
  out[slot] = 0.0f;
  asm volatile("griddepcontrol.wait;" ::: "memory");
  out[threadIdx.x + 1024] = in[threadIdx.x] + slot;
}
