; The 32-bit add has no wrap flag, so the second index may be 0 while the first is 4294967295.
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

define ptx_kernel void @kernel(ptr noalias readonly %in, ptr noalias %out, i32 %start) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = zext i32 %start to i64
  %a.addr = getelementptr inbounds float, ptr %in, i64 %k
  %a = load float, ptr %a.addr, align 8
  %next = add i32 %start, 1
  %k1 = zext i32 %next to i64
  %b.addr = getelementptr inbounds float, ptr %in, i64 %k1
  %b = load float, ptr %b.addr, align 4
  %sum = fadd float %a, %b
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
