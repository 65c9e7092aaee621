// A batch passes a stored value on to a load only if the two meet exactly.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

// launch: args=A,12
// expect: refused
KERNEL load_begins_inside_store(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    p[i + 1] = ADD(BYTE(p, 4 * i + 1));
}

// launch: args=A,12
// expect: refused
KERNEL store_begins_inside_load(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    BYTE(p, 4 * i + 5) = ADD(p[i]);
}

// launch: args=A,12
// expect: refused
KERNEL three_iterations_later(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    BYTE(p, 4 * i + 13) = ADD(p[i]) >> 8;
}

// launch: args=A,B,12
// expect: refused
KERNEL in_the_same_iteration(u32 *p, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) {
    BYTE(p, 4 * i + 1) = i;
    ADD(p[i]);
  }
  *out = sum;
}

// launch: args=A,12
// expect: refused
KERNEL same_type_at_another_offset(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    *(packed32 *)&BYTE(p, 4 * i + 6) = ADD(p[i]);
}

// launch: args=A,12
// expect: refused
KERNEL another_type_at_the_same_offset(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    ((float *)p)[i + 1] = ADD(p[i]) & 255;
}

// launch: args=A,12,4
// expect: refused
KERNEL in_the_next_lane(u32 *p, long n, int stride) {
  u32 sum = 0;
  EACH(i, n)
    BYTE(p + (i + 1) * stride, 1) = ADD(p[i * stride]);
}

// launch: args=A,12,1
// launch: args=A,12,0
// launch: args=A,12,4
// expect: fast
KERNEL lanes_that_touch(u32 *p, long n, int stride) {
  EACH(i, n)
    p[i * stride + 1] += p[i * stride] * 3;
}

// launch: args=A,24
// expect: refused
KERNEL conditional_store(u32 *p, long n) {
  u32 sum = 0;
  EACH(i, n)
    if (ADD(p[i]) & 1)
      p[i + 1] = sum;
}

// launch: args=A,12
// expect: refused
KERNEL conditional_store_after_store(u32 *p, long n) {
  EACH(i, n) {
    p[i] = i;
    if (i & 1)
      p[i] = 77;
  }
}

// launch: args=A,12
// expect: refused
KERNEL store_over_earlier_byte(u32 *p, long n) {
  EACH(i, n) {
    BYTE(p + 8 * i + 4, 1) = 77;
    p[8 * i] = p[8 * i + 1] = p[8 * i + 4] = i;
  }
}

// launch: args=A,12
// expect: fast
KERNEL atomic_updates(u32 *p, long n) {
  EACH(i, n)
    __atomic_fetch_add(p + i, p[i + 20], __ATOMIC_RELAXED);
}

// launch: args=A+4,16
// expect: fast
KERNEL carried_value_is_overwritten(u32 *p, long n) {
  EACH(i, n)
    p[i + 1] += p[i];
}

// launch: args=A,B,C,16
// expect: fast
KERNEL nothing_is_carried_between_streams(u32 *a, u32 *b, u32 *out, long n) {
  EACH(i, n)
    out[i] = a[100 * i] - b[100 * i + 100];
}

// launch: args=A,B,16
// expect: fast
KERNEL nothing_is_carried_between_types(u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[i] = in[100 * i] - BYTE(in, 400 * i + 400);
}

// launch: args=A,B,16,3
// expect: fast
KERNEL other_stride_is_no_lane(u32 *in, u32 *out, long n, int stride) {
  EACH(i, n)
    out[i] = in[i * stride] - in[(2 * i + 1) * stride];
}

// launch: args=A,B,16,3,7
// expect: fast
KERNEL other_distance_is_no_lane(u32 *in, u32 *out, long n, int stride, int distance) {
  EACH(i, n)
    out[i] = in[i * stride] - in[i * stride + distance];
}

// launch: args=A,B,16,3
// expect: fast
KERNEL lanes_of_a_padded_row(u32 *in, u32 *out, long n, int width) {
  EACH(i, n)
    out[i] = in[i * (width + 1L)] - in[(i + 1) * (width + 1L)];
}
