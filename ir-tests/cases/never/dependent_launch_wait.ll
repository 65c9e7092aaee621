; The previous grid may still be writing %in until the wait returns.
;
; REQUIRES: llvm-ge-20
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-nc
; RUN: %llc < %t.always.ll | %expect no-nc
; RUN: %llc < %t.never.ll | %expect no-nc
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.always.ll
;
; CHECK: @llvm.nvvm.griddepcontrol.wait
; CHECK: load float,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  call void @llvm.nvvm.griddepcontrol.wait()
  %v.addr = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %v.addr, align 4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.griddepcontrol.wait()
