; In a callee, the load of what its caller never writes is tagged, and the load of the output is not.
;
; RUN: %opt -passes=ptx-infer-args,ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX
;
; Without the inference, nothing is known of the callers.
; RUN: %opt -passes=ptx-tag-loads %s | %llc | %expect no-nc

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %in, ptr noalias %out) {
  %v = call i64 @add(ptr %in, ptr %out)
  store i64 %v, ptr %out
  ret void
}

; CHECK-LABEL: define internal i64 @add(
; CHECK-NEXT: [[GLOBAL:%.+]] = addrspacecast ptr %p to ptr addrspace(1)
; CHECK-NEXT: %a = load i32, ptr addrspace(1) [[GLOBAL]], align 4, !invariant.load
; CHECK-NEXT: %b = load i64, ptr
; PTX-DAG: ld.global.nc.{{[bsu]32}}
; PTX-DAG: ld{{(.global)?}}.{{[bu]64}}
define internal i64 @add(ptr %p, ptr %q) noinline {
  %a = load i32, ptr %p, align 4
  %b = load i64, ptr %q, align 8
  %wide = zext i32 %a to i64
  %sum = add i64 %wide, %b
  ret i64 %sum
}
