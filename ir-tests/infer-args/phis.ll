; Pointers are followed around a loop's phis: buffers that swap roles are both written.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect bumps=all-nc swaps=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @bumps(ptr noalias readonly %in, ptr noalias %out)
define ptx_kernel void @bumps(ptr %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %from = phi ptr [ %in, %entry ], [ %from.next, %loop ]
  %to = phi ptr [ %out, %entry ], [ %to.next, %loop ]
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %from.next = getelementptr i32, ptr %from, i64 1
  %to.next = getelementptr i32, ptr %to, i64 1
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @swaps(ptr noalias %in, ptr noalias %out)
define ptx_kernel void @swaps(ptr %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %from = phi ptr [ %in, %entry ], [ %to.next, %loop ]
  %to = phi ptr [ %out, %entry ], [ %from.next, %loop ]
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %from.next = getelementptr i32, ptr %from, i64 1
  %to.next = getelementptr i32, ptr %to, i64 1
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
