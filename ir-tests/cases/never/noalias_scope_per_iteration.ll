; The scope is declared inside the loop, so one iteration may read what the previous one wrote.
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

define ptx_kernel void @kernel(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %src = getelementptr inbounds float, ptr %in, i64 %k
  %v = load float, ptr %src, align 4, !alias.scope !2
  %w = fadd float %v, 1.0
  %dst = getelementptr inbounds float, ptr %out, i64 %k
  store float %w, ptr %dst, align 4, !noalias !2
  %next = add nuw nsw i64 %k, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !"step"}
!1 = distinct !{!1, !0, !"step: src"}
!2 = !{!1}

declare void @llvm.experimental.noalias.scope.decl(metadata)
