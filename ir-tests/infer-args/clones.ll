; A callee is cloned when its callers differ, and only the caller that proves the fact gets the clone.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load --implicit-check-not=define < %t.ll
; RUN: %llc < %t.ll | %expect first=all-nc second=all-nc overlapping=no-nc

target triple = "nvptx64-nvidia-cuda"

define internal i32 @get(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: define {{.*}} @first(
; CHECK-NEXT: call i32 [[INVARIANT:@[^(]+]](
define ptx_kernel void @first(ptr %in, ptr noalias %out) {
  %v = call i32 @get(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; Callers that agree share one clone.
; CHECK: define {{.*}} @second(
; CHECK-NEXT: call i32 [[INVARIANT]](
define ptx_kernel void @second(ptr %in, ptr noalias %out) {
  %v = call i32 @get(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; CHECK: define {{.*}} @overlapping(
; CHECK-NEXT: call i32 [[PLAIN:@[^(]+]](
define ptx_kernel void @overlapping(ptr %in, ptr %out) {
  %v = call i32 @get(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; CHECK: define internal i32 [[PLAIN]](
; CHECK: define internal i32 [[INVARIANT]](
; CHECK: !invariant.load
