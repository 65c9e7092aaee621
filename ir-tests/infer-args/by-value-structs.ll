; Each pointer in a struct that is passed by value is a root of its own.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect writes_elsewhere=all-nc writes_member=no-nc

target triple = "nvptx64-nvidia-cuda"

%pair = type { ptr, ptr }

; CHECK-LABEL: @writes_elsewhere(
; CHECK: %v = load i32, ptr addrspace(1) {{.*}} !invariant.load
define ptx_kernel void @writes_elsewhere(ptr byval(%pair) align 8 %s, ptr noalias %out) {
  %field = getelementptr %pair, ptr %s, i32 0, i32 1
  %in = load ptr, ptr %field
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; Nothing keeps the two members apart.
; CHECK-LABEL: @writes_member(
define ptx_kernel void @writes_member(ptr byval(%pair) align 8 %s) {
  %field = getelementptr %pair, ptr %s, i32 0, i32 1
  %in = load ptr, ptr %field
  %out = load ptr, ptr %s
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}
