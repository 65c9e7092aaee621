; Alignment differs between threads, so a guard on it would diverge and must not enclose the barrier.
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

@tile = internal addrspace(3) global [1024 x float] poison, align 4

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out, i64 %pitch) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = mul nsw i64 %i, %pitch
  %p = getelementptr inbounds float, ptr %in, i64 %k
  %a = load float, ptr %p, align 4
  %b.addr = getelementptr inbounds float, ptr %p, i64 1
  %b = load float, ptr %b.addr, align 4
  %c.addr = getelementptr inbounds float, ptr %p, i64 2
  %c = load float, ptr %c.addr, align 4
  %d.addr = getelementptr inbounds float, ptr %p, i64 3
  %d = load float, ptr %d.addr, align 4
  %ab = fadd float %a, %b
  %abc = fadd float %ab, %c
  %sum = fadd float %abc, %d
  %mine = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %i
  store float %sum, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = lshr i64 %i, 1
  %other = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %j
  %r = load float, ptr addrspace(3) %other, align 4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %r, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
