// An aligned record is copied whole from a restrict input.
//
// REQUIRES: cuda
// RUN: %cuda -O3 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt %t.ll | %llc -o %t.ptx
// RUN: %expect all-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin

struct alignas(16) Record { short field[8]; };

__global__ void gather(const Record *__restrict__ in, Record *__restrict__ out) {
  out[threadIdx.x] = in[threadIdx.x ^ 1];
}
