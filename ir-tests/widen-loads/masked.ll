; A masked access is one vector if its mask is full and its address aligned, and leaves other loads their
; tags. Three lanes make no vector, and a masked store still counts as a write.
;
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect four=some-vector four=keeps-scalar three=no-vector three=some-nc written=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @four(
; CHECK-DAG: = load <4 x float>, {{.*}} align 16, !invariant.load
; CHECK-DAG: call <4 x float> @llvm.masked.load
; CHECK-DAG: store <4 x float> {{.*}} align 16
; CHECK-DAG: call void @llvm.masked.store
define ptx_kernel void @four(ptr noalias %out, ptr %in, <4 x i32> %ends) {
  %mask = icmp sgt <4 x i32> %ends, zeroinitializer
  %v = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %in, i32 4, <4 x i1> %mask, <4 x float> zeroinitializer)
  call void @llvm.masked.store.v4f32.p0(<4 x float> %v, ptr %out, i32 4, <4 x i1> %mask)
  ret void
}

; CHECK-LABEL: @three(
; CHECK: load i32, {{.*}} !invariant.load
; CHECK-NOT: = load
define ptx_kernel void @three(ptr noalias %out, ptr %in, ptr %count) {
  %n = load i32, ptr %count
  %ends = insertelement <3 x i32> zeroinitializer, i32 %n, i32 1
  %mask = icmp sgt <3 x i32> %ends, zeroinitializer
  %v = call <3 x float> @llvm.masked.load.v3f32.p0(ptr %in, i32 4, <3 x i1> %mask, <3 x float> zeroinitializer)
  call void @llvm.masked.store.v3f32.p0(<3 x float> %v, ptr %out, i32 4, <3 x i1> %mask)
  ret void
}

; CHECK-LABEL: @written(
; CHECK-NOT: !invariant.load
; CHECK: ret void
define ptx_kernel void @written(ptr %out, ptr %in, <4 x i32> %ends) {
  %mask = icmp sgt <4 x i32> %ends, zeroinitializer
  %v = load <4 x float>, ptr %in, align 16
  call void @llvm.masked.store.v4f32.p0(<4 x float> %v, ptr %out, i32 4, <4 x i1> %mask)
  ret void
}

declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, i32, <4 x i1>, <4 x float>)
declare <3 x float> @llvm.masked.load.v3f32.p0(ptr, i32, <3 x i1>, <3 x float>)
declare void @llvm.masked.store.v4f32.p0(<4 x float>, ptr, i32, <4 x i1>)
declare void @llvm.masked.store.v3f32.p0(<3 x float>, ptr, i32, <3 x i1>)
