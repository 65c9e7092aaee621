; The noalias pointers pass through a private array that does not escape and are only read.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias %x, ptr noalias %y, ptr noalias %out) {
entry:
  %list = alloca [2 x ptr], align 8
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  store ptr %x, ptr %list, align 8
  %second.addr = getelementptr inbounds ptr, ptr %list, i64 1
  store ptr %y, ptr %second.addr, align 8
  %which = and i64 %i, 1
  %p.addr = getelementptr inbounds ptr, ptr %list, i64 %which
  %p = load ptr, ptr %p.addr, align 8
  %v.addr = getelementptr inbounds float, ptr %p, i64 %i
  %v = load float, ptr %v.addr, align 4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
