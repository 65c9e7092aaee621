// Copies and fills at every pair of alignments, with lengths around each step of their loops.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (

// launch: args=A+{0,1,4,8,15},B+{0,1,7,12},{0,31,32,33,46,47,48,63,64,65,79,80,81,200}
// expect: fast
KERNEL copy(u8 *in, u8 *out, long n) { __builtin_memcpy(out, in, n); }

// launch: args=A+{0,3},B+{0,5}
// expect: fast
KERNEL fixed(u8 *in, u8 *out) { __builtin_memcpy(out, in, 321); }

// launch: args=A+{0,1,15},{31,32,47,48,100},7
// expect: fast
KERNEL fill(u8 *out, long n, int value) { __builtin_memset(out, value, n); }

// launch: args=A,A+{100,101},100
// launch: args=A+{1,5,16,99,100},A,100
// expect: fast
KERNEL move(u8 *in, u8 *out, long n) { __builtin_memmove(out, in, n); }

// launch: args=A,A+{1,16,99},100
// expect: no-fast
KERNEL move_into_source(u8 *in, u8 *out, long n) { __builtin_memmove(out, in, n); }
