; One call passes a read-only buffer and the other a buffer the kernel has just written.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-plain
; RUN: %llc < %t.always.ll | %expect keeps-plain
; RUN: %llc < %t.never.ll | %expect keeps-plain
; RUN: FileCheck %s < %t.never.ll
;
; CHECK: = load float, {{.*}}, align {{[0-9]+(, !(tbaa|alias.scope|noalias) ![0-9]+)*$}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal float @fetch(ptr %p, i64 %k) noinline {
  %v.addr = getelementptr inbounds float, ptr %p, i64 %k
  %v = load float, ptr %v.addr, align 4
  ret float %v
}

define ptx_kernel void @kernel(ptr noalias readonly %in, ptr noalias %out, i64 %k) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %a = call float @fetch(ptr %in, i64 %i)
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %a, ptr %dst, align 4
  %b = call float @fetch(ptr %out, i64 %k)
  %s = fadd float %a, %b
  store float %s, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
