; assume-align=N gives vectors of up to N bytes without a test.
;
; RUN: %opt -passes='ptx-load-opt<assume-align=16>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
; RUN: %llc < %t.ll | %expect at_start=vector one_further=no-vector
; RUN: %opt -passes='ptx-load-opt<assume-align=8>' %s | %llc | %expect no-vector

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @at_start({{.*}} align 16 %in,
; CHECK: = load <{{.*}} align 16
define ptx_kernel void @at_start(ptr %in, ptr %out) {
  %p = getelementptr double, ptr %in, i64 0
  %q = getelementptr double, ptr %p, i64 1
  %a = load double, ptr %p, align 8
  %b = load double, ptr %q, align 8
  %sum = fadd double %a, %b
  store double %sum, ptr %out
  ret void
}

; CHECK-LABEL: @one_further(
; CHECK-COUNT-2: = load double
define ptx_kernel void @one_further(ptr %in, ptr %out) {
  %p = getelementptr double, ptr %in, i64 1
  %q = getelementptr double, ptr %p, i64 1
  %a = load double, ptr %p, align 8
  %b = load double, ptr %q, align 8
  %sum = fadd double %a, %b
  store double %sum, ptr %out
  ret void
}
