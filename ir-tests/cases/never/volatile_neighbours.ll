; Volatile loads must keep their number and width.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-vector
; RUN: %llc < %t.always.ll | %expect no-vector
; RUN: %llc < %t.never.ll | %expect no-vector
; RUN: FileCheck %s --implicit-check-not='load <' < %t.always.ll
;
; CHECK-COUNT-2: load volatile i32,
; CHECK-NOT: = load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr align 16 %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %a = load volatile i32, ptr %in, align 8
  %p1 = getelementptr inbounds i32, ptr %in, i64 1
  %b = load volatile i32, ptr %p1, align 4
  %sum = add i32 %a, %b
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
