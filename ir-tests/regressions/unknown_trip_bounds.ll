; With a run-time step, nothing bounds the trip count from below. The cost model once overflowed on that.
; RUN: %opt -passes=ptx-load-opt -S %s | FileCheck %s
; CHECK: ptx.fast

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sum(ptr %in, ptr %out, i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr [2 x i32], ptr %in, i32 %i
  %q = getelementptr i32, ptr %p, i64 1
  %x = load i32, ptr %p, align 4
  %y = load i32, ptr %q, align 4
  %both = sub i32 %x, %y
  %new = xor i32 %sum, %both
  %next = add nsw i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %new, ptr %out, align 4
  ret void
}
