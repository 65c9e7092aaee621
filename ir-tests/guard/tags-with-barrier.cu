// Under guards=always, a kernel with a barrier gets tags behind a guard that covers the stores of
// the whole block. It gets none if another thread's address cannot be known.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<guards=always>' -S %t.in.ll -o %t.ll
// RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect by_thread=some-nc by_thread=keeps-plain by_data=no-nc
// RUN: %opt -passes=ptx-load-opt %t.in.ll | %llc | %expect no-nc

// The kernel itself never reads the block's size.
// CHECK-LABEL: @by_thread(
// CHECK: call void @llvm.nvvm.bar
// CHECK: @llvm.nvvm.read.ptx.sreg.ntid.x()
// CHECK: {{^}}ptx.fast:
// CHECK: !invariant.load
// CHECK-NOT: call void @llvm.nvvm.bar
KERNEL by_thread(int *out, const int *in, int *slot) {
  out[THREAD] = 0;
  __syncthreads();
  slot[THREAD] = in[THREAD];
}

// CHECK-LABEL: @by_data(
KERNEL by_data(int *out, const int *in, int *slot) {
  out[slot[THREAD]] = 0;
  __syncthreads();
  slot[THREAD] = in[THREAD];
}
