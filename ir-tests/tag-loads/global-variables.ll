; A device variable is tagged when the kernel stores to another one, but not when it stores through an argument.
;
; RUN: %opt -passes=ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect to_variable=all-nc to_argument=no-nc

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) externally_initialized global i32 0
@result = addrspace(1) externally_initialized global i32 0

; CHECK-LABEL: @to_variable(
; CHECK: !invariant.load
define ptx_kernel void @to_variable() {
  %v = load i32, ptr addrspace(1) @table
  store i32 %v, ptr addrspace(1) @result
  ret void
}

; CHECK-LABEL: @to_argument(
define ptx_kernel void @to_argument(ptr %out) {
  %v = load i32, ptr addrspace(1) @table
  store i32 %v, ptr %out
  ret void
}
