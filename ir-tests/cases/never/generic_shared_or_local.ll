; The callee's pointer is noalias and readonly but points to shared memory in one call and local memory in the
; other.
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

@tile = internal addrspace(3) global [1024 x i32] poison, align 4

define internal i32 @fetch(ptr noalias readonly %p, i64 %k) noinline {
  %v.addr = getelementptr inbounds i32, ptr %p, i64 %k
  %v = load i32, ptr %v.addr, align 4
  ret i32 %v
}

define ptx_kernel void @kernel(ptr noalias %out, i64 %k) {
entry:
  %own = alloca [2 x i32], align 4
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  store i32 %tid, ptr %own, align 4
  %second.addr = getelementptr inbounds i32, ptr %own, i64 1
  store i32 7, ptr %second.addr, align 4
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %cell.addr = getelementptr inbounds i32, ptr %shared, i64 %i
  store i32 %tid, ptr %cell.addr, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %bit = and i64 %k, 1
  %a = call i32 @fetch(ptr %shared, i64 %k)
  %b = call i32 @fetch(ptr %own, i64 %bit)
  %s = add i32 %a, %b
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %s, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
