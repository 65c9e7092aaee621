; Effects reach a fixed point over mutual recursion, so a swap of arguments on the way round is seen.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect keeps_order=all-nc swaps_order=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @keeps_order(ptr noalias readonly %in, ptr noalias %out)
define ptx_kernel void @keeps_order(ptr %in, ptr noalias %out) {
  call void @copy(ptr %in, ptr %out)
  ret void
}

; CHECK: @swaps_order(ptr {{(noalias )?}}%in, ptr noalias %out)
define ptx_kernel void @swaps_order(ptr %in, ptr noalias %out) {
  call void @bounce(ptr %in, ptr %out)
  ret void
}

define internal void @copy(ptr %from, ptr %to) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i32 %v, 0
  br i1 %more, label %again, label %done
again:
  call void @copy_next(ptr %from, ptr %to)
  br label %done
done:
  ret void
}

define internal void @copy_next(ptr %from, ptr %to) {
  %next = getelementptr i32, ptr %from, i64 1
  call void @copy(ptr %next, ptr %to)
  ret void
}

define internal void @bounce(ptr %from, ptr %to) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i32 %v, 0
  br i1 %more, label %again, label %done
again:
  call void @bounce_next(ptr %from, ptr %to)
  br label %done
done:
  ret void
}

define internal void @bounce_next(ptr %from, ptr %to) {
  %next = getelementptr i32, ptr %from, i64 1
  call void @bounce(ptr %to, ptr %next)
  ret void
}
