// Indices that wrap, and loops that end otherwise than their bounds suggest.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

// launch: args=A,B,16,4294967280
// launch: args=A,B,16,4294967281
// launch: args=A,B,16,2147483664
// expect: fast
KERNEL wraps_upward(u32 *in, u32 *out, long n, u32 start) {
  EACH(i, n)
    out[i] = in[start++];
}

// launch: args=A,B,16,15
// launch: args=A,B,16,14
// expect: fast
KERNEL wraps_downward(u32 *in, u32 *out, long n, u32 start) {
  EACH(i, n)
    out[i] = in[start--];
}

// launch: args=A,B,16,4294967278
// launch: args=A,B,16,4294967279
// launch: args=A,B,16,1
// launch: args=A,B,16,2
// expect: fast
KERNEL neighbours_wrap(u32 *in, u32 *out, long n, u32 start) {
  EACH(i, n) {
    out[i] = in[start] - in[start + 2] - in[start - 2];
    start++;
  }
}

// launch: args=A,B,16,268435456
// launch: args=A,B,16,3
// expect: fast
KERNEL next_lane_wraps(u8 *in, u32 *out, u32 n, u32 stride) {
  for (u32 i = 0; i < n; i++)
    out[i] = in[i * stride] - in[(i + 1) * stride];
}

// launch: args=A,B,16,100,3
// expect: fast
KERNEL subtracts_its_step(u32 *in, u32 *out, long n, long start, int step) {
  EACH(i, n)
    out[i] = in[start -= step];
}

// launch: args=A,B,16,4294967290
// launch: args=A,B,16,0
// expect: fast
KERNEL truncated(u32 *in, u32 *out, long n, long start) {
  EACH(i, n)
    out[i] = in[(u32)(start + i)];
}

// launch: args=A,B,16,4294967290
// launch: args=A,B,16,0
// expect: fast
KERNEL masked(u32 *in, u32 *out, long n, long start) {
  EACH(i, n)
    out[i] = in[(start + i) & 0xffffffff];
}

// launch: args=A,B,16,2147483642
// launch: args=A,B,16,0
// expect: fast
KERNEL shifted(u32 *in, u32 *out, long n, u64 start) {
  EACH(i, n)
    out[i] = in[(long)((start + i) << 32) >> 32];
}

// launch: args=A,B,16,-1
// launch: args=A,B,16,0
// expect: fast
KERNEL extended_twice(u32 *in, u32 *out, long n, short start) {
  EACH(i, n)
    out[i] = in[(u32)start + i];
}

// launch: args=A,B,16,-3
// launch: args=A,B,16,0
// expect: fast
KERNEL from_the_end(u32 *in, u32 *out, long n, long start) {
  EACH(i, n) {
    long index = start + i, wrapped = index + n;
    out[i] = in[index < 0 ? wrapped : index];
  }
}

// launch: args=A,B,16,-3
// launch: args=A,B,16,0
// expect: fast
KERNEL from_the_end_by_mask(u32 *in, u32 *out, long n, long start) {
  EACH(i, n)
    out[i] = in[start + i + (n & (start + i) >> 63)];
}

// launch: args=A,B,16,1
// launch: args=A,B,16,2
// launch: args=A,B,16,0
// expect: fast
KERNEL guessed_stride(u32 *in, u32 *out, long n, long stride) {
  EACH(i, n)
    out[i] = in[i * stride];
}

// launch: args=A,B,1073741827
// launch: args=A,B,4
// expect: fast
KERNEL bound_wraps(u32 *in, u32 *out, u32 n) {
  for (u32 i = 0; i != 4 * n; i++)
    *out++ = *in++;
}

// launch: args=A,B,-8,8
// launch: args=A,B,8,24
// expect: fast
KERNEL starts_above_its_bound(u32 *in, u32 *out, u32 first, u32 end) {
  for (u32 i = first; i < end; i++)
    *out++ = *in++;
}

// launch: args=A,B,-8,8
// launch: args=A,B,8,24
// expect: fast
KERNEL starts_above_its_long_bound(u32 *in, u32 *out, u64 first, u64 end) {
  for (u64 i = first; i < end; i++)
    *out++ = *in++;
}

// launch: args=A,B,2147483660
// expect: fast
KERNEL bound_with_its_top_bit_set(u32 *in, u32 *out, u32 first) {
  for (u32 i = first; i > 0x80000000; i--)
    *out++ = *in++;
}

// launch: args=A,B,16,-1
// launch: args=A,B,16,0
// expect: fast
KERNEL leaves_at_once(u32 *in, u32 *out, long n, long first) {
  for (long i = 0; i < n && first + i >= 0; i++)
    out[i] = in[i];
}

// launch: args=A,B,11,19,1
// launch: args=A,B,19,11,1
// launch: args=A,B,19,11,0
// expect: fast
KERNEL two_bounds(u32 *in, u32 *out, long n, long m, int step) {
  for (long i = 0, j = 0; i < n && j < m; i++, j += step)
    out[i] = in[i];
}

// launch: args=A,B,16,0
// launch: args=A,B,16,1
// expect: fast
KERNEL leaves_on_a_flag(u32 *in, u32 *out, long n, int leaves) {
  EACH(i, n) {
    out[i] = in[i];
    if (leaves)
      break;
  }
}

// The test for a long loop looks at 32 bits of the count alone, and lets these through.
// launch: args=A,B,C,2000000000,-2000000000
// launch: args=A,B,C,0,32
// expect: fast
KERNEL no_iterations(u32 *in, u32 *scale, u32 *out, int first, int end) {
  u32 sum = 0;
  for (int i = first; i < end; i += 2)
    ADD(*in++ * *scale);
  *out = sum;
}

// launch: args=A,B,16
// expect: fast
KERNEL flipped_bits(u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[i ^ 1] - in[4 * i ^ 3] - in[2 * i ^ 3] - in[2 * i ^ -2];
}

// launch: args=A,B,16,{-1,0,7}
// expect: fast
KERNEL lags_from_another_start(u32 *in, u32 *out, long n, long previous) {
  EACH(i, n) {
    out[i] = in[previous];
    previous = i;
  }
}

// The index is poison, but no store uses it.
// launch: args=A,B,16,40
// expect: fast
KERNEL unused_poison(u32 *in, u32 *out, long n, int shift) {
  int index = 1 << shift;
  EACH(i, n)
    if (in[i] == 1000)
      out[index] = i;
}
