; Fields of different types merge into one load, in a record whose size keeps every element aligned.
;
; RUN: %opt -passes='ptx-widen-loads<guards=never>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= load' --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect eight_bytes=vector twelve_bytes=no-vector

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @eight_bytes(
; CHECK: = load <2 x {{.*}} align 8
define ptx_kernel void @eight_bytes(ptr align 16 %in, ptr %out, i64 %i) {
  %key.at = getelementptr { i32, float }, ptr %in, i64 %i, i32 0
  %value.at = getelementptr { i32, float }, ptr %in, i64 %i, i32 1
  %key = load i32, ptr %key.at
  %value = load float, ptr %value.at
  %to = getelementptr float, ptr %out, i32 %key
  store float %value, ptr %to
  ret void
}

; CHECK-LABEL: @twelve_bytes(
; CHECK: %key = load i32
; CHECK: %value = load float
define ptx_kernel void @twelve_bytes(ptr align 16 %in, ptr %out, i64 %i) {
  %key.at = getelementptr { i32, float, i32 }, ptr %in, i64 %i, i32 0
  %value.at = getelementptr { i32, float, i32 }, ptr %in, i64 %i, i32 1
  %key = load i32, ptr %key.at
  %value = load float, ptr %value.at
  %to = getelementptr float, ptr %out, i32 %key
  store float %value, ptr %to
  ret void
}
