// Quotients and remainders of a counter are streams if their divisor divides its step, and nothing is negative.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

// launch: args=A,B,{0,1,2,3,7,-1,-2,-40},60
// expect: fast merge
KERNEL quotient(u32 *in, u32 *out, int first, int n) {
  u32 sum = 0;
  for (int j = first; j < n; j += 3) ADD(in[j / 3]);
  *out = sum;
}

// launch: args=A,B,{0,1,7,-1,-30},80
// expect: fast merge
KERNEL remainder_(u32 *in, u32 *out, int first, int n) {
  u32 sum = 0;
  for (int j = first; j < n; j += 4) ADD(in[j % 4 * 64 + (j >> 2)]);
  *out = sum;
}

// launch: args=A,B,{0,1},60
// expect: no-merge
KERNEL step_is_no_multiple(u32 *in, u32 *out, int first, int n) {
  u32 sum = 0;
  for (int j = first; j < n; j += 4) ADD(in[j / 3]);
  *out = sum;
}
