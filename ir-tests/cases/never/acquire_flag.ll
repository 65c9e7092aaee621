; The acquire load makes another agent's writes to %data visible in the middle of the kernel.
; Before LLVM 20, llc cannot compile an acquire load, so only the IR is judged there.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %if llvm-ge-20 %{ %llc < %t.profitable.ll | %expect no-nc %}
; RUN: %if llvm-ge-20 %{ %llc < %t.always.ll | %expect no-nc %}
; RUN: %if llvm-ge-20 %{ %llc < %t.never.ll | %expect no-nc %}
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.always.ll
;
; CHECK: load atomic i32, {{.*}} acquire

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %flag, ptr %data, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  br label %spin
spin:
  %f = load atomic i32, ptr %flag acquire, align 4
  %wait = icmp eq i32 %f, 0
  br i1 %wait, label %spin, label %ready
ready:
  %v.addr = getelementptr inbounds i32, ptr %data, i64 %i
  %v = load i32, ptr %v.addr, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
