; An exported callee keeps its body for callers out of sight. One that the linker may replace is not cloned.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect calls_exported=all-nc calls_weak=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: define i32 @exported(ptr %p)
define i32 @exported(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: define weak i32 @weak(ptr %p)
define weak i32 @weak(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: @calls_exported(ptr noalias readonly %in,
; CHECK-NEXT: call i32 [[CLONE:@[^(]+]](
define ptx_kernel void @calls_exported(ptr %in, ptr noalias %out) {
  %v = call i32 @exported(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; CHECK: @calls_weak(ptr %in,
; CHECK-NEXT: call i32 @weak(
define ptx_kernel void @calls_weak(ptr %in, ptr noalias %out) {
  %v = call i32 @weak(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; CHECK: define internal i32 [[CLONE]](
; CHECK: !invariant.load
