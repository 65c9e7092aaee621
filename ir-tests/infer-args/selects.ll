; An access through a select counts for both of its sides.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect one_of_two_outputs=all-nc output_or_input=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @one_of_two_outputs(ptr noalias readonly %in, ptr noalias %a, ptr noalias %b, i1 %c)
define ptx_kernel void @one_of_two_outputs(ptr %in, ptr noalias %a, ptr noalias %b, i1 %c) {
  %v = load i32, ptr %in
  %to = select i1 %c, ptr %a, ptr %b
  %cell = getelementptr i32, ptr %to, i32 %v
  store i32 0, ptr %cell
  ret void
}

; CHECK: @output_or_input(ptr noalias %in, ptr noalias %a, ptr noalias readonly %b, i1 %c)
define ptx_kernel void @output_or_input(ptr %in, ptr noalias %a, ptr noalias %b, i1 %c) {
  %v = load i32, ptr %in
  %to = select i1 %c, ptr %a, ptr %in
  %cell = getelementptr i32, ptr %to, i32 %v
  store i32 0, ptr %cell
  ret void
}
