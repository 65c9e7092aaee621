// Where allocations come from, and where in them a pointer lies.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// CHECK-DAG: kinds: distinct(0/1 0/2 0/3 1/2 1/3 2/3) confined(0 1 2 3) align(256 256 256 256)
extern "C" __global__ void kinds(float *, float *, float *, float *) {}
static void test_kinds() {
  float *a, *b, *c, *d;
  size_t pitch;
  cudaMalloc(&a, 64);
  cudaMallocManaged(&b, 64);
  cudaMallocAsync(&c, 64, 0);
  cudaMallocPitch(&d, &pitch, 8, 8);
  b[0] = 1;
  cudaMemset(a, 0, 64);
  cudaMemcpy(c, a, 64);
  LAUNCH(kinds, a, b, c, d);
  cudaFree(a);
}

// CHECK-DAG: one_pair: distinct(0/1 1/2) confined(0 1 2) align(256 256 256)
extern "C" __global__ void one_pair(float *, float *, float *) {}
static void test_one_pair() {
  float *a = fresh(), *b = fresh(), *c = fresh();
  LAUNCH(one_pair, a, b, c);
  if (input())
    LAUNCH(one_pair, a, b, a);
}

// CHECK-DAG: offsets: distinct(0/1) confined(0 1) align(16 32)
KERNEL(offsets)
// CHECK-DAG: slices: distinct() confined(0 1) align(256 4)
KERNEL(slices)
static void test_offsets() {
  float *a = fresh(), *b = fresh();
  LAUNCH(offsets, a + 4, b + 64);
  LAUNCH(offsets, a, b + 8 * input());
  LAUNCH(slices, a, a + input());
}

// CHECK-DAG: pool: distinct() confined(0 1) align(256 256)
KERNEL(pool)
// CHECK-DAG: out_parameter: distinct(0/1) confined(0 1) align(256 256)
KERNEL(out_parameter)
static char *arena;
NOINLINE static float *from_pool() {
  if (!arena)
    cudaMalloc(&arena, 1 << 20);
  return (float *)((arena += 256) - 256);
}
NOINLINE static void allocate(float **out) { *out = fresh(); }
static void test_wrappers() {
  float *a, *b;
  allocate(&a);
  allocate(&b);
  LAUNCH(out_parameter, a, b);
  LAUNCH(pool, from_pool(), from_pool());
}

// CHECK-DAG: cached: distinct() confined(0 1) align(256 256)
KERNEL(cached)
NOINLINE static float *cached_buffer() {
  static float *buffer;
  if (!buffer)
    buffer = fresh();
  return buffer;
}
static void test_cached() { LAUNCH(cached, cached_buffer(), cached_buffer()); }

// CHECK-DAG: fallback: distinct() confined(0 1) align(256 256)
KERNEL(fallback)
static void test_fallback() {
  float *a = fresh(), *b;
  if (cudaMalloc(&b, 64))
    b = a;
  LAUNCH(fallback, a, b);
}

// CHECK-DAG: optional: distinct(0/1) confined(0 1) align(256 256)
KERNEL(optional)
// CHECK-DAG: fixed_address: distinct() confined(0) align(256 1)
KERNEL(fixed_address)
// CHECK-DAG: unseen_result: distinct() confined(0) align(256 1)
KERNEL(unseen_result)
// CHECK-DAG: pinned: distinct() confined(0) align(256 1)
KERNEL(pinned)
// CHECK-DAG: symbol: distinct() confined(0) align(256 1)
KERNEL(symbol)
// CHECK-DAG: host_memory: distinct() confined(0) align(256 1)
KERNEL(host_memory)
__device__ float table[8];
static void test_other_sources() {
  float *a = fresh(), *host, *variable, local[4];
  cudaMallocHost(&host, 64);
  cudaGetSymbolAddress(&variable, table);
  LAUNCH(optional, a, input() ? fresh() : nullptr);
  LAUNCH(fixed_address, a, (float *)0x7f0000000000);
  LAUNCH(unseen_result, a, foreign());
  LAUNCH(pinned, a, host);
  LAUNCH(symbol, a, variable);
  LAUNCH(host_memory, a, local);
}

// The host's copy of a constant device variable does not hold its value.
// CHECK-DAG: from_constant: distinct() confined() align(1 1)
KERNEL(from_constant)
__device__ float *const table_address = table;
static void test_constant_symbol() {
  float *a = nullptr;
  cudaMemcpyFromSymbol(&a, &table_address, sizeof a);
  LAUNCH(from_constant, a, a);
}

// CHECK-DAG: reassigned: distinct(0/1) confined(0 1) align(256 256)
KERNEL(reassigned)
// CHECK-DAG: reassigned_later: distinct() confined(0 1) align(256 256)
KERNEL(reassigned_later)
static void test_reassigned() {
  float *a = fresh(), *b = a;
  cudaMalloc(&b, 64);
  LAUNCH(reassigned, a, b);
  for (int i = input(); i > 0; i--) {
    LAUNCH(reassigned_later, a, b);
    b = a;
  }
}

// CHECK-DAG: each_iteration: distinct(0/1) confined(0 1) align(256 256)
KERNEL(each_iteration)
// CHECK-DAG: last_iteration: distinct() confined(0 1) align(256 256)
KERNEL(last_iteration)
static void test_loop() {
  float *kept = fresh();
  while (input()) {
    float *a = fresh(), *b = fresh();
    LAUNCH(each_iteration, a, b);
    if (input())
      kept = a;
    LAUNCH(last_iteration, a, kept);
  }
}

// CHECK-DAG: filled_array: distinct(0/1) confined(0 1) align(256 256)
KERNEL(filled_array)
// CHECK-DAG: any_element: distinct() confined(0 1) align(256 256)
KERNEL(any_element)
static void test_array() {
  float *buffers[4];
#pragma nounroll
  for (int i = 0; i < 4; i++)
    buffers[i] = fresh();
  LAUNCH(filled_array, buffers[0], buffers[3]);
  LAUNCH(any_element, buffers[0], buffers[input()]);
}

int main() {
  test_kinds();
  test_one_pair();
  test_offsets();
  test_wrappers();
  test_cached();
  test_fallback();
  test_other_sources();
  test_constant_symbol();
  test_reassigned();
  test_loop();
  test_array();
}
