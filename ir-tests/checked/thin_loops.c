// Block-stride loops that load an iteration early, up to the last element of a buffer and no further.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=never

#define STRIDE(i, n) long i = THREAD, step = (u32)__nvvm_read_ptx_sreg_ntid_x(); if (i < (n)) do
#define MIX(x) (x = (x ^ x >> 3) * 77 + 1)
#define WORK(x) (MIX(x), MIX(x), MIX(x), MIX(x), MIX(x), MIX(x))

// launch: block={1,3} args=A,B,{0,1,2,3,4,7}
// expect: lookahead
KERNEL gated(const u16 *restrict in, u16 *restrict out, long n) {
  STRIDE(i, n) {
    u32 gate = in[i], value = in[n + i];
    out[i] = WORK(gate) * value;
  } while ((i += step) < n);
}

// Each iteration loads what the last one stored.
// launch: block=2 args=A,A+4,7
// expect: no-lookahead
KERNEL chained(const u16 *in, u16 *out, long n) {
  STRIDE(i, n) {
    u32 value = in[i];
    out[i] = WORK(value);
  } while ((i += step) < n);
}
