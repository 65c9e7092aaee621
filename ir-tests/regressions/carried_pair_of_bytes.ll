; A pair of bytes whose alignment a batch raises is loaded as a word, and must be carried as one.
; RUN: %checker %s

; options: guards=always;assume-align=16
; depth: 2
; launch: args=A,B,21
target triple = "nvptx64-nvidia-cuda"

; checker-expect: pairs fast
define ptx_kernel void @pairs(ptr noalias readonly %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %here = getelementptr i8, ptr %in, i64 %i
  %there = getelementptr i8, ptr %in, i64 %next
  %first = load <2 x i8>, ptr %here, align 1
  %second = load <2 x i8>, ptr %there, align 1
  %sum = add <2 x i8> %first, %second
  %to = getelementptr <2 x i8>, ptr %out, i64 %i
  store <2 x i8> %sum, ptr %to, align 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
