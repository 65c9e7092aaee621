; Both pointer operands of the tensor copy are read-only, and the address it writes, which may be %in, is
; hidden in the descriptor.
;
; REQUIRES: llvm-ge-21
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

@tile = external addrspace(3) global [0 x i32], align 128

define ptx_kernel void @kernel(ptr %map, ptr %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %cell = getelementptr i32, ptr addrspace(3) @tile, i64 %i
  store i32 %tid, ptr addrspace(3) %cell, align 4
  call void @llvm.nvvm.fence.proxy.async()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %write, label %join
write:
  call void @llvm.nvvm.cp.async.bulk.tensor.s2g.tile.1d(ptr addrspace(3) @tile, ptr %map, i32 0, i64 0, i1 false)
  call void @llvm.nvvm.cp.async.bulk.commit.group()
  call void @llvm.nvvm.cp.async.bulk.wait.group(i32 0)
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v.addr = getelementptr inbounds i32, ptr %in, i64 %i
  %v = load i32, ptr %v.addr, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.cp.async.bulk.tensor.s2g.tile.1d(ptr addrspace(3), ptr, i32, i64, i1)
declare void @llvm.nvvm.cp.async.bulk.commit.group()
declare void @llvm.nvvm.cp.async.bulk.wait.group(i32)
declare void @llvm.nvvm.fence.proxy.async()
