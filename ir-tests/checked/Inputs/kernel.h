// What the C kernels of this folder share.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef u16 packed16 __attribute__((aligned(1)));
typedef u32 packed32 __attribute__((aligned(1)));
typedef u64 packed64 __attribute__((aligned(4)));
typedef u32 *aligned32 __attribute__((align_value(16)));

#define KERNEL __attribute__((nvptx_kernel)) void
#define CALLEE static __attribute__((noinline))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define THREAD ((u32)__nvvm_read_ptx_sreg_tid_x())
#define EACH(i, n) for (long i = 0; i < (n); i++)
// Adds a value to `sum` so that the order matters.
#define ADD(value) (sum = sum * 3 + (value))
#define BYTE(pointer, offset) (((u8 *)(pointer))[offset])
#define FOUR(p) ((p)[0] + 3 * (p)[1] + 5 * (p)[2] + 7 * (p)[3])
