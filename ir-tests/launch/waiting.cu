// A kernel that may wait for another block is left alone. One that only looks at what others
// wrote, waits within its block, retries a compare-and-swap or searches a texture, gets its copy.
//
// RUN: %device %s %with_plugin -o %t.ptx 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not='left the function' < %t.remarks
// RUN: %expect by_volatile=no-vector by_acquire=no-vector by_update=no-vector by_lock=no-vector \
// RUN:   by_assembly=no-vector in_assembly=no-vector in_callee=no-vector through_callee=no-vector \
// RUN:   by_recursion=no-vector looks_once=some-vector in_block=some-vector retries=some-vector \
// RUN:   counts=some-vector searches_texture=some-vector < %t.ptx

// Older versions of llc cannot compile an acquire.
#define ACQUIRE (__clang_major__ < 20 ? __ATOMIC_RELAXED : __ATOMIC_ACQUIRE)

#define WAITS(name, ...)                                                                                              \
  KERNEL name(float *out, const float *in, int *flag, int n) {                                                        \
    __VA_ARGS__;                                                                                                      \
    float sum = 0;                                                                                                    \
    for (int j = 0; j < n; j++) sum += in[TID * n + j];                                                               \
    out[TID] = sum;                                                                                                   \
  }

// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks, {{.*}}, and no ptxas= is there to count them
WAITS(by_volatile, while (*(volatile int *)flag < n))
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(by_acquire, while (__atomic_load_n(flag, ACQUIRE) < n))
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(by_update, while (__nvvm_atom_add_gen_i(flag, 0) < n))
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(by_lock, while (__nvvm_atom_cas_gen_i(flag, 0, 1)))

#define LOAD(to) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(to) : "l"(flag) : "memory")
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(by_assembly, int seen; do LOAD(seen); while (seen < n))

#define SPIN "{ .reg .b32 v; .reg .pred p; again: ld.volatile.b32 v, [%0]; setp.eq.b32 p, v, 0; @p bra again; }"
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(in_assembly, asm volatile(SPIN ::"l"(flag) : "memory"))

static __device__ __attribute__((noinline)) void wait(volatile int *flag) { while (!*flag); }
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks, {{.*}} from running [-Rpass
WAITS(in_callee, wait(flag))

static __device__ __attribute__((noinline)) int look(volatile int *flag) { return *flag; }
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(through_callee, while (!look(flag)))

static __device__ __attribute__((noinline)) int tries(volatile int *flag) { return *flag ? 1 : 3 / tries(flag); }
// CHECK: :[[@LINE+1]]:{{.*}} left the function alone: it may wait for other blocks
WAITS(by_recursion, flag[1] = tries(flag))

WAITS(looks_once, if (*(volatile int *)flag) return)
WAITS(in_block, volatile __shared__ int ready; if (THREAD == 0) ready = 1; while (!ready))
WAITS(retries, int old = *flag, was; do old = __nvvm_atom_cas_gen_i(flag, was = old, old * 3); while (old != was))
WAITS(counts, for (int k = 0; k < n; k++) __nvvm_atom_add_gen_i(flag + k, 1))

// As clang's headers write `tex1Dfetch`.
#define FETCH(to, k) asm("tex.1d.v4.s32.s32 {%0, %1, %2, %3}, [%4, {%5}];" \
                         : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "l"(flag), "r"(k))
WAITS(searches_texture, int texel[4]; do FETCH(texel, n); while (texel[0] < --n))
