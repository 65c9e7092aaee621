// A guard may tag a loop's loads only if no store touches them, wherever in the kernel it is.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=always
// depth: 4

#define READ(value)                                                                                \
  u32 sum = 0;                                                                                     \
  EACH(i, n)                                                                                       \
  ADD(value)

SHARED u32 tile[32];

// Each kernel's store reaches just one end of what it reads.
// launch: args=A,A,16
// launch: args=A,A+63,16
// launch: args=A,A+64,16
// expect: fast tag
KERNEL upward(u32 *in, u8 *out, long n) {
  READ(in[i]);
  *out = sum;
}

// launch: args=A,A+3,16
// launch: args=A,A-60,16
// launch: args=A+12,A+16,16
// expect: fast tag
KERNEL downward(u32 *in, u8 *out, long n) {
  READ(in[-i]);
  *out = sum;
}

// launch: args=A,A-4,16
// launch: args=A,A-8,16
// expect: fast tag
KERNEL wide_store(u8 *in, packed64 *out, long n) {
  READ(in[i]);
  *out = sum;
}

// launch: args=A,A-12,16,3
// launch: args=A,A+192,16,3
// launch: args=A,A-24,16,-1
// launch: args=A,B,16,3
// expect: fast tag
KERNEL lanes(u32 *in, u32 *out, long n, int stride) {
  READ(in[i * stride] + in[(i - 1) * stride] + in[(i + 1) * stride]);
  *out = sum;
}

// launch: args=A,A+24,16,-1
// launch: args=A,B,16,1
// expect: fast tag
KERNEL negated_stride(u32 *in, u32 *out, long n, int stride) {
  READ(in[-i * stride]);
  *out = sum;
}

// launch: args=A,16,8
// launch: args=A,8,8
// expect: fast tag
KERNEL same_pointer(u32 *p, long n, long at) {
  READ(p[i]);
  p[at] = sum;
}

// launch: args=A,A,B,16
// launch: args=A,B,A,16
// launch: seed=1 args=A,A,B,16
// launch: seed=1 args=A,B,A,16
// launch: seed=2 args=A,A,B,16
// launch: seed=2 args=A,B,A,16
// launch: args=A,B,C,16
// expect: fast tag
KERNEL either_pointer(u32 *in, u32 *a, u32 *b, long n) {
  READ(in[i]);
  *(sum & 1 ? a : b) = sum;
}

// launch: args=A,A+80,16,8,-1
// launch: args=A,B,16,8,1
// expect: fast tag
KERNEL negative_stride(u32 *in, u32 *out, long n, long m, int stride) {
  READ(in[i]);
  EACH(j, m)
    out[j * stride] = sum;
}

// launch: args=A,A,16,4,4294967294
// launch: args=A,B,16,4,0
// expect: fast tag
KERNEL index_wraps(u32 *in, u32 *out, long n, long m, u32 start) {
  READ(in[i]);
  EACH(j, m)
    out[start++] = sum;
}

// launch: args=A,A-12,16
// launch: args=A,A-16,16
// expect: fast tag
KERNEL few_stores(u32 *in, u32 *out, long n) {
  READ(in[i]);
  long j = 0;
  do
    out[j] = sum;
  while (++j < 4);
}

// launch: args=A,A-12,16,4
// launch: args=A,A-16,16,4
// expect: fast tag
KERNEL last_store(u32 *in, u32 *out, long n, long m) {
  READ(in[i]);
  long j = 0;
  do
    out[j] = sum;
  while (++j < m);
}

// launch: args=A+16,A,16,6
// launch: args=A,B,16,6
// expect: fast tag
KERNEL triangle(u32 *in, u32 *out, long n, long m) {
  READ(in[i]);
  EACH(row, m)
    EACH(j, row)
      out[j] = sum;
}

// launch: args=A+64,A,16,5
// expect: fast no-tag
KERNEL product_of_counters(u32 *in, u32 *out, long n, long m) {
  READ(in[i]);
  EACH(row, m)
    EACH(j, m)
      out[row * j] = sum;
}

// In these loops the count does not end the stores; `ramp[j]`, which is `j`, does.
// launch: args=A+16,A,B,C,D,16,1,0 fill=B:ramp32:1
// launch: args=A,E,B,C,D,16,8,1 fill=B:ramp32:1
// expect: fast tag
KERNEL step_of_zero(u32 *in, u32 *out, u32 *ramp, u8 *bytes, u32 *sums, long n, long m, int step) {
  u32 sum = 0;
  EACH(i, n)
    sums[i] = ADD(in[i] + bytes[i * step]);
  for (long j = 0, count = 0; count < m && ramp[j] != 9; count += step)
    out[j++] = sum;
}

