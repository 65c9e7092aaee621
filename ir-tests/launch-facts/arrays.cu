// The fields of an array of structs stay apart when its elements do not.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// No power of two tells its fields apart.
struct Tile {
  int width;
  float *old, *next, *weights;
  struct Scratch {
    float *sums;
  } *scratch;
};
static_assert(sizeof(Tile) == 40);

static NOINLINE void allocate(float **field) { cudaMalloc(field, 4096); }
static NOINLINE void prepare(Tile *tile) {
  tile->width = input();
  allocate(&tile->old), allocate(&tile->next), allocate(&tile->weights);
  tile->scratch = (Tile::Scratch *)malloc(sizeof(Tile::Scratch));
  allocate(&tile->scratch->sums);
}
static NOINLINE Tile *tiles(int count) {
  Tile *all = (Tile *)malloc(count * sizeof(Tile));
  for (int i = 0; i < count; i++)
    prepare(&all[i]);
  return all;
}

// CHECK-DAG: fields: distinct(0/1) confined(0 1) align(256 256)
KERNEL(fields)
// CHECK-DAG: nested: distinct(0/1) confined(0 1) align(256 256)
KERNEL(nested)
// CHECK-DAG: two_arrays: distinct(0/1) confined(0 1) align(256 256)
KERNEL(two_arrays)
// CHECK-DAG: elements: distinct() confined(0 1) align(256 256)
KERNEL(elements)
static void test_heap() {
  int count = input();
  Tile *a = tiles(count), *b = tiles(count);
  for (int i = 0; i < count; i++) {
    LAUNCH(fields, a[i].old, a[0].next);
    LAUNCH(nested, a[i].scratch->sums, a[i].weights);
    LAUNCH(two_arrays, a[i].old, b[i].old);
    LAUNCH(elements, a[i].old, a[input()].old);
  }
}

// A store to one element must not hide what the others hold.
// CHECK-DAG: one_aliased: distinct() confined(0 1) align(256 256)
KERNEL(one_aliased)
// CHECK-DAG: beside_it: distinct(0/1) confined(0 1) align(256 16)
KERNEL(beside_it)
static void test_one_element() {
  Tile *a = tiles(input());
  a[7].next = a[7].old;
  a[0].next = fresh();
  a[3].weights = fresh() + 4;
  int i = input();
  LAUNCH(one_aliased, a[i].old, a[i].next);
  LAUNCH(beside_it, a[i].old, a[i].weights);
}

// CHECK-DAG: straddled: distinct() confined({{.*}}) align({{.*}})
KERNEL(straddled)
// CHECK-DAG: other_stride: distinct() confined({{.*}}) align({{.*}})
KERNEL(other_stride)
static void test_other_views() {
  Tile *a = tiles(input()), *b = tiles(input());
  float *shared = fresh(), *run[] = {shared, nullptr, nullptr, shared};
  memcpy(&a[1].weights, run, sizeof run);
  LAUNCH(straddled, a[2].old, shared);
  float *third = fresh();
  ((float *(*)[3])b)[input()][0] = third;
  LAUNCH(other_stride, b[input()].next, third);
}

// CHECK-DAG: in_variable: distinct(0/1) confined(0 1) align(256 256)
KERNEL(in_variable)
// CHECK-DAG: on_stack: distinct(0/1) confined(0 1) align(256 256)
KERNEL(on_stack)
// CHECK-DAG: short_loop: distinct(0/1) confined(0 1) align(256 256)
KERNEL(short_loop)
static Tile table[1000];
static void test_fixed_lengths() {
  for (int i = input(); i >= 0; i--)
    prepare(&table[i]);
  LAUNCH(in_variable, table[input()].old, table[input()].next);
  Tile some[8], pair[2];
  for (int i = 0, count = input(); i < count; i++)
    prepare(&some[i]);
  LAUNCH(on_stack, some[input()].old, some[input()].next);
  for (int i = 0; i < 2; i++)
    prepare(&pair[i]);
  LAUNCH(short_loop, pair[0].old, pair[1].old);
}

int main() { test_heap(), test_one_element(), test_other_views(), test_fixed_lengths(); }
