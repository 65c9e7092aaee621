// Lanes that trade their rows, in whole, partial and split warps, and with one lane out of step.
// RUN: %S/Inputs/to_case.sh %s -march=sm_90 -Xclang -target-feature -Xclang +ptx80 > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=always
// depth: 4
// plan: lanes = 4

#define LANE (THREAD + __nvvm_read_ptx_sreg_tid_y() * (long)__nvvm_read_ptx_sreg_ntid_x())
#define ROW(p) (p + LANE * 64)

// launch: block={32,31,40,8x4,5x7} seed={0,9} args=A,B,{15,16,37}
// expect: cooperate
KERNEL sums(u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) ADD(ROW(in)[i]);
  out[LANE] = sum;
}

// Each lane sees its own stores, before the stage and after it.
// launch: block=32 seed={0,1} args=A,{16,37}
// expect: cooperate
KERNEL rewrites(u32 *data, long n) {
  u32 sum = 0, *row = ROW(data);
  row[5] = 1;
  EACH(i, n) row[i] = ADD(row[i]);
  row[0] += row[9];
}

// launch: block=32 args=A,{16,37}
// expect: cooperate
KERNEL backwards(u32 *data, long n) {
  u32 sum = 0, *row = ROW(data);
  EACH(i, n) row[63 - i] = ADD(row[63 - i]);
}

// One lane leaves, ends early, starts misaligned, or has its row out of the group's reach.
// launch: block=32 args=A,B,C,36,{0,13,32},{0,1,2,3}
// expect: cooperate
KERNEL odd_lane(u32 *in, u32 *far, u32 *out, long n, long odd, long way) {
  u32 sum = 0, *row = ROW(in);
  if (LANE == odd) {
    if (way == 0) return;
    n = way == 1 ? 17 : n;
    row = way == 2 ? row + 1 : way == 3 ? far : row;
  }
  EACH(i, n) ADD(row[i]);
  out[LANE] = sum;
}

// launch: block=31 args=A,B,37
// launch: block=32 args=A,B,15
// expect: fast no-cooperate
KERNEL never_whole(u32 *in, u32 *out, long n) {
  u32 sum = 0;
  EACH(i, n) ADD(ROW(in)[i]);
  out[LANE] = sum;
}

// Windows that begin inside a vector, and inside a word.
// launch: block={1,32} args=A,B,{12,48}
// expect: fast
KERNEL skewed(u32 *in, u32 *out, long n) {
  u32 sum = 0;
  for (long i = n; i > 0; i--) ADD(*(packed32 *)&BYTE(ROW(in) + i, 1));
  out[LANE] = sum;
}

// The lane that loads a vector also scales it, by its owner's values.
// launch: block={32,33} seed={0,1} args=A,B,C,{16,37}
// expect: pool
KERNEL scales(u32 *in, u32 *factors, u32 *out, long n) {
  u32 bias = THREAD;
  EACH(i, n) ROW(out)[i] = ROW(in)[i] * factors[LANE] + bias;
}

// The same from the row's end, in place, and with weights that all lanes share.
// launch: block=32 args=A,B,{16,37}
// expect: pool
KERNEL weighs(u32 *data, u32 *weights, long n) {
  EACH(i, n) ROW(data)[63 - i] *= weights[i];
}

// Each element depends on its place, which only its owner counts.
// launch: block=32 args=A,B,37
// expect: cooperate no-pool
KERNEL ramps(u32 *in, u32 *out, long n) {
  EACH(i, n) ROW(out)[i] = ROW(in)[i] + i;
}

// The gaps of each lane's row are its neighbour's elements, which it loads and must not store.
// launch: block=32 seed={0,1} args=A,{16,37}
// expect: fast
KERNEL interleaved(u32 *data, long n) {
  u32 *row = data + LANE / 2 * 128 + LANE % 2;
  EACH(i, n) row[2 * i] = row[2 * i] * 3 + 1;
}

// The group's vectors of `shared` make the lead-in longer than a batch of windows.
// launch: block={1,32} args=A,B+{0,8},C,{5,6,7,8,9,40}
// expect: fast
KERNEL long_lead_in(u16 *shared, u64 *in, u32 *out, long n) {
  u32 sum = 0;
  u64 *row = in + THREAD * n;
  EACH(i, n) ADD(shared[i] + row[i]);
  out[THREAD] = sum;
}