// launch: args=A+16,A,B,16,-2 fill=B:ramp32:1
// launch: args=A,C,B,16,4 fill=B:ramp32:1
// expect: fast tag
KERNEL starts_past_its_bound(u32 *in, u32 *out, u32 *ramp, long n, long m) {
  READ(in[i]);
  for (long j = 0; j != m && ramp[j] != 9; j++)
    out[j] = sum;
}

// launch: args=A+16,A,B,16,3 fill=B:ramp32:1
// launch: args=A,C,B,16,4 fill=B:ramp32:1
// expect: fast tag
KERNEL steps_over_its_bound(u32 *in, u32 *out, u32 *ramp, long n, long m) {
  READ(in[i]);
  for (long j = 0, count = 0; count != m && ramp[j] != 9; count += 2)
    out[j++] = sum;
}

// launch: args=A+16,A,B,16,4294967294,4294967295 fill=B:ramp32:1
// launch: args=A,C,B,16,0,4 fill=B:ramp32:1
// expect: fast tag
KERNEL count_wraps(u32 *in, u32 *out, u32 *ramp, long n, u32 count, u32 last) {
  READ(in[i]);
  for (long j = 0; count <= last && ramp[j] != 9; count++)
    out[j++] = sum;
}

// launch: args=A+16,A,B,16,2147483652 fill=B:ramp32:1
// launch: args=A,C,B,16,4 fill=B:ramp32:1
// expect: fast tag
KERNEL huge_bound(u32 *in, u32 *out, u32 *ramp, int n, u32 m) {
  READ(in[i]);
  u32 j = 0;
  do
    out[j++] = sum;
  while (j < m && ramp[j] != 9);
}

// launch: args=A+16,A,B,16,1 fill=B:ramp32:1
// expect: fast no-tag
KERNEL bound_is_not_always_tested(u32 *in, u32 *out, u32 *ramp, long n, long m) {
  READ(in[i]);
  long j = 0;
  do {
    out[j] = sum;
    if (ramp[j] == 100) {
      tile[0] = sum;
      if (j >= m)
        break;
    }
  } while (ramp[++j] != 9);
}

// launch: args=A,A-420,B,16,10 fill=B:ramp32:1
// expect: fast no-tag
KERNEL choice_moves_store_and_bound(u32 *in, u32 *out, u32 *ramp, long n, long m) {
  READ(in[i]);
  long j = 0, index;
  do {
    index = j + (ramp[j] == 5 ? 100L : 0L);
    out[index] = sum;
    j++;
  } while (index < m);
}

// launch: args=A,A,B,16,2 set=B+0:4:1000 set=B+4:4:2
// expect: fast no-tag
KERNEL later_round(u32 *in, u32 *out, u32 *indices, long n, long rounds) {
  EACH(round, rounds) {
    u32 index = indices[round];
    READ(in[i]);
    out[index] = sum;
  }
}

// launch: args=A,A,B,16,2 set=B+0:4:1000
// expect: fast no-tag
KERNEL index_is_rewritten(u32 *in, u32 *out, u32 *slot, long n, long rounds) {
  EACH(round, rounds) {
    u32 index = *slot;
    READ(in[i]);
    out[index] = sum;
    *slot = 2;
  }
}

// launch: block=2 args=A,A-4,B,16
// launch: block=2 args=A,C,B,16
// expect: fast tag
KERNEL other_thread(u32 *in, u32 *first, u32 *out, long n) {
  first[THREAD] = 7;
  __syncthreads();
  READ(in[i]);
  out[THREAD] = sum;
}

// launch: block=2 args=A,A-4,B,16
// expect: fast no-tag
KERNEL other_thread_by_remainder(u32 *in, u32 *first, u32 *out, long n) {
  first[THREAD % 3] = 7;
  __syncthreads();
  READ(in[i]);
  out[THREAD] = sum;
}

// launch: args=A,B,16 set=A+0:8:@tile
// expect: fast tag
KERNEL shared_memory(u32 **from, u32 *out, long n) {
  u32 *in = *from;
  READ(in[i]);
  *out = sum;
}
