// Stored values reach the loads that follow, unless something on the way may change them.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// RUN: %opt -passes='function(sroa,simplifycfg),ptx-load-opt' -pass-remarks=ptx-load-opt \
// RUN:   -pass-remarks-output=%t.yaml -disable-output %t.ll
// RUN: grep -A1 -E '^Name: +Promoted' %t.yaml | grep Function | FileCheck %s --check-prefix=DONE --implicit-check-not=Function
// CHECK: {{^}}  skipped: 0 (

// DONE: Function: peaks
// launch: args=A,B,{0,1,40}
// launch: args=A,A+{0,4},40
// expect: no-tag
KERNEL peaks(u32 *in, u32 *out, long n) {
  long top = 0;
  out[0] = 0;
  EACH(i, n) {
    u32 value = in[i];
    if ((value ^ out[top]) & 16) out[++top] = value;
  }
}

// DONE: Function: both_arms
// launch: args=A,B,{1,40}
// expect: tag
KERNEL both_arms(u32 *restrict in, u32 *restrict out, long n) {
  long top = 0;
  for (long i = 0;; i++) {
    u32 last = out[top], value = in[i];
    if ((value ^ last) & 16) out[++top] = value;
    else out[top] = last + value;
    if (i == n) break;
  }
}

// launch: args=A,B,C,40
// launch: args=A,B,B+{0,4,8},40
// expect: no-tag
KERNEL other_store(u32 *in, u32 *out, u32 *other, long n) {
  long top = 0;
  out[0] = 0;
  EACH(i, n) {
    u32 value = in[i];
    if ((value ^ out[top]) & 16) out[++top] = value;
    other[value & 3] = i;
  }
}

// launch: args=A,B,40
// expect: tag
KERNEL part_of_it(u32 *restrict in, u32 *restrict out, long n) {
  long top = 0;
  out[0] = 0;
  EACH(i, n) {
    u32 value = in[i];
    if ((value ^ out[top]) & 16) out[++top] = value;
    BYTE(out + top, 3) = i;
  }
}

// launch: args=A,B,40
// expect: tag
KERNEL pops(u32 *restrict in, u32 *restrict out, long n) {
  long top = 40;
  out[40] = 0;
  EACH(i, n) {
    u32 value = in[i];
    if ((value ^ out[top]) & 16) out[++top] = value;
    else top--;
  }
}
