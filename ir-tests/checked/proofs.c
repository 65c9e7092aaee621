// What is merged and tagged with no guard.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=never

SHARED u32 tile[4];

CALLEE void stop_if(int stops) {
  if (stops)
    __builtin_trap();
}

CALLEE u32 pair(u32 *p) { return p[0] - p[1]; }

// What the kernels below would get, but for one thing each.
// launch: args=A,B
// expect: tag merge
KERNEL nothing_in_the_way(aligned32 restrict p, u32 *out) { *out = p[0] + p[1]; }

// launch: args=A,B,0
// expect: refused
KERNEL first_is_conditional(aligned32 p, u32 *out, int reads) {
  u32 first = reads ? p[0] : 0;
  *out = first + p[1];
}

// launch: args=A,B,0
// expect: tag no-merge
KERNEL second_is_conditional(aligned32 restrict p, u32 *out, int reads) {
  u32 first = p[0];
  *out = reads ? first + p[1] : first;
}

// launch: args=A,B,0
// expect: refused
KERNEL far_load_is_conditional(aligned32 p, u32 *out, int reads) {
  u32 near = p[0] + p[1] + p[2];
  *out = reads ? near + p[20] : near;
}

// launch: args=A,B,3
// launch: args=A,B,16
// expect: fast no-tag
KERNEL second_is_in_a_loop(aligned32 p, u32 *out, long n) {
  u32 first = p[0];
  do
    p[1] += first;
  while (--n);
  *out = 0;
}

// launch: args=A,B,1
// expect: tag no-merge
KERNEL second_follows_a_trap(aligned32 restrict p, u32 *out, int stops) {
  u32 first = p[0];
  stop_if(stops);
  *out = first + p[1];
}

// launch: block=2 args=A,B
// expect: refused
KERNEL second_follows_a_barrier(aligned32 p, u32 *out) {
  if (THREAD == 1)
    p[1] = 7;
  u32 first = p[0];
  __syncthreads();
  out[THREAD] = first + p[1];
}

// launch: args=A,B
// expect: refused
KERNEL second_follows_its_store(aligned32 p, u32 *out) {
  u32 first = p[0];
  p[1] = 7;
  *out = first + p[1];
}

// launch: args=A,A+4,B
// expect: refused
KERNEL second_follows_another_store(aligned32 p, u32 *other, u32 *out) {
  u32 first = p[0];
  *other = 7;
  *out = first + p[1];
}

// launch: args=A,A
// expect: refused
KERNEL load_between_stores(aligned32 p, u32 *other) {
  p[0] = 7;
  p[1] = *other;
}

// Either pair could be merged, but not both.
// launch: args=A,B
// expect: merge no-tag
KERNEL loads_and_stores_cross(aligned32 p, u32 *out) {
  p[0] = 7;
  u32 second = p[1];
  p[1] = 8;
  *out = second + p[0];
}

#define FOUR_IF(condition)                                                                         \
  if (condition)                                                                                   \
  *out = p[0] + p[1] + p[2] + p[3]

// launch: args=A+4,B
// expect: refused
KERNEL tested_to_be_misaligned(u32 *p, u32 *out) { FOUR_IF(((u64)p & 15) != 0); }

// launch: args=A+4,B
// expect: refused
KERNEL tested_for_a_remainder(u32 *p, u32 *out) { FOUR_IF(((u64)p & 15) == 4); }

// launch: args=A+8,B
// expect: merge no-tag
KERNEL tested_for_less(u32 *p, u32 *out) { FOUR_IF(((u64)p & 7) == 0); }

// launch: args=A+4,B+4
// expect: refused
KERNEL only_the_distance_is_tested(u32 *p, u32 *out) { FOUR_IF((((u64)p - (u64)out) & 15) == 0); }

// launch: args=A+4,B
// expect: refused
KERNEL in_the_other_branch(u32 *p, u32 *out) {
  if (((u64)p & 15) == 0)
    stop_if(1);
  else
    FOUR_IF(1);
}

// launch: args=A+4,A
// expect: refused
KERNEL other_offset_from_another_pointer(u32 *p, u32 *out) { out[1] = p[0]; }

// launch: args=A
// expect: refused
KERNEL last_byte_is_written(u32 *p) { BYTE(p, 3) = p[0]; }

// launch: args=A
// expect: refused
KERNEL second_store_hits(u32 *p) {
  p[0] = p[4];
  p[4] = 7;
}

// launch: args=A
// expect: refused
KERNEL callee_reads_shared_memory(u32 *out) {
  tile[0] = tile[1] = 7;
  *out = pair((u32 *)tile);
}

// launch: args=A+4,B+4
// expect: tag no-merge
KERNEL callee_reads_input_and_output(u32 *restrict in, u32 *out) {
  u32 sum = pair(in);
  *out = sum + pair(out);
}

struct Loose {
  u32 fields[4];
};

struct Tight {
  _Alignas(16) struct Loose loose;
};

// launch: args=A+4,B
// expect: refused
KERNEL copy_from_less_aligned(struct Loose *in, struct Tight *out) { out->loose = *in; }
