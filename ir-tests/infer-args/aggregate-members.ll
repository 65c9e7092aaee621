; Each pointer in an aggregate keeps its own identity.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect stores_to_second=all-nc stores_to_first=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @stores_to_second(ptr noalias readonly %in, ptr noalias %out)
; CHECK: %v = load i32, ptr addrspace(1) {{.*}} !invariant.load
define ptx_kernel void @stores_to_second(ptr %in, ptr noalias %out) {
  %half = insertvalue { ptr, ptr } poison, ptr %in, 0
  %both = insertvalue { ptr, ptr } %half, ptr %out, 1
  %from = extractvalue { ptr, ptr } %both, 0
  %to = extractvalue { ptr, ptr } %both, 1
  %v = load i32, ptr %from
  %w = add i32 %v, 1
  store i32 %w, ptr %to
  ret void
}

; CHECK-LABEL: @stores_to_first(ptr noalias %in,
define ptx_kernel void @stores_to_first(ptr %in, ptr noalias %out) {
  %half = insertvalue { ptr, ptr } poison, ptr %in, 0
  %both = insertvalue { ptr, ptr } %half, ptr %out, 1
  %from = extractvalue { ptr, ptr } %both, 0
  %to = extractvalue { ptr, ptr } %both, 0
  %v = load i32, ptr %from
  %w = add i32 %v, 1
  store i32 %w, ptr %to
  ret void
}
