; Another agent fills %data and then raises the flag while this kernel runs, so neither is invariant although
; the kernel writes neither.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-nc
; RUN: %llc < %t.always.ll | %expect no-nc
; RUN: %llc < %t.never.ll | %expect no-nc
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.always.ll
;
; CHECK: load volatile i32,
; CHECK: @llvm.nvvm.membar.sys
; CHECK: load i32,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %flag, ptr %data, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  br label %spin
spin:
  %f = load volatile i32, ptr %flag, align 4
  %wait = icmp eq i32 %f, 0
  br i1 %wait, label %spin, label %ready
ready:
  call void @llvm.nvvm.membar.sys()
  %v.addr = getelementptr inbounds i32, ptr %data, i64 %i
  %v = load i32, ptr %v.addr, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.membar.sys()
