; Each i1 occupies its own byte at an unaligned address, whereas a vector of i1 is packed into bits.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-scalar
; RUN: %llc < %t.always.ll | %expect keeps-scalar
; RUN: %llc < %t.never.ll | %expect keeps-scalar
; RUN: FileCheck %s --implicit-check-not='load <' < %t.never.ll
;
; CHECK: = load i1,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = shl nuw nsw i64 %i, 2
  %p = getelementptr inbounds i8, ptr %in, i64 %k
  %a = load i1, ptr %p, align 1
  %b.addr = getelementptr inbounds i1, ptr %p, i64 1
  %b = load i1, ptr %b.addr, align 1
  %c.addr = getelementptr inbounds i1, ptr %p, i64 2
  %c = load i1, ptr %c.addr, align 1
  %d.addr = getelementptr inbounds i1, ptr %p, i64 3
  %d = load i1, ptr %d.addr, align 1
  %ab = add i1 %a, %b
  %abc = add i1 %ab, %c
  %sum = add i1 %abc, %d
  %r = zext i1 %sum to i32
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %r, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
