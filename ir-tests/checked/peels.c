// Each thread peels iterations until its own row is aligned.
// RUN: %S/Inputs/to_case.sh %s -march=sm_90 -Xclang -target-feature -Xclang +ptx80 > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4
// plan: lanes = 2

#define ROW(p) (p + THREAD * pitch)

// Rows that end within the peel, and rows that leave lanes at different iterations of a group.
// launch: block={3,32} args=A+{0,4,12},{41,42,44},{1,2,8,9,40}
// expect: peel merge cooperate
KERNEL in_place(u32 *data, long pitch, long n) {
  u32 sum = 0, *row = ROW(data);
  EACH(i, n) row[i] = ADD(row[i]);
}

// launch: block={3,32} args=A+{0,4},B+{0,4,8},41,{9,40}
// expect: peel pool
KERNEL aligned_alike(u32 *in, u32 *out, long pitch, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[i] * 3;
}

// Rows that are the same, that overlap by whole vectors or by less, and that touch.
// launch: block=1 args=A+{4,20},A+{4,8,20,36,164,180},41,40
// launch: block=32 args=A+4,A+4,41,40
// expect: peel
KERNEL overlapping(u32 *in, u32 *out, long pitch, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[i] * 3;
}

// launch: block=5 args=A+{4,8,12},B,41,40
// expect: no-peel
KERNEL never_alike(u32 *in, u32 *out, long pitch, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[i] * 3;
}

// The words walk four times as far as the bytes.
// launch: block=7 args=A+{0,1,4},B+{0,4},41,{14,40}
// expect: peel merge
KERNEL widening(u8 *in, u32 *out, long pitch, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[i];
}

// launch: block=5 args=A+{0,4,8,12},B+{0,4,8,12},{40,41},{37,40}
// expect: peel
KERNEL opposed(u32 *in, u32 *out, long pitch, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[n - 1 - i];
}

// Twelve bytes are no multiple of eight, so no test can say where the triples are aligned.
// launch: block=5 args=A+{0,4},B+{0,8},41,40
// expect: peel
KERNEL triples(u32 *in, u64 *out, long pitch, long n) {
  EACH(i, n) {
    u32 *triple = in + 3 * (THREAD * pitch + i);
    ROW(out)[i] = triple[0] + triple[1] * 3 + triple[2] * 5;
  }
}

#define PAIRS                                                                                                          \
  u32 *row = ROW(data);                                                                                                \
  EACH(i, n) row[2 * i] += 1, row[2 * i + 1] *= 3;

// launch: block=3 args=A+8,{42,44},20
// expect: peel merge
KERNEL pairs(u32 *data, long pitch, long n) { PAIRS }

// No number of pairs aligns a row that begins inside one.
// launch: block=3 args=A+4,44,20
// expect: no-peel
KERNEL split_pairs(u32 *data, long pitch, long n) { PAIRS }

// A pool loads the weights once for all its lanes, which must be at the same iteration.
// launch: block=32 args=A+{0,4},B,{41,44},40
// expect: pool no-peel
KERNEL shared_row(u32 *data, u32 *weights, long pitch, long n) {
  EACH(i, n) ROW(data)[i] *= weights[i];
}
