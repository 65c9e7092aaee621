; A double and two floats fill one aligned 16-byte record.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect vector
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect vector
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{<[0-9]+ x .*|i128,.*}} align {{8|16}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %p = getelementptr inbounds { double, float, float }, ptr %in, i64 %i
  %a = load double, ptr %p, align 8
  %b.addr = getelementptr inbounds float, ptr %p, i64 2
  %b = load float, ptr %b.addr, align 4
  %c.addr = getelementptr inbounds float, ptr %p, i64 3
  %c = load float, ptr %c.addr, align 4
  %bc = fadd float %b, %c
  %wide = fpext float %bc to double
  %sum = fadd double %a, %wide
  %dst = getelementptr inbounds double, ptr %out, i64 %i
  store double %sum, ptr %dst, align 8
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
