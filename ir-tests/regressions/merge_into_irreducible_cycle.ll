; The second load is in a cycle with two entries, which runs it again after a store. It must not be
; merged with the first.
; RUN: %checker %s

; launch: args=A,B,0
; launch: args=A,B,1
target triple = "nvptx64-nvidia-cuda"

; checker-expect: count refused
define ptx_kernel void @count(ptr align 16 %cells, ptr %out, i32 %way) {
entry:
  %first = load i32, ptr %cells, align 16
  %p = getelementptr i32, ptr %cells, i64 1
  %is_direct = icmp ne i32 %way, 0
  br i1 %is_direct, label %update, label %detour
detour:
  %before = phi i32 [ 0, %entry ], [ %next, %update ]
  br label %update
update:
  %i = phi i32 [ 0, %entry ], [ %before, %detour ]
  %second = load i32, ptr %p, align 4
  %sum = add i32 %first, %second
  store i32 %sum, ptr %p, align 4
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %detour, label %done
done:
  store i32 %sum, ptr %out, align 4
  ret void
}

; Without the cycle, they are merged.
; launch: kernel=count_once args=A,B
; checker-expect: count_once merge
define ptx_kernel void @count_once(ptr align 16 %cells, ptr %out) {
entry:
  %first = load i32, ptr %cells, align 16
  %p = getelementptr i32, ptr %cells, i64 1
  br label %update
update:
  %second = load i32, ptr %p, align 4
  %sum = add i32 %first, %second
  store i32 %sum, ptr %p, align 4
  store i32 %sum, ptr %out, align 4
  ret void
}
