// Assembly may load from an address that the IR does not show as a pointer. The stores that it may
// read must stay, so their argument is not `noalias`.
//
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-infer-args' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %stock_opt -O3 -S %t.ll | FileCheck %s --check-prefix=LATER
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=always>,default<O3>' -S | FileCheck %s --check-prefix=LATER

__device__ int cells[32];

#define AROUND(name, ...)                                                                                             \
  KERNEL name(int *out, size_t address) {                                                                             \
    int v;                                                                                                            \
    out[THREAD] = 1;                                                                                                  \
    __VA_ARGS__;                                                                                                      \
    out[THREAD] = v + 1;                                                                                              \
  }

// CHECK-NOT: noalias
// LATER-LABEL: @by_integer(
// LATER: store i32 1,
// LATER: ld.global
AROUND(by_integer, asm volatile("ld.global.b32 %0, [%1];" : "=r"(v) : "l"(address + 4 * THREAD) : "memory"))

// LATER-LABEL: @by_name(
// LATER: store i32 1,
// LATER: ld.global
AROUND(by_name, asm volatile("ld.global.b32 %0, [cells];" : "=r"(v) : : "memory"))

// LATER-LABEL: @by_texture(
// LATER: store i32 1,
// LATER: tex.1d
AROUND(by_texture, asm volatile("tex.1d.v4.s32.s32 {%0, _, _, _}, [%1, {0}];" : "=r"(v) : "l"(address) : "memory"))

// CHECK: @computes(ptr noalias
// LATER-LABEL: @computes(
AROUND(computes, asm volatile("cvt.u32.u64 %0, %1;" : "=r"(v) : "l"(address) : "memory"))
