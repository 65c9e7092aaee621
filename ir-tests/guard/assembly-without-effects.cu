// Assembly that only computes does not keep a loop from its fast copy, even if it is volatile. A memory
// clobber does, and so does a carry that passes from one statement to the next.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S | %llc -o %t.ptx
// RUN: %expect dot=some-vector video=some-vector own_carry=some-vector lane=some-vector < %t.ptx
// RUN: %expect clobber=no-vector shared_carry=no-vector clock=no-vector < %t.ptx
// RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

#define SUMS(name, ...)                                                                                               \
  KERNEL name(int *o, const int *x, int n) {                                                                          \
    int sum = 0;                                                                                                      \
    for (int j = 0; j < n; j++) {                                                                                     \
      int v = x[THREAD * n + j];                                                                                      \
      __VA_ARGS__;                                                                                                    \
    }                                                                                                                 \
    o[THREAD] = sum;                                                                                                  \
  }

SUMS(dot, asm volatile("dp4a.s32.s32 %0, %1, %1, %0;" : "+r"(sum) : "r"(v)))
SUMS(video, asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(v), "r"(n)))
SUMS(own_carry, asm("add.cc.u32 %0, %0, %1; addc.u32 %0, %0, 0;" : "+r"(sum) : "r"(v)))
SUMS(lane, int id; asm volatile("mov.u32 %0, %%laneid;" : "=r"(id)); sum += v ^ id)

SUMS(clobber, asm volatile("dp4a.s32.s32 %0, %1, %1, %0;" : "+r"(sum) : "r"(v) : "memory"))
SUMS(shared_carry, asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(sum) : "r"(v));
     asm volatile("addc.u32 %0, %0, 0;" : "+r"(sum)))
SUMS(clock, int now; asm volatile("mov.u32 %0, %%clock;" : "=r"(now)); sum += v ^ now)
