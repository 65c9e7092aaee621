; What a call knows of a pointer's alignment reaches the callee, whose loads can then be merged.
;
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect even=vector odd=no-vector

target triple = "nvptx64-nvidia-cuda"

define internal float @sum_two(ptr %p) noinline {
  %q = getelementptr float, ptr %p, i64 1
  %a = load float, ptr %p, align 4
  %b = load float, ptr %q, align 4
  %sum = fadd float %a, %b
  ret float %sum
}

; CHECK-LABEL: @even(
; CHECK: call float [[ALIGNED:@[^(]+]](
define ptx_kernel void @even(ptr align 16 %in, ptr %out) {
  %p = getelementptr float, ptr %in, i64 2
  %v = call float @sum_two(ptr %p)
  store float %v, ptr %out
  ret void
}

; CHECK-LABEL: @odd(
; CHECK-NOT: call float [[ALIGNED]](
define ptx_kernel void @odd(ptr align 16 %in, ptr %out) {
  %p = getelementptr float, ptr %in, i64 1
  %v = call float @sum_two(ptr %p)
  store float %v, ptr %out
  ret void
}

; CHECK: define internal float [[ALIGNED]](ptr {{.*}}align 8
