; The kernel's body is an exported function that other modules may call on written or shared memory.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-plain
; RUN: %llc < %t.always.ll | %expect keeps-plain
; RUN: %llc < %t.never.ll | %expect keeps-plain
; RUN: FileCheck %s < %t.always.ll
;
; CHECK-LABEL: define void @body(
; CHECK-NOT: !invariant.load
; CHECK: ret void

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @body(ptr noalias readonly %in, ptr noalias %out, i64 %i) noinline {
  %v.addr = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %v.addr, align 4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

define ptx_kernel void @kernel(ptr noalias readonly %in, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  call void @body(ptr %in, ptr %out, i64 %i)
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
