; The last block to arrive reads a partial result that block 0 wrote in the same launch.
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

define ptx_kernel void @kernel(ptr %partial, ptr %arrived, ptr noalias %out, float %x) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %publish, label %exit
publish:
  %cta = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %b = zext i32 %cta to i64
  %mine.addr = getelementptr inbounds float, ptr %partial, i64 %b
  store float %x, ptr %mine.addr, align 4
  call void @llvm.nvvm.membar.gl()
  %seen = atomicrmw add ptr %arrived, i32 1 monotonic, align 4
  %n = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %now = add i32 %seen, 1
  %last = icmp eq i32 %now, %n
  br i1 %last, label %collect, label %exit
collect:
  call void @llvm.nvvm.membar.gl()
  %v = load float, ptr %partial, align 4
  store float %v, ptr %out, align 4
  br label %exit
exit:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
declare void @llvm.nvvm.membar.gl()
