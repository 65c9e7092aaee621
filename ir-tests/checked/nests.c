// Accumulators in registers through nests, with a load of each kind meeting them at each edge.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (

// launch: args=A,B,{0,1,3}
// launch: args=A+4,A+{0,4,8,36,40},3
// expect: fast
KERNEL window(u32 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) *out = *out * 3 + in[v * n + u];
}

// launch: args=A,B,2
// launch: args=A+4,A+{0,4,8,12,16,20},2
// expect: fast
KERNEL neighbours(u32 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) {
    u32 *p = in + v + u;
    if (u) *out = *out * 3 + p[0];
    if (v) *out = *out * 5 + p[1];
  }
}

// launch: args=A,B,2
// launch: args=A+{0,1,4,7,8},A+4,2
// expect: fast
KERNEL bytes_into_word(u8 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) *out = *out * 3 + in[v * n + u];
}

// launch: args=A,B,2
// launch: args=A+{0,4,8,12},A+{12,16,20,24},2
// expect: fast
KERNEL pairs_into_word(u64 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) *out = *out * 3 + ((packed64 *)in)[v * n + u] % 251;
}

// The cell lies outside what is touched, so it must not even be read.
// launch: args=A,A+4096,3,9
// launch: args=A,B,3,1
// expect: fast
KERNEL never_taken(u32 *in, u32 *out, long n, long which) {
  u32 sum = 0;
  EACH(v, n) EACH(u, n) {
    ADD(in[u]);
    if (u == which) *out += sum;
  }
}

// launch: args=A,B,C,3
// launch: args=A,B,B,3
// launch: args=A,B,A+4,3
// expect: fast
KERNEL two_outputs(u32 *in, u32 *first, u32 *second, long n) {
  EACH(v, n) EACH(u, n) {
    *first = *first * 3 + in[u];
    *second = *second * 5 + in[v];
  }
}

// With its stale value, the second load of in[0] would pass the test and read far away.
// launch: args=A,A,2 set=A:4:1
// launch: args=A,B,2 set=A:4:1
// expect: fast
KERNEL branch_on_stale(u32 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) if (in[u * v] == 1) *out = in[1 + (out == in) * u * 4096] * 2;
}

// Only the loads of the cell go.
// launch: args=A,A,2 set=A:4:4096
// expect: fast
KERNEL address_from_stale(u32 *in, u32 *out, long n) {
  EACH(v, n) EACH(u, n) {
    if (n > 1) *out &= 1;
    *out = in[in[u * v] & 4097] & 1;
  }
}

// launch: args=A,B,C,3
// launch: args=A,B,B,3
// expect: no-fast
KERNEL moving_store(u32 *in, u32 *out, u32 *log, long n) {
  EACH(v, n) EACH(u, n) {
    *out = *out * 3 + in[u];
    log[v * u] = u;
  }
}
