; The base is 16-byte aligned but an odd pitch leaves most rows only 2-byte aligned.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-scalar
; RUN: %llc < %t.always.ll | %expect keeps-scalar
; RUN: %llc < %t.never.ll | %expect keeps-scalar
; RUN: FileCheck %s --implicit-check-not='load <' < %t.never.ll
;
; CHECK: = load half,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out, i64 %pitch) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = mul nsw i64 %i, %pitch
  %p = getelementptr inbounds half, ptr %in, i64 %k
  %a = load half, ptr %p, align 2
  %b.addr = getelementptr inbounds half, ptr %p, i64 1
  %b = load half, ptr %b.addr, align 2
  %c.addr = getelementptr inbounds half, ptr %p, i64 2
  %c = load half, ptr %c.addr, align 2
  %d.addr = getelementptr inbounds half, ptr %p, i64 3
  %d = load half, ptr %d.addr, align 2
  %ab = fadd half %a, %b
  %abc = fadd half %ab, %c
  %sum = fadd half %abc, %d
  %dst = getelementptr inbounds half, ptr %out, i64 %i
  store half %sum, ptr %dst, align 2
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
