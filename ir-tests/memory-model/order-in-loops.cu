// A batch must not move a load above an update that acquires, once its thread has seen another's
// progress. It may move a load above a release, but no store below one.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<guards=always;assume-noalias>' -S | FileCheck %s

#define LOOP(name, before, within)                                                                                    \
  KERNEL name(float *out, const float *in, int *flag, int n) {                                                        \
    __shared__ int here;                                                                                              \
    before;                                                                                                           \
    for (int j = 0; j < n; j++) {                                                                                     \
      within;                                                                                                         \
      out[TID * n + j] = in[TID * n + j];                                                                             \
    }                                                                                                                 \
  }
#define LOOKS if (!__atomic_load_n(flag, __ATOMIC_RELAXED)) return
#define POLLS while (!__atomic_load_n(&here, __ATOMIC_RELAXED))

// CHECK-LABEL: @acquires(
// CHECK-NOT: ptx.batch
LOOP(acquires, LOOKS, __atomic_fetch_add(flag + j, 1, __ATOMIC_ACQUIRE))
// CHECK-LABEL: @acquires_in_block(
// CHECK-NOT: ptx.batch
LOOP(acquires_in_block, POLLS, __atomic_fetch_add(&here, 2, __ATOMIC_ACQUIRE))
// CHECK-LABEL: @acquires_sequentially(
// CHECK-NOT: ptx.batch
LOOP(acquires_sequentially, LOOKS, __atomic_fetch_add(flag + j, 1, __ATOMIC_SEQ_CST))
// CHECK-LABEL: @releases(
// CHECK: {{^}}ptx.batch:
// CHECK: store atomic
// CHECK-NOT: store atomic
// CHECK: store float
// CHECK-NOT: store <
LOOP(releases, , __atomic_store_n(flag + TID, j, __ATOMIC_RELEASE))
// CHECK-LABEL: @releases_in_block(
// CHECK: {{^}}ptx.batch:
// CHECK: store atomic
// CHECK-NOT: store atomic
// CHECK: store float
// CHECK-NOT: store <
LOOP(releases_in_block, POLLS, __atomic_store_n(&here, j, __ATOMIC_RELEASE))

// CHECK-LABEL: @counts(
// CHECK: ptx.batch
LOOP(counts, LOOKS, __atomic_fetch_add(flag + j, 1, __ATOMIC_RELAXED))
// CHECK-LABEL: @counts_in_block(
// CHECK: ptx.batch
LOOP(counts_in_block, POLLS, __atomic_fetch_add(&here, 2, __ATOMIC_RELAXED))
