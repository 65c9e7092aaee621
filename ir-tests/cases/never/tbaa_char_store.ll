; A store of character type may change a float.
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

define ptx_kernel void @kernel(ptr %in, ptr %bytes, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %off = shl i64 %i, 2
  %byte = getelementptr inbounds i8, ptr %bytes, i64 %off
  store i8 0, ptr %byte, align 1, !tbaa !3
  %src = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %src, align 4, !tbaa !4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

!0 = !{!"Simple C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
