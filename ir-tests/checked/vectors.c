// Wide accesses in fast copies: their alignment and their ends.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

// launch: args=A,B,16
// launch: args=A+8,B,16
// launch: args=A,B+8,16
// expect: fast merge
KERNEL copy(u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[i];
}

// launch: args=A,B,16,5
// expect: fast no-merge
KERNEL odd_stride(u32 *in, u32 *out, long n, int stride) {
  EACH(i, n)
    out[i] = FOUR(in + i * stride);
}

// launch: args=A,B,16,5
// expect: fast no-merge
KERNEL odd_stride_from_aligned_start(aligned32 in, u32 *out, long n, int stride) {
  EACH(i, n)
    out[i] = FOUR(in + i * stride);
}

// launch: args=A,B,16
// launch: args=A+2,B,16
// expect: fast merge
KERNEL batch_of_eight_bytes(u16 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[i] + in[i + 1] + in[i + 2] + in[i + 3] + in[i + 4];
}

// launch: args=A,B
// launch: args=A+4,B
// expect: fast merge
KERNEL trace(u32 *in, u32 *out) { *out = FOUR(in); }

// launch: args=A+4,B
// launch: args=A+12,B
// expect: refused
KERNEL aligned_at_another_offset(u32 *in, u32 *out) {
  if ((u64)(in + 1) % 8 == 0) {
    out[0] = in[1];
    out[8] = in[2];
    out[16] = in[3];
    out[24] = in[9];
  }
}

// launch: args=A+4,B,16
// expect: fast merge
KERNEL accumulators(u32 *sums, u32 *in, long n) {
  EACH(i, n) {
    sums[0] += in[i];
    sums[1] ^= in[i];
  }
}

// launch: args=A,B,16
// expect: fast merge
KERNEL first_field_unused(u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[4 * i + 1] + in[4 * i + 2] - in[4 * i + 3];
}

// launch: args=A,B,16
// expect: fast merge
KERNEL last_field_unused(u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[4 * i] + in[4 * i + 1] - in[4 * i + 2];
}

// launch: args=A,16
// expect: fast merge
KERNEL field_not_stored(u32 *out, long n) {
  EACH(i, n)
    out[4 * i] = out[4 * i + 1] = out[4 * i + 3] = i;
}

// launch: args=A
// expect: fast merge
KERNEL gap_is_written(u32 *p) { p[2] = p[0] + p[1] - p[3]; }

// launch: args=A,B,16
// expect: fast merge
KERNEL packed_fields(u8 *in, u32 *out, long n) {
  EACH(i, n) {
    u8 *p = in + 8 * i;
    out[i] = p[0] + *(packed16 *)(p + 3) + p[7];
  }
}

// launch: args=A,B,16
// expect: fast merge
KERNEL field_across_two_vectors(u32 *in, u32 *out, long n) {
  EACH(i, n) {
    u32 *p = in + 8 * i;
    out[i] = p[0] + p[1] + p[2] + (*(packed64 *)(p + 3) >> 20);
  }
}

// The two threads would take different copies.
// launch: block=2 args=A,B,16,101
// expect: refused
KERNEL barrier_in_loop(u32 *in, u32 *out, long n, long pitch) {
  u32 *row = in + THREAD * THREAD * pitch, sum = 0;
  EACH(i, n) {
    ADD(row[i]);
    __syncthreads();
  }
  out[THREAD] = sum;
}
