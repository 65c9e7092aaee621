; A pointer that is stored away may be written through its copy, so it gets no attribute.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect stores_value=all-nc stores_pointer=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @stores_value(ptr noalias readonly %in, ptr noalias %out)
define ptx_kernel void @stores_value(ptr %in, ptr noalias %out) {
  %v = load ptr, ptr %in
  store ptr %v, ptr %out
  ret void
}

; CHECK: @stores_pointer(ptr %in, ptr noalias %out)
define ptx_kernel void @stores_pointer(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in
  %cell = getelementptr ptr, ptr %out, i32 %v
  store ptr %in, ptr %cell
  ret void
}
