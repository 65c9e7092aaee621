// Loads for the next batch or iteration, at the distances and counts where they stop being right.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// depth: 4
// plan: pipeline = true
// plan: prefetch = true

#define BARRIER __nvvm_bar_sync(0)
SHARED u32 tile[2];

// launch: args=A,B,{3,4,7,8,9,12}
// launch: args=A,A+{4,16,32,48},12
// expect: pipeline
KERNEL copy(u32 *in, u32 *out, long n) {
  EACH(i, n) out[THREAD * n + i] = in[THREAD * n + i] + 1;
}

// launch: args=A,{8,12,21}
// expect: pipeline
KERNEL far_echo(u32 *data, long n) {
  u32 *row = data + THREAD * 64;
  EACH(i, n) row[i + 8] = row[i] * 3;
}

// launch: args=A,{8,12,21}
// expect: fast no-pipeline
KERNEL near_echo(u32 *data, long n) {
  u32 *row = data + THREAD * 64;
  EACH(i, n) row[i + 7] = row[i] * 3;
}

// launch: block=32 args=A,B,{4,19,20,21,40,67}
// expect: prefetch
KERNEL column(u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) ADD(in[i * 1024 + THREAD]);
  out[THREAD] = sum;
}

// launch: block=2 args=A,B,{1,2,3},{1,3,6}
// expect: lookahead
KERNEL tiles(u32 *in, u32 *out, long n, long limit) {
  u32 sum = 0;
  long i = 0;
  do {
    tile[THREAD] = i * 2 + THREAD < limit ? in[i * 2 + THREAD] : 0;
    BARRIER;
    ADD(tile[THREAD ^ 1]);
    BARRIER;
  } while (++i < n);
  out[THREAD] = sum;
}

// Each thread writes what the other loads next.
// launch: block=2 seed={0,1} args=A,{B,A+8},3
// expect: lookahead prefetch
KERNEL feeds(u32 *in, u32 *out, long n) {
  long i = 0;
  do {
    u32 value = in[i * 2 + THREAD];
    BARRIER;
    out[i * 2 + (THREAD ^ 1)] = value + 1;
    BARRIER;
  } while (++i < n);
}

// The same before the loop, whose first barrier publishes it.
// launch: block=2 seed={0,1} args=A,{B,A,A+8},C,3
// expect: lookahead prefetch
KERNEL published(u32 *in, u32 *early, u32 *out, long n) {
  u32 sum = 0;
  long i = 0;
  early[THREAD ^ 1] = 7;
  do {
    BARRIER;
    ADD(in[i * 2 + THREAD]);
    BARRIER;
  } while (++i < n);
  out[THREAD] = sum;
}
