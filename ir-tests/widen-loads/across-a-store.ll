; Loads merge across a store only if it cannot write the later one.
;
; RUN: %opt -passes='ptx-widen-loads<guards=never>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= load' < %t.ll
; RUN: %llc < %t.ll | %expect distinct=vector may_overlap=no-vector

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @distinct(
; CHECK: = load <2 x
define ptx_kernel void @distinct(ptr align 8 %in, ptr noalias %out) {
  %a = load float, ptr %in, align 4
  store float %a, ptr %out
  %second = getelementptr float, ptr %in, i64 1
  %b = load float, ptr %second, align 4
  %far = getelementptr float, ptr %out, i64 100
  store float %b, ptr %far
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK: %a = load float
; CHECK: store float %a
; CHECK: %b = load float
define ptx_kernel void @may_overlap(ptr align 8 %in, ptr %out) {
  %a = load float, ptr %in, align 4
  store float %a, ptr %out
  %second = getelementptr float, ptr %in, i64 1
  %b = load float, ptr %second, align 4
  %far = getelementptr float, ptr %out, i64 100
  store float %b, ptr %far
  ret void
}
