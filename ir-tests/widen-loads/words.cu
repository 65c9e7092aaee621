// A word that is loaded by bytes, by parts or in assembly becomes one load, where that is the same.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | %expect in_assembly=some-vector in_volatile_assembly=no-vector

typedef unsigned char u8;
#define WORD(p, a, b, c, d) (p[a] | p[b] << 8 | p[c] << 16 | (unsigned)p[d] << 24)

// CHECK-LABEL: @little(
// CHECK: = load i32, {{.*}} align 1, !invariant.load
// CHECK-NOT: load i8
KERNEL little(unsigned *__restrict__ out, u8 *in) { out[TID] = WORD((in + 7l * TID), 0, 1, 2, 3); }

// CHECK-LABEL: @big(
// CHECK: = load i32
// CHECK: @llvm.bswap.i32
KERNEL big(unsigned *__restrict__ out, u8 *in) { out[TID] = WORD((in + 7l * TID), 3, 2, 1, 0); }

// CHECK-LABEL: @with_a_gap(
// CHECK-NOT: load i32
KERNEL with_a_gap(unsigned *__restrict__ out, u8 *in) { out[TID] = WORD((in + 7l * TID), 0, 1, 2, 4); }

// CHECK-LABEL: @written_between(
// CHECK-NOT: load i16
KERNEL written_between(unsigned *__restrict__ out, u8 *in, u8 *other, unsigned *__restrict__ tagged) {
  u8 *p = in + 7l * TID;
  unsigned low = p[0];
  *other = 1;
  out[TID] = (low | p[1] << 8) * *tagged;
}

#define BLOCK (in + 34l * TID)

// CHECK-LABEL: @beside_a_short(
// CHECK: = load i32, {{.*}} align 2
KERNEL beside_a_short(int *out, u8 *in) {
  int word;
  __builtin_memcpy(&word, BLOCK + 6, 4);
  out[TID] = word * *(short *)BLOCK;
}

// CHECK-LABEL: @at_an_odd_offset(
// CHECK: = load i32, {{.*}} align 1
KERNEL at_an_odd_offset(int *out, u8 *in) {
  int word;
  __builtin_memcpy(&word, BLOCK + 5, 4);
  out[TID] = word * *(short *)BLOCK;
}

// CHECK-LABEL: @short_may_not_be_read(
// CHECK: = load i32, {{.*}} align 1
KERNEL short_may_not_be_read(int *out, u8 *in) {
  int word;
  __builtin_memcpy(&word, BLOCK + 6, 4);
  if (word > 0) out[TID] = *(short *)BLOCK;
}

// CHECK-LABEL: @tested(
// CHECK-DAG: = load i64, {{.*}} align 8
// CHECK-DAG: = load i64, {{.*}} align 1
KERNEL tested(long *out, u8 *in) {
  long word;
  __builtin_memcpy(&word, in + 8l * TID, 8);
  out[TID] = 3 * word;
}

#define ROW_SUM(name, keyword)                                                                                        \
  KERNEL name(int *out, short *in, int n) {                                                                           \
    int sum = 0;                                                                                                      \
    for (int j = 0; j < n; j++) {                                                                                     \
      short v;                                                                                                        \
      asm keyword("ld.global.nc.b16 %0, [%1];" : "=h"(v) : "l"(in + TID * n + j));                                    \
      sum += v;                                                                                                       \
    }                                                                                                                 \
    out[TID] = sum + in[0];                                                                                           \
  }

// CHECK-LABEL: @in_assembly(
ROW_SUM(in_assembly, )
ROW_SUM(in_volatile_assembly, volatile)
