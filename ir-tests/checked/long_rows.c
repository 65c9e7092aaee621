// Batches of four halves would leave a row misaligned for the vectors of a group, so the group goes first.
// RUN: %S/Inputs/to_case.sh %s -march=sm_90 -Xclang -target-feature -Xclang +ptx80 > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=always
// depth: 4

// launch: block=32 args=A,B,C,100
// expect: cooperate
KERNEL weighted(u16 *in, u32 *weights, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) ADD(in[THREAD * 256 + i] ^ weights[i]), ADD(sum >> 3), ADD(sum >> 5), ADD(sum >> 7), ADD(sum >> 9),
      ADD(sum >> 11), ADD(sum >> 13), ADD(sum >> 15);
  out[THREAD] = sum;
}
