; One load of the stream has a type that the store cannot have, but the other may be anything.
; RUN: %checker %s | FileCheck %s
; CHECK: 2 of 2 launches compared, 1 on a fast path

; depth: 4
; launch: args=A,B,16
; launch: args=A,A+12,16
target triple = "nvptx64-nvidia-cuda"

; checker-expect: pairs fast merge
define ptx_kernel void @pairs(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = getelementptr [2 x i32], ptr %in, i64 %i, i64 0
  %second = getelementptr [2 x i32], ptr %in, i64 %i, i64 1
  %to = getelementptr [2 x i32], ptr %out, i64 %i, i64 0
  %real = load float, ptr %first, align 4, !tbaa !{!1, !1, i64 0}
  %any = load i32, ptr %second, align 4
  %bits = bitcast float %real to i32
  %sum = add i32 %bits, %any
  store i32 %sum, ptr %to, align 4, !tbaa !{!2, !2, i64 0}
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
