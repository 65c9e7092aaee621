; The kernel stores only to shared memory, and a block barrier admits no writer from outside the block.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [1024 x i32] poison, align 4

define ptx_kernel void @kernel(ptr %in) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %v.addr = getelementptr inbounds i32, ptr %in, i64 %i
  %v = load i32, ptr %v.addr, align 4
  %mine = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %i
  store i32 %v, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = lshr i64 %i, 1
  %up = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %j
  %parent = load i32, ptr addrspace(3) %up, align 4
  %bad = icmp sgt i32 %parent, %v
  br i1 %bad, label %fail, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.trap()
