// Groups of lanes load and store each other's rows, once the whole warp is there.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'lanes = 4'
// RUN: %planned | grep coalesced | FileCheck %s --implicit-check-not='coalesced across'
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll > %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}
//
// The cost model takes it by itself, and a plan can choose another size or none.
// RUN: %plan
// RUN: %planned | FileCheck %s --check-prefix=DEFAULT
// RUN: %plan 'lanes = 8'
// RUN: %planned | grep 'loads of `in` coalesced across 8 lanes'
// RUN: %plan 'lanes = 1'
// RUN: %planned | not grep 'coalesced across'
// RUN: grep ptx.batch %t.ll && not grep -E 'shfl|bar.warp' %t.ll
//
// PTX has `activemask` from version 6.2 on.
// RUN: %plan 'lanes = 4'
// RUN: sed -i -E 's/\+ptx[0-9]+/+ptx61/; s/sm_90/sm_70/g' %t.in.ll
// RUN: %planned | not grep 'coalesced across'
// RUN: grep ptx.batch %t.ll && not grep -E 'activemask|shfl|vote' %t.ll

#define ROW(p) (p + TID * size_t(n))

// CHECK: [[@LINE+21]]:{{.*}} loads of `in` coalesced across 4 lanes
// DEFAULT: [[@LINE+20]]:{{.*}} loads of `in` coalesced across
// IR-LABEL: @sum(
// IR: [[WHOLE:%[0-9]+]] = icmp eq i32 %{{[0-9]+}}, -1
// IR-NEXT: br i1 [[WHOLE]], label %ptx.warp
// IR: {{^}}ptx.group:
// IR-NEXT: call void @llvm.nvvm.bar.warp.sync(i32 -1)
// IR-COUNT-4: {{load <4 x i32>|ld.global.*v4}}
// IR-COUNT-12: @llvm.nvvm.shfl.sync.bfly.i32(i32 -1,
// IR-COUNT-16: fadd
// IR: [[ALL:%[0-9]+]] = call i1 @llvm.nvvm.vote.all.sync(i32 -1,
// IR-NEXT: br i1 [[ALL]], label %ptx.batch{{[0-9]*}}, label %ptx.part
// PTX-LABEL: .entry sum(
// PTX-DAG: activemask.b32
// PTX-DAG: vote.sync.all.pred
// PTX-DAG: shfl.sync.idx.b32
// PTX-DAG: shfl.sync.bfly.b32
// PTX-DAG: bar.warp.sync
// PTX-LABEL: .entry scan(
KERNEL sum(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += ROW(in)[j];
  out[TID] = sum;
}

// A barrier follows the loads of a batch, and one its stores.
// CHECK-DAG: [[@LINE+12]]:{{.*}} loads of `in` coalesced across 4 lanes
// CHECK-DAG: [[@LINE+11]]:{{.*}} stores of `out` coalesced across 4 lanes
// IR-LABEL: @scan(
// IR: {{^}}ptx.group:
// IR-COUNT-4: {{load <4 x i32>|ld.global.*v4}}
// IR: call void @llvm.nvvm.bar.warp.sync(i32 -1)
// IR-COUNT-24: @llvm.nvvm.shfl.sync.bfly.i32(i32 -1,
// IR-COUNT-4: store <4 x i32>
// IR-NEXT: call void @llvm.nvvm.bar.warp.sync(i32 -1)
KERNEL scan(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++)
    ROW(out)[j] = sum += ROW(in)[j];
}

// In an element-wise body, the trades in and out cancel.
// CHECK-DAG: [[@LINE+10]]:{{.*}} loads of `in` coalesced across 4 lanes
// CHECK-DAG: [[@LINE+9]]:{{.*}} stores of `out` coalesced across 4 lanes
// IR-LABEL: @scale(
// IR: {{^}}ptx.group.pool:
// IR: {{^}}ptx.batch{{[0-9]*}}:
// IR-NOT: shfl
// IR-COUNT-4: store <4 x float>
// IR-NEXT: call void @llvm.nvvm.bar.warp.sync(i32 -1)
KERNEL scale(float *out, const float *in, const float *factors, int n) {
  for (int j = 0; j < n; j++)
    ROW(out)[j] = ROW(in)[j] * factors[TID];
}

// One lane's row may end before its group has read that far.
// IR-LABEL: @until_zero(
// IR: ptx.gate
// IR-NOT: shfl
KERNEL until_zero(int *out, const int *in, const int *keys, int n) {
  int sum = 0;
  for (int j = 0; j < n && keys[j]; j++) sum += ROW(in)[j];
  out[TID] = sum;
}

// No other lane can reach a row in local memory.
// IR-LABEL: @anywhere(
// IR: ptx.batch
// IR-NOT: shfl
// IR: {{^}}}
KERNEL anywhere(int *out, const int *in, int n) {
  int own[64], sum = 0;
  own[n & 63] = n;
  const int *row = n > 64 ? ROW(in) : own;
  for (int j = 0; j < n; j++) sum += row[j];
  out[TID] = sum;
}
