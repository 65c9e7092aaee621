; A returned pointer is traced to the argument that it came from.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect gets_output=all-nc gets_input=no-nc

target triple = "nvptx64-nvidia-cuda"

define internal ptr @after_second(ptr %first, ptr %second) noinline {
  %next = getelementptr i32, ptr %second, i64 1
  ret ptr %next
}

; CHECK-LABEL: @gets_output(ptr noalias readonly %in, ptr noalias %out)
; CHECK: %v = load i32, ptr addrspace(1) {{.*}} !invariant.load
define ptx_kernel void @gets_output(ptr %in, ptr noalias %out) {
  %to = call ptr @after_second(ptr %in, ptr %out)
  %v = load i32, ptr %in
  %cell = getelementptr i32, ptr %to, i32 %v
  store i32 0, ptr %cell
  ret void
}

; CHECK-LABEL: @gets_input(ptr noalias %in,
define ptx_kernel void @gets_input(ptr %in, ptr noalias %out) {
  %to = call ptr @after_second(ptr %out, ptr %in)
  %v = load i32, ptr %in
  %cell = getelementptr i32, ptr %to, i32 %v
  store i32 0, ptr %cell
  ret void
}
