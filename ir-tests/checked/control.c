// Batches through exits on loaded data, cold paths and conditional gathers, with each event at each place in a batch.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=always
// depth: 4

// launch: args=A,B,C,12,{9,12,20}
// launch: args=A,B,C,12,{0,1,3,4,5}
// expect: fast merge
KERNEL bounded(u32 *in, u32 *weights, u32 *out, long n, long limit) {
  u32 sum = 0;
  EACH(i, n) if (i < limit) ADD(in[i] + weights[i]);
  *out = sum;
}

// launch: args=A,B,C,12 set=A+{0,4,12,16,20,44,48}:4:0
// expect: gate no-read-ahead
KERNEL until_zero(u32 *in, u32 *weights, u32 *out, long n) {
  for (long i = 0; i < n && in[i]; i++) out[i] = weights[i];
}

// launch: args=A,B,C,12 fill=A:index32:8 set=A+{0,12,16,28,48}:4:8
// expect: gate
KERNEL asserted(u32 *in, u32 *table, u32 *out, long n) {
  EACH(i, n) {
    u32 index = in[i];
    if (index >= 8) __builtin_trap();
    out[i] = table[index];
  }
}

// The count lands on an element that the batch has loaded already.
// launch: args=A,{B,A+8,A+12,A+16},C,12 set=A+4:4:42
// expect: reload
KERNEL reports(u32 *in, u32 *count, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) {
    u32 value = in[i];
    if (value == 42) out[1 + (__atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST) & 3)] = i;
    ADD(value);
  }
  *out = sum;
}

// launch: args=A,{B,A,A+4,A+12,A+44,A+48},12 seed={0,2,4}
// expect: fast
KERNEL compacts(u32 *in, u32 *out, long n) {
  EACH(i, n) {
    u32 value = in[i];
    if (value & 3) *out++ = value + 1;
  }
}

// Where the test fails, the index is wild and the divisor is zero.
// launch: args=A,B,C,12 fill=A:index32:3 seed={0,2,4}
// launch: args=A,B,B+{0,8,48},12 fill=A:index32:3
// expect: early
KERNEL guarded(u32 *in, u32 *table, u32 *out, long n) {
  EACH(i, n) {
    u32 divisor = in[i], value = 0;
    if (divisor) value = table[12 / divisor];
    out[i] = value;
  }
}

// A load of constant memory under a branch, in an address that a batch checks.
static __attribute__((address_space(4), used)) u32 bias[2] = {1, 2};
// launch: args=A,B,{C,A},12 fill=B:index32:12 fill=A:index32:12
// expect: fast
KERNEL scatters(u32 *in, u32 *index, u32 *out, long n) {
  EACH(i, n) {
    u32 value = in[i], at = index[i];
    if (value & 1) out[at + bias[1]] = value;
  }
}
