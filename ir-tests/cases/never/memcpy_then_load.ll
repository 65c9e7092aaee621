; The destination of the memcpy is read back afterwards.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-plain
; RUN: %llc < %t.always.ll | %expect keeps-plain
; RUN: %llc < %t.never.ll | %expect keeps-plain
; RUN: FileCheck %s < %t.never.ll
;
; CHECK: = load i8, {{.*}}, align {{[0-9]+(, !(tbaa|alias.scope|noalias) ![0-9]+)*$}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias %buf, ptr noalias %out, i64 %n, i64 %k) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %seed = alloca [16 x i8], align 1
  store i128 1234567, ptr %seed, align 1
  %off = shl i64 %i, 4
  %row = getelementptr inbounds i8, ptr %buf, i64 %off
  %len = and i64 %n, 15
  call void @llvm.memcpy.p0.p0.i64(ptr %row, ptr %seed, i64 %len, i1 false)
  %v.addr = getelementptr inbounds i8, ptr %row, i64 %k
  %v = load i8, ptr %v.addr, align 1
  %dst = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 %v, ptr %dst, align 1
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
