; The source of the fixed-size copy is a noalias argument that nothing writes.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias align 16 %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %src = getelementptr inbounds [32 x i8], ptr %in, i64 %i
  %dst = getelementptr inbounds [32 x i8], ptr %out, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %dst, ptr align 16 %src, i64 32, i1 false)
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
