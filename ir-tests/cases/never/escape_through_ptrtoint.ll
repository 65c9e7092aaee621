; The store address is rebuilt from the integer value of the noalias pointer and covers the byte that is
; loaded.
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

define ptx_kernel void @kernel(ptr noalias %buf, ptr noalias %out, i32 %x) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %off = shl i64 %i, 2
  %p = getelementptr inbounds i8, ptr %buf, i64 %off
  %bits = ptrtoint ptr %p to i64
  %down = and i64 %bits, -4
  %word = inttoptr i64 %down to ptr
  store i32 %x, ptr %word, align 4
  %v = load i8, ptr %p, align 1
  %dst = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 %v, ptr %dst, align 1
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
