// An access passes one through another pointer only if a guard has shown the two to be apart.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

// launch: args=A,A+4
// launch: args=A,B
// expect: fast
KERNEL loads_pass_stores(u32 *in, u32 *out) {
  out[0] = in[0];
  out[10] = in[1];
  out[20] = in[2];
  out[30] = in[3];
}

// launch: args=A,A,B
// launch: args=A,C,B
// expect: fast
KERNEL stores_pass_a_conditional_load(u32 *in, u32 *out, u32 *last) {
  u32 sum = 0;
  EACH(i, 16) {
    if (i > 0)
      ADD(in[i - 1]);
    out[i] = i;
  }
  *last = sum;
}

// launch: args=A,A
// launch: args=A,B
// expect: fast
KERNEL stores_pass_a_store(u32 *out, u32 *other) {
  out[0] = 7;
  *other = 9;
  out[1] = out[2] = out[3] = 8;
}

// launch: args=A,A-8,16,-1
// launch: args=A,B+12,16,1
// expect: fast
KERNEL negative_stride(u32 *in, u32 *out, long n, int stride) {
  EACH(i, n)
    out[-i] = in[i * stride] + 1;
}
