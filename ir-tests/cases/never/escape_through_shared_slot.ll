; The noalias pointer is parked in shared memory and the reloaded copy writes the word that is read next.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-nc
; RUN: %llc < %t.always.ll | %expect no-nc
; RUN: %llc < %t.never.ll | %expect no-nc
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.always.ll
;
; CHECK: = load 

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@slots = internal addrspace(3) global [1024 x ptr] poison, align 8

define ptx_kernel void @kernel(ptr noalias %buf, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %p = getelementptr inbounds i32, ptr %buf, i64 %i
  %slot = getelementptr inbounds ptr, ptr addrspace(3) @slots, i64 %i
  store ptr %p, ptr addrspace(3) %slot, align 8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %copy = load ptr, ptr addrspace(3) %slot, align 8
  store i32 %tid, ptr %copy, align 4
  %v = load i32, ptr %p, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
