// A loop with barriers or shuffles issues its next iteration's loads before its threads meet.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan
// RUN: %planned | grep -E 'this loop|next iteration' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %plan 'pipeline = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='next iteration'
// RUN: not grep ptx.lookahead %t.ll
// OFF: no fast copy of this loop: the call of `llvm.nvvm.barrier{{.*}} must not be copied

__shared__ int tile[256];

// CHECK: [[@LINE+9]]:{{.*}} issued the next iteration's load of `in` before the call of `llvm.nvvm.barrier
// IR-LABEL: @tiles(
// IR: {{^}}ptx.first:
// IR: load i32
// IR: {{^}}ptx.lookahead:
// IR: load i32
KERNEL tiles(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) {
    tile[THREAD] = in[j * 256 + THREAD];
    __syncthreads();
    sum += tile[255 - THREAD];
    __syncthreads();
  }
  out[TID] = sum;
}

// Another thread may write the next tile between the barriers, so it is only prefetched.
// CHECK: [[@LINE+8]]:{{.*}} in small launches, prefetched the next iteration's load of `in`
// IR-LABEL: @feeds(
// IR: {{^}}ptx.lookahead:
// IR-NOT: load
// IR: prefetch.global.L2
// IR-LABEL: @shuffles(
KERNEL feeds(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) {
    tile[THREAD] = in[j * 256 + THREAD];
    __syncthreads();
    out[j * 256 + THREAD] = tile[255 - THREAD];
    __syncthreads();
  }
}

// CHECK: [[@LINE+9]]:{{.*}} issued the next iteration's load of `in` before the call of `llvm.nvvm.shfl
// IR: {{^}}ptx.lookahead:
// IR: icmp slt i32 {{.*}}, %limit
// IR: br i1
// IR: load i32
KERNEL shuffles(int *out, const int *in, int n, int limit) {
  int sum = 0;
  for (int j = 0; j < n; j++) {
    int i = j * 32 + THREAD;
    sum += __nvvm_shfl_sync_bfly_i32(-1, i < limit ? in[i] : 0, 1, 31);
  }
  out[TID] = sum;
}

// Whether there is a next iteration is known only after the shuffle.
// CHECK: [[@LINE+7]]:{{.*}} no fast copy of this loop: the call of `llvm.nvvm.shfl{{.*}} must not be copied
// CHECK-NOT: next iteration
// IR-LABEL: @stops(
// IR-NOT: ptx.lookahead
KERNEL stops(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) {
    sum += __nvvm_shfl_sync_bfly_i32(-1, in[j * 32 + THREAD], 1, 31);
    if (sum < 0) break;
  }
  out[TID] = sum;
}
