; Every level of the recursion reads the same unwritten noalias argument.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal float @tree_sum(ptr %p, i64 %n) noinline {
entry:
  %leaf = icmp ule i64 %n, 1
  br i1 %leaf, label %one, label %split
one:
  %v = load float, ptr %p, align 4
  ret float %v
split:
  %h = lshr i64 %n, 1
  %rest = sub i64 %n, %h
  %q = getelementptr inbounds float, ptr %p, i64 %h
  %l = call float @tree_sum(ptr %p, i64 %h)
  %r = call float @tree_sum(ptr %q, i64 %rest)
  %s = fadd float %l, %r
  ret float %s
}

define ptx_kernel void @kernel(ptr noalias %in, ptr %out, i64 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %v = call float @tree_sum(ptr %in, i64 %n)
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
