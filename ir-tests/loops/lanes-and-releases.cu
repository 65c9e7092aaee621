// A release may tell another thread that a lane has read its row, before that lane's group has.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %plan 'depth = 4' 'lanes = 4'
// RUN: %planned > %t.remarks
// RUN: FileCheck %s < %t.ll

#define ROW (in + TID * size_t(n))

// CHECK-LABEL: @releases(
// CHECK-NOT: shfl
// CHECK: ptx.batch
// CHECK-NOT: shfl
KERNEL releases(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    if (ROW[j] == 42) __atomic_store_n(out, j, __ATOMIC_RELEASE);
}

// CHECK-LABEL: @relaxed(
// CHECK: call i32 @llvm.nvvm.shfl.sync.bfly
KERNEL relaxed(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    if (ROW[j] == 42) __atomic_store_n(out, j, __ATOMIC_RELAXED);
}
