; The kernel is one call to a function with noalias parameters and has no synchronisation.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal void @scale(ptr noalias %in, ptr noalias %out, i64 %i) alwaysinline {
  %v.addr = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %v.addr, align 4
  %w = fmul float %v, 3.0
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %w, ptr %dst, align 4
  ret void
}

define ptx_kernel void @kernel(ptr %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  call void @scale(ptr %in, ptr %out, i64 %i)
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
