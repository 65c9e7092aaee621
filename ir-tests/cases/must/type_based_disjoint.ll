; The kernel loads only floats, stores only ints and has no synchronisation.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %src = getelementptr inbounds float, ptr %in, i64 %i
  %v = load float, ptr %src, align 4, !tbaa !4
  %r = fptosi float %v to i32
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %r, ptr %dst, align 4, !tbaa !5
  ret void
}

!0 = !{!"Simple C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!"int", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
