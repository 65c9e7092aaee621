; The first store lowers the loop's bound. A batch would see that only after it had loaded indices
; beyond the new bound.
; RUN: %checker %s

; depth: 4
; launch: args=A,B,A fill=B:index32:1 set=A+0:4:40
target triple = "nvptx64-nvidia-cuda"

; checker-expect: scatter refused
define ptx_kernel void @scatter(ptr %bound, ptr %indices, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %indices, i32 %i
  %index = load i32, ptr %from, align 4
  %to = getelementptr i32, ptr %out, i32 %index
  store i32 1, ptr %to, align 4
  %next = add nsw i32 %i, 1
  %n = load i32, ptr %bound, align 4
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With a bound that no store can reach, the indices are loaded in batches.
; launch: kernel=scatter_to_fixed_bound args=40,B,A fill=B:index32:1
; checker-expect: scatter_to_fixed_bound fast merge
define ptx_kernel void @scatter_to_fixed_bound(i32 %n, ptr %indices, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %indices, i32 %i
  %index = load i32, ptr %from, align 4
  %to = getelementptr i32, ptr %out, i32 %index
  store i32 1, ptr %to, align 4
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
