// Addresses that depend on loaded data: checks in each batch, and loads that a guard makes early.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4

SHARED long tile;
SHARED u32 tiles[32];

// launch: args=A,B,C,16 fill=A:index32:3
// expect: fast
KERNEL conditional_division(u32 *divisors, u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) {
    u32 divisor = divisors[i];
    if (divisor)
      ADD(in[8 / divisor]);
    out[i] = sum;
  }
}

// The second divisor is zero until the first store replaces it.
// launch: args=A,A,16 fill=A:ramp32:1 set=A+0:4:8 set=A+4:4:0
// expect: fast reload
KERNEL stale_divisor(u32 *divisors, u32 *out, long n) {
  EACH(i, n)
    out[8 / divisors[i]] = 5;
}

// launch: args=A,B,C,16 fill=A:ramp32:1
// expect: fast
KERNEL conditional_index(u32 *indices, u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) {
    if (indices[i] == 1)
      ADD(in[indices[i + 8]]);
    out[i] = sum;
  }
}

// launch: args=A,B,C,16 fill=A:ramp32:1
// expect: fast
KERNEL conditional_gather(u32 *indices, u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) {
    u32 index = indices[i];
    if (index < 2)
      ADD(in[index]);
  }
  *out = sum;
}

// launch: args=A,B,C,16 fill=A:ramp32:1
// expect: fast
KERNEL index_from_last_iteration(u32 *indices, u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n)
    indices[i + 1] = ADD(in[indices[i]]) & 7;
  *out = sum;
}

// launch: args=A,B,C,D,16 fill=A:ramp32:1
// expect: fast
KERNEL index_that_cannot_go_first(u32 *indices, u32 *restrict in, u32 *out, u32 *other, long n) {
  u32 sum = 0;
  EACH(i, n) {
    out[i] = sum;
    ADD(other[indices[i]]);
    indices[2 * i] = in[i] & 7;
  }
}

// launch: args=A,B,B,16 fill=A:ramp32:1
// expect: fast
KERNEL gather_after_scatter(u32 *indices, u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[indices[i] + 1] = in[indices[i]] * 3;
}

// launch: args=A,B,B+400,16 fill=A:ramp32:1
// expect: fast
KERNEL gather_after_strided_store(u32 *indices, u32 *in, u32 *out, long n) {
  EACH(i, n)
    out[100 * i] = in[100 * indices[i]] * 3;
}

// The store covers only the first byte of `in`, or only the last.
// launch: args=A,B+3,B,C,16 fill=A:index32:1
// launch: args=A,B+1,B+16,C,16 fill=A:index32:1
// expect: fast
KERNEL scatter_at_the_edge(u32 *indices, u8 *in, u32 *to, u32 *out, long n) {
  u32 sum = 0x1234567;
  EACH(i, n) {
    to[indices[i]] = sum;
    ADD(in[i]);
  }
  *out = sum;
}

// The first batch gives up, so there is no value to store yet.
// launch: args=A,B,B,16 fill=A:index32:1
// expect: fast
KERNEL accumulator_never_set(u32 *indices, u32 *in, u32 *last, long n) {
  u32 sum = 0;
  EACH(i, n)
    *last = ADD(in[indices[i]]);
}

// launch: args=A,B,C,16 set=A+0:8:0
// expect: fast
KERNEL offset_changes(long *offset, u32 *in, u32 *out, long n) {
  long i = 0;
  do {
    out[i] = in[*offset + i];
    *offset = i & 3;
  } while (++i < n);
}

// launch: args=A,B,16
// expect: refused
KERNEL offset_changes_in_shared_memory(u32 *in, u32 *out, long n) {
  long i = tile = 0;
  do {
    out[i] = in[tile + i];
    tile = i & 3;
  } while (++i < n);
}

// launch: args=A,B,C,16 set=A+0:8:0
// expect: tag no-fast
KERNEL offset_changes_in_call(long *offset, u32 *restrict in, u32 *out, long n) {
  long i = 0;
  u32 sum = 0;
  do {
    ADD(in[*offset + i]);
    __builtin_memset(offset, i & 3, 1);
  } while (++i < n);
  *out = sum;
}

// launch: args=A,B,C set=A+0:8:0
// expect: fast
KERNEL offset_changes_in_trace(long *offset, u32 *in, u32 *out) {
  u32 sum = in[0] + in[1] + in[2] + in[3];
  *offset = 4;
  in += *offset;
  *out = sum - in[0] - in[1] - in[2] - in[3];
}

struct Cursor {
  long offset, unused[4];
};

// launch: args=0,0,0,0,0,A,B,16
// expect: refused
KERNEL offset_changes_in_parameter(struct Cursor cursor, u32 *in, u32 *out, long n) {
  long i = 0;
  do {
    out[i] = in[cursor.offset + i];
    cursor.offset = i & 3;
  } while (++i < n);
}

// The pointer is null until the loop's first store.
// launch: args=A,A,B,C,D,16 set=A+0:8:0 set=B+0:8:0
// launch: args=A,E,B,C,D,16 set=E+0:8:F set=F+0:8:0
// expect: fast
KERNEL stale_pointer(long **to, long **from, long *offset, u32 *in, u32 *out, long n) {
  long i = 0;
  do {
    *to = offset;
    out[i] = in[**from + i];
  } while (++i < n);
}

// launch: args=A,B,C,0
// expect: refused
KERNEL bound_that_is_never_read(long *bound, u32 *in, u32 *out, long n) {
  for (long i = 0; i < n && i < *bound; i++)
    out[i] = in[i];
}

// launch: args=A,16 set=A+0:8:@tiles
// expect: tag no-fast
KERNEL loaded_pointer_to_shared_memory(u32 **from, long n) {
  u32 *in = *from, sum = 0;
  EACH(i, n)
    tiles[i + 1] = ADD(in[i]);
  *(u32 *)(from + 1) = sum;
}

// launch: args=A,A,B,16
// expect: fast
KERNEL loaded_pointer_to_local_memory(u64 *to, u32 **from, u32 *out, long n) {
  u32 local[32], sum = 0;
  EACH(i, 32)
    local[i] = i;
  *(volatile u64 *)to = (u64)local;
  u32 *in = *from;
  EACH(i, n)
    local[i + 1] = ADD(in[i]);
  *out = sum;
  *to = 0;
}
