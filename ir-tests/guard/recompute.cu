// What only outlives a loop's copy is computed again after it, if it comes from the kernel's arguments
// and the thread's place alone.
//
// RUN: %rolled_ir %s -o %t.ll
// RUN: %opt -passes=ptx-load-opt -S %t.ll | FileCheck %s
// RUN: printf 'version = 2\n[kernel.row_sum]\nrecompute = false\n' > %t.toml
// RUN: %opt -passes='ptx-load-opt<plan=%t.toml>' -S %t.ll | FileCheck %s --check-prefix=OFF

// CHECK-LABEL: @row_sum(
// CHECK: {{^}}ptx.leave:
// CHECK: asm "mov.u32 $0, %tid.x;"
// CHECK: {{^}}ptx.slow:
// OFF-LABEL: @row_sum(
// OFF: {{^}}ptx.leave:
// OFF-NOT: %tid.x
// OFF-LABEL: @loaded_place(
KERNEL row_sum(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// The loop may have overwritten `place[TID]`.
// CHECK-LABEL: @loaded_place(
// CHECK: {{^}}ptx.leave:
// CHECK-NOT: load
// CHECK: {{^}}ptx.slow:
KERNEL loaded_place(int *out, const int *in, const int *place, int n) {
  int row = place[TID];
  for (int j = 0; j < n; j++) out[row * n + j] = in[row * n + j];
  out[row] = 0;
}

// CHECK-LABEL: @clamped_place(
// CHECK: {{^}}ptx.leave:
// CHECK: @llvm.smin.i32
// CHECK: {{^}}ptx.slow:
KERNEL clamped_place(int *out, const int *in, int n, int last) {
  int row = __builtin_elementwise_min(int(TID), last), sum = 0;
  for (int j = 0; j < n; j++) sum += in[row * n + j];
  out[row] = sum;
}

// The batches leave a counter alone, which then follows from their number.
// CHECK-LABEL: @wide_counter(
// CHECK: {{^}}ptx.leave:
// CHECK: [[DONE:%.*]] = zext i32 %{{.*}} to i64{{$[[:space:]].*}} = icmp eq i64 [[DONE]],
// CHECK: {{^}}ptx.slow:
// CHECK: phi i64 [ [[DONE]], %ptx.leave ]
KERNEL wide_counter(int *out, const int *in, long n) {
  int sum = 0;
  for (long j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// In a nest, each turn of the outer loop would pay for it.
// CHECK-LABEL: @nested(
// CHECK: {{^}}ptx.leave:
// CHECK-NOT: %tid.x
KERNEL nested(int *out, const int *in, int n, int m) {
  int sum = 0;
  for (int k = 0; k < m; k++, sum *= 3)
    for (int j = 0; j < n; j++) sum += in[(TID * m + k) * n + j];
  out[TID] = sum;
}
