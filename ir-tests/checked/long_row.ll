; A row longer than the generator's, which runs the batch with the long cache hint and then the others.
; RUN: %checker %s | FileCheck %s
; CHECK: 3 of 3 launches compared, 3 on a fast path

; launch: args=A,B,1027,1028
; launch: args=A+4,B,1027,1028
; launch: args=A,B,528,1028
target triple = "nvptx64-nvidia-cuda"

; checker-expect: sum fast merge
define ptx_kernel void @sum(ptr %in, ptr %out, i64 %n, i64 %pitch) #0 {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = zext i32 %thread to i64
  %start = mul i64 %wide, %pitch
  %row = getelementptr i32, ptr %in, i64 %start
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %row, i64 %i
  %x = load i32, ptr %p, align 4
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %x
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %new, ptr %out, align 4
  ret void
}

attributes #0 = { "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
