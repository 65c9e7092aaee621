; With %out one element past %in, the store changes the second loaded element.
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

define ptx_kernel void @kernel(ptr align 16 %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = shl nuw nsw i64 %i, 1
  %p = getelementptr inbounds float, ptr %in, i64 %k
  %a = load float, ptr %p, align 8
  %o.addr = getelementptr inbounds float, ptr %out, i64 %k
  store float %a, ptr %o.addr, align 4
  %b.addr = getelementptr inbounds float, ptr %p, i64 1
  %b = load float, ptr %b.addr, align 4
  %sum = fadd float %a, %b
  store float %sum, ptr %o.addr, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
