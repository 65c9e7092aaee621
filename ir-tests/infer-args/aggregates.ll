; A pointer is traced through the aggregate that carries it, also one that the kernel receives.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect wraps_output=all-nc wraps_input=no-nc passed_whole=all-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @wraps_output(ptr noalias readonly %in, ptr noalias %out)
; CHECK: %v = load i32, ptr addrspace(1) {{.*}} !invariant.load
define ptx_kernel void @wraps_output(ptr %in, ptr noalias %out) {
  %slice = insertvalue { i64, ptr } poison, ptr %out, 1
  %to = extractvalue { i64, ptr } %slice, 1
  %v = load i32, ptr %in
  %w = add i32 %v, 1
  store i32 %w, ptr %to
  ret void
}

; CHECK-LABEL: @wraps_input(ptr noalias %in,
define ptx_kernel void @wraps_input(ptr %in, ptr noalias %out) {
  %slice = insertvalue { i64, ptr } poison, ptr %in, 1
  %to = extractvalue { i64, ptr } %slice, 1
  %v = load i32, ptr %in
  %w = add i32 %v, 1
  store i32 %w, ptr %to
  ret void
}

; CHECK-LABEL: @passed_whole(
; CHECK: %v = load i32, ptr addrspace(1) {{.*}} !invariant.load
define ptx_kernel void @passed_whole({ i64, ptr } %slice, ptr noalias %out) {
  %from = extractvalue { i64, ptr } %slice, 1
  %v = load i32, ptr %from
  store i32 %v, ptr %out
  ret void
}
