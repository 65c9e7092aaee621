; Records of 12 bytes are not 16-byte aligned, and a fourth lane would run past the last one.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-scalar
; RUN: %llc < %t.always.ll | %expect keeps-scalar
; RUN: %llc < %t.never.ll | %expect keeps-scalar
; RUN: FileCheck %s --implicit-check-not='load <' < %t.never.ll
;
; CHECK: = load float,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %p = getelementptr inbounds [3 x float], ptr %in, i64 %i
  %a = load float, ptr %p, align 4
  %b.addr = getelementptr inbounds float, ptr %p, i64 1
  %b = load float, ptr %b.addr, align 4
  %c.addr = getelementptr inbounds float, ptr %p, i64 2
  %c = load float, ptr %c.addr, align 4
  %ab = fadd float %a, %b
  %sum = fadd float %ab, %c
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
