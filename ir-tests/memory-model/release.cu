// Whoever acquires a release may overwrite what was loaded before it, and ptxas sinks a `.nc` load
// below the release. So nothing in such a kernel is tagged. A relaxed update orders nothing, and a
// release in shared memory reaches only the block.
//
// RUN: %unrolled_ir %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -S %t.ll | FileCheck %s --implicit-check-not=!invariant.load
// RUN: %opt -passes='ptx-load-opt<guards=always;assume-noalias>' -S %t.ll | FileCheck %s --implicit-check-not=!invariant.load

__device__ float slot[32];
__device__ int done[32];
__device__ double out[32];
__shared__ int done_here[32];

#define TAKE(name, ...)                                                                                               \
  KERNEL name(int n) {                                                                                                \
    float v = slot[THREAD];                                                                                           \
    __VA_ARGS__;                                                                                                      \
    if (THREAD < n) out[THREAD] = v;                                                                                  \
  }

TAKE(release_store, __atomic_store_n(&done[THREAD], 1, __ATOMIC_RELEASE))
TAKE(sequential_store, __atomic_store_n(&done[THREAD], 1, __ATOMIC_SEQ_CST))
TAKE(release_add, __atomic_fetch_add(&done[THREAD], 1, __ATOMIC_RELEASE))
TAKE(acquire_release_or, __atomic_fetch_or(&done[THREAD], 1, __ATOMIC_ACQ_REL))
TAKE(release_exchange, __atomic_exchange_n(&done[THREAD], 1, __ATOMIC_RELEASE))
TAKE(sequential_exchange, __atomic_exchange_n(&done[THREAD], 1, __ATOMIC_SEQ_CST))
TAKE(release_swap, __atomic_compare_exchange_n(&done[THREAD], &n, 1, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
TAKE(release_in_assembly, asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(&done[THREAD]) : "memory"))

static __device__ __attribute__((noinline)) void give_back() { __atomic_store_n(&done[THREAD], 1, __ATOMIC_RELEASE); }
TAKE(release_in_callee, give_back())

// CHECK-LABEL: @relaxed_store(
// CHECK: load float, {{.*}} !invariant.load
TAKE(relaxed_store, __atomic_store_n(&done[THREAD], 1, __ATOMIC_RELAXED))
// CHECK-LABEL: @relaxed_add(
// CHECK: load float, {{.*}} !invariant.load
TAKE(relaxed_add, __atomic_fetch_add(&done[THREAD], 1, __ATOMIC_RELAXED))
// CHECK-LABEL: @shared_store(
// CHECK: load float, {{.*}} !invariant.load
TAKE(shared_store, __atomic_store_n(&done_here[THREAD], 1, __ATOMIC_RELEASE))
// CHECK-LABEL: @shared_add(
// CHECK: load float, {{.*}} !invariant.load
TAKE(shared_add, __atomic_fetch_add(&done_here[THREAD], 1, __ATOMIC_ACQ_REL))
