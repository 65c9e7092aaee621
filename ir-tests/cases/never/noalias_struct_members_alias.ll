; noalias and readonly on a struct describe the struct, not the buffers its members point to.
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

define ptx_kernel void @kernel(ptr noalias readonly byval({ ptr, ptr }) align 8 %args) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %in = load ptr, ptr %args, align 8
  %out.addr = getelementptr inbounds ptr, ptr %args, i64 1
  %out = load ptr, ptr %out.addr, align 8
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float 1.0, ptr %dst, align 4
  %v.addr = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %v.addr, align 4
  %w = fadd float %v, 2.0
  store float %w, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
