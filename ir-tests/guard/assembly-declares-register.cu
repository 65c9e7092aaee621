// Assembly that declares a name outside braces cannot be copied: ptxas refuses the second declaration.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=always>' -S | %llc -o %t.ptx
// RUN: grep -F '.reg .b32 bare' %t.ptx | count 1
// RUN: %expect in_braces=some-vector < %t.ptx
// RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

#define CUBES(name, text)                                                                                             \
  KERNEL name(int *o, const int *x, int n) {                                                                          \
    for (int j = 0; j < n; j++) asm(text : "=r"(o[THREAD * n + j]) : "r"(x[THREAD * n + j]));                         \
  }

CUBES(declares, ".reg .b32 bare; mul.lo.s32 bare, %1, %1; mul.lo.s32 %0, bare, %1;")
CUBES(in_braces, "{ .reg .b32 own; mul.lo.s32 own, %1, %1; mul.lo.s32 %0, own, %1; }")
