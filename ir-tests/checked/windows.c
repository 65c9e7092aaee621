// Shifted windows stay within the row, and leave the other streams aligned.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 8

// launch: args=A+{2,4,6,8,10,12,14},B,{10,11,12,13,14,21},0
// expect: fast merge
KERNEL windows(u16 *in, u32 *out, long n, long pitch) {
  u16 *row = in + THREAD * pitch;
  u32 sum = 0;
  EACH(i, n)
    ADD(FOUR(row + 5 * i) + row[5 * i + 4]);
  *out = sum;
}

// launch: args=A+{4,8,12},B,{9,10,11,12,13,14},0
// expect: fast merge
KERNEL windows_of_a_stencil(u32 *in, u32 *out, long n, long pitch) {
  u32 *row = in + THREAD * pitch, sum = 0;
  EACH(i, n)
    ADD(FOUR(row + 4 * i) + row[4 * i + 4]);
  *out = sum;
}

// launch: args=A+4,B,C,40,0
// expect: fast merge
KERNEL windows_beside_aligned_words(u32 *in, aligned32 flags, u32 *out, long n, long pitch) {
  u32 *row = in + THREAD * pitch, sum = 0;
  EACH(i, n)
    ADD(FOUR(row + 4 * i) + flags[i + 1]);
  *out = sum;
}

// launch: args=A+1,B,40,0
// expect: fast no-merge
KERNEL no_windows_for_packed_records(u8 *in, u32 *out, long n, long pitch) {
  u8 *row = in + THREAD * pitch;
  u32 sum = 0;
  EACH(i, n)
    ADD(*(packed32 *)(row + 9 * i) + *(packed32 *)(row + 9 * i + 4) + row[9 * i + 8]);
  *out = sum;
}

// A batch is no whole number of vectors, so its window reaches further.
// launch: args=A+{2,4,6,8,10,12,14},B,{10,11,12,13,14,15,16},0
// expect: fast merge
KERNEL windows_with_a_tap(u16 *in, u32 *out, long n, long pitch) {
  u16 *row = in + THREAD * pitch;
  u32 sum = 0;
  EACH(i, n)
    ADD(FOUR(row + 4 * i) + row[4 * i + 4]);
  *out = sum;
}
