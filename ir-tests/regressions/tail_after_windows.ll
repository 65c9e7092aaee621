; Shifted windows need no alignment, but the pairs after them do. So the iterations that go before
; the windows must be even in number.
; RUN: %checker %s | FileCheck %s
; CHECK: 3 on a fast path

; depth: 8
; launch: args=A+8,B,22,0
; launch: args=A+8,B,28,0
; launch: args=A+8,B,31,0
target triple = "nvptx64-nvidia-cuda"

; checker-expect: sum fast merge
define ptx_kernel void @sum(ptr align 8 %in, ptr %out, i64 %n, i64 %pitch) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %start = mul i64 %wide, %pitch
  %row = getelementptr [2 x i32], ptr %in, i64 %start
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %row, i64 %i
  %x = load i32, ptr %p, align 4
  %q = getelementptr i32, ptr %p, i64 1
  %y = load i32, ptr %q, align 4
  %both = sub i32 %x, %y
  %new = xor i32 %sum, %both
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %new, ptr %out, align 4
  ret void
}
