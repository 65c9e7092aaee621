// Pointers that pass through structs, the heap, copies and casts.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

struct View {
  float *data;
  int length;
};
struct Views {
  int count;
  View in, out;
};

// CHECK-DAG: by_value: distinct(0/1+8 0/1+24 1+8/1+24) confined(0 1+8 1+24) align(256 256 256)
// CHECK-DAG: by_value_shared: distinct(0/1+8 1+8/1+24) confined(0 1+8 1+24) align(256 256 256)
extern "C" __global__ void by_value(View, Views) {}
extern "C" __global__ void by_value_shared(View, Views) {}
NOINLINE static View make_view() { return {fresh(), input()}; }
static void test_by_value() {
  Views views = {2, make_view(), make_view()};
  LAUNCH(by_value, make_view(), views);
  LAUNCH(by_value_shared, views.out, views);
}

// CHECK-DAG: _Z5apply{{.*}}test_lambda{{.*}}: distinct(0/0+8) confined(0 0+8) align(256 256)
// CHECK-DAG: _Z5apply{{.*}}test_in_place{{.*}}: distinct() confined(0 0+8) align(256 256)
template <class F> __global__ void apply(F f) { f(); }
static void test_lambda() {
  float *a = fresh(), *b = fresh();
  LAUNCH(apply, [=] __device__() { *a = *b; });
}
static void test_in_place() {
  float *a = fresh(), *b = a;
  LAUNCH(apply, [=] __device__() { *a = *b; });
}

// CHECK-DAG: with_destructor: distinct(0/1) confined(0 1) align(256 256)
struct Owner {
  float *data = fresh();
  ~Owner() { input(); }
};
extern "C" __global__ void with_destructor(Owner, float *) {}
static void test_destructor() { LAUNCH(with_destructor, Owner(), fresh()); }

struct Pair {
  float *a, *b;
  void *stream;
};

// CHECK-DAG: on_heap: distinct(0/1) confined(0 1) align(256 256)
KERNEL(on_heap)
// CHECK-DAG: copied: distinct(0/1) confined(0 1) align(256 256)
KERNEL(copied)
// CHECK-DAG: overwritten: distinct() confined(0 1) align(256 256)
KERNEL(overwritten)
static void test_heap() {
  Pair *pair = (Pair *)calloc(1, sizeof(Pair)), copy;
  cudaMalloc(&pair->a, 64);
  cudaMalloc(&pair->b, 64);
  cudaStreamCreate(&pair->stream);
  LAUNCH(on_heap, pair->a, pair->b);
  memcpy(&copy, pair, sizeof copy);
  LAUNCH(copied, copy.a, copy.b);
  cudaMemcpy(&copy.b, &pair->a, sizeof copy.b);
  LAUNCH(overwritten, copy.a, copy.b);
  free(pair);
}

// A store through one pointer says nothing of the other objects that its site has made.
// CHECK-DAG: older_object: distinct() confined(0 1) align(256 256)
KERNEL(older_object)
static void test_summary() {
  float *a = fresh(), *b = fresh();
  Pair *previous = nullptr;
  while (input()) {
    Pair *pair = new Pair;
    pair->b = b;
    if (previous)
      LAUNCH(older_object, a, previous->b);
    pair->b = a;
    previous = pair;
  }
}

// CHECK-DAG: either_field: distinct() confined(0 1) align(256 256)
KERNEL(either_field)
NOINLINE static void set(float **where, float *what) { *where = what; }
static void test_weak_store() {
  float *a = fresh(), *b = a, *other;
  set(input() ? &b : &other, fresh());
  LAUNCH(either_field, a, b);
}

// CHECK-DAG: union_member: distinct() confined(0 1) align(256 256)
KERNEL(union_member)
static void test_union() {
  union {
    float *pointer;
    uintptr_t bits;
  } cell = {fresh()};
  float *a = fresh();
  cell.bits = (uintptr_t)a;
  LAUNCH(union_member, a, cell.pointer);
}

// CHECK-DAG: byte_by_byte: distinct() confined(0) align(256 1)
KERNEL(byte_by_byte)
NOINLINE static void copy_bytes(volatile char *to, const char *from, int count) {
  while (count--)
    *to++ = *from++;
}
static void test_bytes() {
  float *a = fresh(), *b = fresh();
  copy_bytes((char *)&b, (char *)&a, input());
  LAUNCH(byte_by_byte, fresh(), b);
}

// CHECK-DAG: integer_arithmetic: distinct() confined(0) align(256 1)
KERNEL(integer_arithmetic)
// CHECK-DAG: difference: distinct() confined(0) align(256 1)
KERNEL(difference)
static void test_integers() {
  float *a = fresh(), *b = fresh();
  LAUNCH(integer_arithmetic, fresh(), (float *)((uintptr_t)b ^ input()));
  LAUNCH(difference, fresh(), b + (a - b) * input());
}

// CHECK-DAG: exchanged: distinct() confined(0) align(256 1)
KERNEL(exchanged)
static void test_atomic() {
  float *a = fresh(), *b = fresh();
  set(&b, b);
  __atomic_fetch_add(&b, input(), __ATOMIC_SEQ_CST);
  LAUNCH(exchanged, a, b);
}

// CHECK-DAG: read_back: distinct() confined(0) align(256 1)
KERNEL(read_back)
static void test_read_back() {
  float *b = fresh();
  cudaMemcpy(&b, fresh(), sizeof b);
  LAUNCH(read_back, fresh(), b);
}

// CHECK-DAG: after_parsing: distinct(0/1) confined(0 1) align(256 256)
KERNEL(after_parsing)
// CHECK-DAG: printed: distinct(0/1) confined(0) align(256 256)
KERNEL(printed)
// CHECK-DAG: printed_as_number: distinct(0/1) confined(0) align(256 256)
KERNEL(printed_as_number)
// CHECK-DAG: scanned: distinct() confined(0) align(256 1)
KERNEL(scanned)
// CHECK-DAG: read_from_file: distinct() confined(0) align(256 1)
KERNEL(read_from_file)
static void test_text() {
  struct {
    int count;
    char name[20];
    float *a, *b;
  } job;
  const char *text = (const char *)foreign();
  sscanf(text, "%d", &job.count);
  strcpy(job.name, text);
  job.a = fresh();
  job.b = fresh();
  printf("%-8s: %d points\n", job.name, job.count);
  LAUNCH(after_parsing, job.a, job.b);
  float *c = fresh(), *d = fresh();
  printf("%16p", c);
  LAUNCH(printed, job.a, c);
  printf("%lx", (uintptr_t)d);
  LAUNCH(printed_as_number, job.a, d);
  sscanf(text, "%p", &job.b);
  LAUNCH(scanned, job.a, job.b);
  job.b = fresh();
  fread(&job.b, 8, 1, foreign());
  LAUNCH(read_from_file, job.a, job.b);
}

int main() {
  test_by_value();
  test_lambda();
  test_in_place();
  test_destructor();
  test_heap();
  test_summary();
  test_weak_store();
  test_union();
  test_bytes();
  test_integers();
  test_atomic();
  test_read_back();
  test_text();
}
