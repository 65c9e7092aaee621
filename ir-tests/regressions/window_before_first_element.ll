; A shifted window reaches back into the iterations before it. Records of five halves need eight of
; those, and a loop of seven must not go straight to the windows.
; RUN: %checker %s | FileCheck %s
; CHECK: 2 on a fast path

; depth: 4
; launch: args=A+2,B,7,1000
; launch: args=A+2,B,40,1000
target triple = "nvptx64-nvidia-cuda"

; checker-expect: sum fast merge
define ptx_kernel void @sum(ptr %in, ptr %out, i64 %n, i64 %pitch) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %start = mul i64 %wide, %pitch
  %row = getelementptr i16, ptr %in, i64 %start
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i16 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr [5 x i16], ptr %row, i64 %i
  %record = load [5 x i16], ptr %p, align 2
  %a = extractvalue [5 x i16] %record, 0
  %b = extractvalue [5 x i16] %record, 1
  %c = extractvalue [5 x i16] %record, 2
  %d = extractvalue [5 x i16] %record, 3
  %e = extractvalue [5 x i16] %record, 4
  %ab = add i16 %a, %b
  %cd = sub i16 %c, %d
  %abcd = xor i16 %ab, %cd
  %all = add i16 %abcd, %e
  %new = add i16 %sum, %all
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i16 %new, ptr %out, align 2
  ret void
}
