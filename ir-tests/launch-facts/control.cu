// Calls, exceptions, threads and code that runs outside `main`.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// CHECK-DAG: through_calls: distinct(0/1) confined(0 1) align(256 256)
KERNEL(through_calls)
// CHECK-DAG: one_bad_caller: distinct() confined(0 1) align(256 256)
KERNEL(one_bad_caller)
NOINLINE void forward(float *a, float *b) { LAUNCH(through_calls, a, b); }
NOINLINE void forward_too(float *a, float *b) { LAUNCH(one_bad_caller, a, b); }
static void test_calls() {
  float *a = fresh(), *b = fresh();
  forward(a, b);
  forward(b, a);
  forward_too(a, b);
  forward_too(b, b);
}

// At -O3 an uncalled copy of this function remains.
// CHECK-DAG: inlined_everywhere: distinct(0/1) confined(0 1) align(256 256)
KERNEL(inlined_everywhere)
void inlined(float *a, float *b) { LAUNCH(inlined_everywhere, a, b); }
static void test_inlined() { inlined(fresh(), fresh()); }

// CHECK-DAG: exported: distinct() confined() align(1 1)
KERNEL(exported)
// CHECK-DAG: exported_in_place: distinct() {{.*}}
KERNEL(exported_in_place)
NOINLINE void never_called(float *a, float *b) { LAUNCH(exported, a, b); }
void never_called_in_place(float *a) { LAUNCH(exported_in_place, a, a); }
static void test_exported() {
  LAUNCH(exported, fresh(), fresh());
  LAUNCH(exported_in_place, fresh(), fresh());
}

// CHECK-DAG: virtual_call: distinct(0/1) confined(0 1) align(256 256)
KERNEL(virtual_call)
// CHECK-DAG: virtual_in_place: distinct() confined(0 1) align(256 256)
KERNEL(virtual_in_place)
struct Step {
  NOINLINE virtual void run(float *a, float *b) { LAUNCH(virtual_call, a, b), LAUNCH(virtual_in_place, a, b); }
};
struct InPlace : Step {
  NOINLINE void run(float *a, float *) override { LAUNCH(virtual_in_place, a, a); }
};
static void test_virtual() { (input() ? new Step : new InPlace)->run(fresh(), fresh()); }

// CHECK-DAG: after_no_throw: distinct(0/1) confined(0 1) align(256 256)
KERNEL(after_no_throw)
// CHECK-DAG: in_handler: distinct() confined(0 1) align(256 256)
KERNEL(in_handler)
NOINLINE static void borrow(float *&b, float *a) {
  float *own = b;
  b = a;
  input();
  b = own;
}
static void test_exceptions() {
  float *a = fresh(), *b = fresh();
  try {
    borrow(b, a);
    LAUNCH(after_no_throw, a, b);
  } catch (...) {
    LAUNCH(in_handler, a, b);
  }
}

// CHECK-DAG: in_thread: distinct(0/1) confined(0 1) align(256 256)
KERNEL(in_thread)
// CHECK-DAG: raced: distinct() confined(0 1) align(256 256)
KERNEL(raced)
// CHECK-DAG: thread_argument: distinct() confined() align(1 1)
KERNEL(thread_argument)
static float *first, *second, *contested;
static void *work(void *argument) {
  LAUNCH(in_thread, first, second);
  LAUNCH(thread_argument, ((float **)argument)[0], ((float **)argument)[1]);
  contested = first;
  return nullptr;
}
static void test_threads() {
  first = fresh();
  second = fresh();
  float *pair[] = {fresh(), fresh()};
  pthread_create(foreign(), 0, work, pair);
  contested = second;
  input();
  LAUNCH(raced, first, contested);
}

// A callback can run in the middle of the swap.
// CHECK-DAG: in_callback: distinct() confined(0 1) align(256 256)
KERNEL(in_callback)
static float *left, *right;
static void callback() { LAUNCH(in_callback, left, right); }
static void test_callback() {
  left = fresh();
  right = fresh();
  unseen((void *)callback);
  float *old = left;
  left = right;
  input();
  right = old;
}

// CHECK-DAG: global_objects: distinct(0/1) confined(0 1) align(256 256)
KERNEL(global_objects)
// CHECK-DAG: in_destructor: distinct() confined(0 1) align(256 256)
KERNEL(in_destructor)
static struct Buffer {
  float *data = fresh();
  ~Buffer() { LAUNCH(in_destructor, data, data); }
} source, target;
static void test_global_objects() { LAUNCH(global_objects, source.data, target.data); }

// CHECK-DAG: variadic: distinct() confined(0) align(256 1)
KERNEL(variadic)
NOINLINE static float *first_of(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  return __builtin_va_arg(list, float *);
}
static void test_variadic() { LAUNCH(variadic, fresh(), first_of(1, fresh())); }

int main() {
  test_calls();
  test_inlined();
  test_exported();
  test_virtual();
  test_exceptions();
  test_threads();
  test_callback();
  test_global_objects();
  test_variadic();
}
