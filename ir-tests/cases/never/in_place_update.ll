; The only loaded location is overwritten by the same thread, so it is not invariant even though the store
; comes last.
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

define ptx_kernel void @kernel(ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %v.addr = getelementptr inbounds float, ptr %out, i64 %i
  %v = load float, ptr %v.addr, align 4
  %w = fmul float %v, 2.0
  store float %w, ptr %v.addr, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
