// Each of two pointers may be either allocation, yet they always differ.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// CHECK-DAG: swapped: distinct(0/1) confined(0 1) align(256 256)
KERNEL(swapped)
// CHECK-DAG: half_swapped: distinct() confined(0 1) align(256 256)
KERNEL(half_swapped)
static void test_swap() {
  float *a = fresh(), *b = fresh();
  for (int i = input(); i > 0; i--) {
    LAUNCH(swapped, a, b);
    swap(a, b);
  }
  for (int i = input(); i > 0; i--) {
    LAUNCH(half_swapped, a, b);
    float *old = a;
    a = b;
    if (input())
      b = old;
  }
}

// CHECK-DAG: rotated: distinct(0/1 0/2 1/2) confined(0 1 2) align(256 256 256)
extern "C" __global__ void rotated(float *, float *, float *) {}
static void test_rotation() {
  float *a = fresh(), *b = fresh(), *c = fresh();
  while (input()) {
    LAUNCH(rotated, a, b, c);
    swap(a, b);
    swap(b, c);
  }
}

// CHECK-DAG: swapped_indices: distinct(0/1) confined(0 1) align(256 256)
KERNEL(swapped_indices)
NOINLINE static void march(float *buffers[2]) {
  int from = 1, to = 0;
  while (input()) {
    int old = from;
    from = to;
    to = old;
    LAUNCH(swapped_indices, buffers[from], buffers[to]);
  }
}
static void test_indices() {
  float *buffers[2] = {fresh(), fresh()};
  march(buffers);
}

// CHECK-DAG: parity: distinct(0/1) confined(0 1) align(256 256)
KERNEL(parity)
// CHECK-DAG: late_collision: distinct() confined(0 1) align(256 256)
KERNEL(late_collision)
// CHECK-DAG: same_parity: distinct() confined(0 1) align(256 256)
KERNEL(same_parity)
static void test_parity() {
  float *buffers[2] = {fresh(), fresh()};
  for (int step = 0, steps = input(); step < steps; step++) {
    LAUNCH(parity, buffers[step % 2], buffers[(step + 1) % 2]);
    LAUNCH(late_collision, buffers[step % 2], buffers[(step + 1 + step / 1000) % 2]);
    LAUNCH(same_parity, buffers[step & 1], buffers[(step + 2) & 1]);
  }
}

// CHECK-DAG: flag: distinct(0/1) confined(0 1) align(256 256)
KERNEL(flag)
// CHECK-DAG: two_flags: distinct() confined(0 1) align(256 256)
KERNEL(two_flags)
static void test_flag() {
  float *a = fresh(), *b = fresh();
  for (bool odd = false; input(); odd = !odd) {
    LAUNCH(flag, odd ? a : b, odd ? b : a);
    LAUNCH(two_flags, odd ? a : b, input() ? b : a);
  }
}

// CHECK-DAG: swapped_globals: distinct(0/1) confined(0 1) align(256 256)
KERNEL(swapped_globals)
static float *current, *next;
NOINLINE static void advance() {
  LAUNCH(swapped_globals, current, next);
  swap(current, next);
}
static void test_globals() {
  cudaMalloc(&current, 64);
  cudaMalloc(&next, 64);
  while (input())
    advance();
}

// CHECK-DAG: swapped_fields: distinct(0/1) confined(0 1) align(256 256)
KERNEL(swapped_fields)
struct Grid {
  float *in = fresh(), *out = fresh();
  NOINLINE void flip() { swap(in, out); }
};
static void test_fields() {
  Grid *grid = new Grid;
  while (input()) {
    LAUNCH(swapped_fields, grid->in, grid->out);
    grid->flip();
  }
  delete grid;
}

int main() {
  test_swap();
  test_rotation();
  test_indices();
  test_parity();
  test_flag();
  test_globals();
  test_fields();
}
