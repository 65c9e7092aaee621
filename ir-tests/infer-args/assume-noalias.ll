; assume-noalias separates different arguments. It does not make a written argument invariant.
;
; RUN: %opt -passes='ptx-load-opt<assume-noalias>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=ptx.fast --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect copy=all-nc in_place=no-nc
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @copy(ptr noalias readonly {{.*}}%in, ptr noalias {{.*}}%out)
; CHECK: !invariant.load
define ptx_kernel void @copy(ptr %in, ptr %out) {
  %v = load i32, ptr %in
  %w = add i32 %v, 1
  store i32 %w, ptr %out
  ret void
}

; CHECK: @in_place(
define ptx_kernel void @in_place(ptr %in, ptr %out) {
  %v = load i32, ptr %in
  %w = add i32 %v, 1
  store i32 %w, ptr %in
  ret void
}
