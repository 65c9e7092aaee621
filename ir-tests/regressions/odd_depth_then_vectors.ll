; Six floats a batch leave a row aligned to 8 bytes, so no batch of four may follow with one vector.
; RUN: %checker %s | FileCheck %s
; CHECK: 1 on a fast path

; depth: 6
; launch: args=A,B,10
target triple = "nvptx64-nvidia-cuda"

; checker-expect: sum fast merge
define ptx_kernel void @sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %new, %loop ]
  %p = getelementptr float, ptr %in, i64 %i
  %x = load float, ptr %p, align 4
  %new = fadd float %sum, %x
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %new, ptr %out, align 4
  ret void
}
