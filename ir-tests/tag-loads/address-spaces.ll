; A pointer is cast to global memory only if it cannot point to shared memory.
;
; RUN: %opt -passes=ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect both_global=all-nc one_shared=no-nc

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

; CHECK-LABEL: @both_global(
; CHECK: !invariant.load
define ptx_kernel void @both_global(ptr %a, ptr %b, ptr noalias %out, i1 %c) {
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @one_shared(
; CHECK: %v = load i32, ptr %p
define ptx_kernel void @one_shared(ptr %a, ptr %b, ptr noalias %out, i1 %c) {
  %p = select i1 %c, ptr %a, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}
