// Recursive functions, whose nested calls may pass other pointers than the first.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// CHECK-DAG: levels: distinct(0/1) confined(0 1) align(256 16)
KERNEL(levels)
NOINLINE static void transform(float *a, float *b, int depth) {
  if (depth > 0)
    transform(a, b + 4, depth - 1);
  LAUNCH(levels, a, b);
}

// CHECK-DAG: in_place_below: distinct() confined(0 1) align(256 256)
KERNEL(in_place_below)
NOINLINE static void descend(float *a, float *b, float *c) {
  LAUNCH(in_place_below, a, b);
  if (input())
    descend(b, c, c);
  input();
}

// CHECK-DAG: mutual: distinct(0/1) confined(0 1) align(256 256)
KERNEL(mutual)
NOINLINE static void pong(float *a, float *b);
NOINLINE static void ping(float *a, float *b) {
  if (input())
    pong(b, a);
  LAUNCH(mutual, a, b);
}
static void pong(float *a, float *b) { ping(a, b), input(); }

// CHECK-DAG: returned: distinct() confined(0 1) align(256 256)
KERNEL(returned)
NOINLINE static float *pick(float *a, float *b, float *c) {
  float *result = input() ? pick(b, c, a) : a;
  input();
  return result;
}

// A nested call's store to its own local leaves the caller's alone.
// CHECK-DAG: own_local: distinct() confined(0 1) align(256 256)
KERNEL(own_local)
NOINLINE static void keep(float *a, float *b) {
  float *volatile own = a;
  if (input()) {
    keep(a, b);
    LAUNCH(own_local, a, own);
  }
  own = b;
}

// CHECK-DAG: callers_local: distinct() confined() align(256 1)
KERNEL(callers_local)
NOINLINE static void overwrite(float **outer, float *a, float *b) {
  float *own = b;
  *outer = a;
  if (input()) {
    overwrite(&own, a, b);
    LAUNCH(callers_local, a, own);
  }
}

// CHECK-DAG: thrown_from_below: distinct() confined(0 1) align(256 256)
KERNEL(thrown_from_below)
static float *current;
NOINLINE static void borrow(float *a, float *b) {
  current = a;
  bool is_deeper = input();
  current = b;
  try {
    if (is_deeper)
      borrow(a, b);
  } catch (...) {
    LAUNCH(thrown_from_below, a, current);
  }
}

// CHECK-DAG: scratch_of_each_level: distinct() confined(0 1) align(256 256)
KERNEL(scratch_of_each_level)
NOINLINE static float *reduce(float *in) {
  float *scratch = fresh();
  LAUNCH(scratch_of_each_level, in, input() ? reduce(scratch) : scratch);
  return in;
}

int main() {
  transform(fresh(), fresh(), input());
  descend(fresh(), fresh(), fresh());
  ping(fresh(), fresh());
  float *last = fresh(), *unused;
  LAUNCH(returned, last, pick(fresh(), fresh(), last));
  keep(fresh(), fresh());
  overwrite(&unused, fresh(), fresh());
  borrow(fresh(), fresh());
  reduce(fresh());
}
