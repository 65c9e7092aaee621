// A loop between barriers, shuffles or atomics gets a fast copy, and none of those is duplicated.
// A loop with a barrier inside gets none.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll
// RUN: FileCheck %s --implicit-check-not='call void @llvm.nvvm.barrier' --implicit-check-not=atomicrmw < %t.ll
// RUN: %llc < %t.ll | %expect between=some-vector between=no-nc inside=no-vector then_reduces=some-vector

// CHECK-LABEL: @between(
// CHECK: call void @llvm.nvvm.barrier
// CHECK-DAG: = load <4 x {{.*}} align 16
// CHECK-DAG: call void @llvm.nvvm.barrier
KERNEL between(int *out, const int *in, int n) {
  int sum = 0;
  __syncthreads();
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  __syncthreads();
  out[TID] = sum;
}

// CHECK-LABEL: @inside(
// CHECK-NOT: ptx.fast
// CHECK: call void @llvm.nvvm.barrier
// CHECK-NOT: ptx.fast
// CHECK: call void @llvm.nvvm.barrier
// CHECK-NOT: ptx.fast
KERNEL inside(int *out, const int *in, int n) {
  int sum = 0;
  __syncthreads();
  for (int j = 0; j < n; j++) sum += in[TID * n + j], __syncthreads();
  out[TID] = sum;
}

// CHECK-LABEL: @then_reduces(
// CHECK-DAG: = load <4 x {{.*}} align 16
// CHECK-DAG: call i32 @llvm.nvvm.shfl.sync.down
// CHECK-DAG: atomicrmw add
// CHECK-NOT: call i32 @llvm.nvvm.shfl.sync.down
KERNEL then_reduces(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  __nvvm_atom_add_gen_i(out, sum + __nvvm_shfl_sync_down_i32(~0u, sum, 1, 31));
}
