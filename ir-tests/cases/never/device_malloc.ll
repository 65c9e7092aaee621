; Heap memory aliases no argument, but it is filled by this kernel before it is read.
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

@slot = internal addrspace(3) global ptr poison, align 8

declare noalias ptr @malloc(i64)

define ptx_kernel void @kernel(ptr noalias %out, i32 %x) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %write, label %join
write:
  %block = call ptr @malloc(i64 4)
  store i32 %x, ptr %block, align 4
  store ptr %block, ptr addrspace(3) @slot, align 8
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %p = load ptr, ptr addrspace(3) @slot, align 8
  %v = load i32, ptr %p, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
