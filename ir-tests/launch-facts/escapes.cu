// What unseen code or the device can reach. An exposed allocation is distinct, but not confined.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %summarize %t.0 | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %summarize %t.3 | FileCheck %s --match-full-lines --implicit-check-not=distinct

// CHECK-DAG: variable_escapes: distinct() confined(0) align(256 1)
KERNEL(variable_escapes)
// CHECK-DAG: holder_escapes: distinct() confined(0) align(256 1)
KERNEL(holder_escapes)
// CHECK-DAG: pointer_escapes: distinct(0/1) confined(0) align(256 256)
KERNEL(pointer_escapes)
static void test_unseen_calls() {
  float *a = fresh(), *b = fresh(), *c, *d = fresh(), **holder = &c;
  unseen(&b);
  LAUNCH(variable_escapes, a, b);
  unseen(&holder);
  c = fresh();
  input();
  LAUNCH(holder_escapes, a, c);
  LAUNCH(pointer_escapes, a, d);
  unseen(d);
}

// CHECK-DAG: data_copied: distinct(0/1) confined(0 1) align(256 256)
KERNEL(data_copied)
// CHECK-DAG: in_table: distinct(0/1) confined(0) align(256 256)
KERNEL(in_table)
// CHECK-DAG: in_table_later: distinct(0/1) confined(0) align(256 256)
KERNEL(in_table_later)
// CHECK-DAG: in_symbol: distinct(0/1) confined(0) align(256 256)
KERNEL(in_symbol)
// CHECK-DAG: in_managed: distinct(0/1) confined(0) align(256 256)
KERNEL(in_managed)
// CHECK-DAG: in_foreign: distinct(0/1) confined(0) align(256 256)
KERNEL(in_foreign)
__device__ float *device_pointer;
static void test_stored_on_device() {
  float *a = fresh(), *b = fresh(), *c = fresh(), *d = fresh(), *e = fresh(), *f = fresh();
  struct {
    float data[2], *pointer;
  } host = {{1, 2}, fresh()};
  cudaMemcpy(a, host.data, sizeof host.data);
  LAUNCH(data_copied, a, host.pointer);
  float *table[2] = {nullptr, b}, *later[1] = {f}, **managed;
  cudaMemcpy(fresh(), table, sizeof table);
  LAUNCH(in_table, a, b);
  cudaMemcpyAsync(fresh(), later, sizeof later);
  LAUNCH(in_table_later, a, f);
  cudaMemcpyToSymbol(&device_pointer, &c, sizeof c);
  LAUNCH(in_symbol, a, c);
  cudaMallocManaged(&managed, 64);
  managed[input()] = d;
  LAUNCH(in_managed, a, d);
  *(float **)foreign() = e;
  LAUNCH(in_foreign, a, e);
}

// CHECK-DAG: as_integer: distinct(0/1) confined(0) align(256 256)
// CHECK-DAG: in_host_struct: distinct() confined() align(256 1)
KERNEL(in_host_struct)
extern "C" __global__ void as_integer(float *, float *, uintptr_t) {}
static void test_hidden_arguments() {
  float *b = fresh(), *c = fresh(), *holder[1] = {c};
  LAUNCH(as_integer, fresh(), b, (uintptr_t)b + 4);
  LAUNCH(in_host_struct, c, (float *)holder);
}

// CHECK-DAG: configured: distinct(0/1) confined(0 1) align(256 256)
KERNEL(configured)
// CHECK-DAG: by_runtime_call: distinct(0/1) confined(0 1) align(256 256)
KERNEL(by_runtime_call)
// CHECK-DAG: by_runtime_call_in_place: distinct() confined(0 1) align(256 256)
KERNEL(by_runtime_call_in_place)
static void test_runtime_calls() {
  float *a = fresh(), *b = fresh();
  cudaFuncSetCacheConfig((void *)configured, 1);
  LAUNCH(configured, a, b);
  void *arguments[] = {&a, &b};
  cudaLaunchKernel((void *)by_runtime_call, 1, 1, arguments, 0, 0);
  arguments[1] = &a;
  cudaLaunchKernel((void *)by_runtime_call_in_place, 1, 1, arguments, 0, 0);
}

// No entry for address_passed.
KERNEL(address_passed)
// No entry for address_stored.
KERNEL(address_stored)
// No entry for cooperative.
KERNEL(cooperative)
// No entry for extended.
KERNEL(extended)
// No entry for in_graph.
KERNEL(in_graph)
// CHECK-DAG: shares_with_unlisted: distinct(0/1) confined(0) align(256 256)
KERNEL(shares_with_unlisted)
void (*volatile stored)(float *, float *);
static void test_kernel_addresses() {
  float *a = fresh(), *b = fresh(), *c = fresh();
  LAUNCH(address_passed, a, b);
  LAUNCH(address_stored, a, b);
  LAUNCH(cooperative, a, b);
  LAUNCH(extended, a, b);
  LAUNCH(in_graph, a, b);
  LAUNCH(shares_with_unlisted, c, b);
  unseen((void *)address_passed);
  stored = address_stored;
  cudaLaunchCooperativeKernel((void *)cooperative, 1, 1, (void **)foreign(), 0, 0);
  cudaLaunchKernelExC(foreign(), (void *)extended, (void **)foreign());
  void *node[] = {(void *)in_graph};
  cudaGraphAddKernelNode(0, 0, 0, 0, node);
}

int main() {
  test_unseen_calls();
  test_stored_on_device();
  test_hidden_arguments();
  test_runtime_calls();
  test_kernel_addresses();
}
