; A function that nvvm.annotations names is a kernel. Another annotation does not make it one.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

; CHECK: @annotated(ptr noalias readonly %in, ptr noalias %out)
; PTX-LABEL: .entry annotated(
; PTX: ld.global.nc.
define void @annotated(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK: @device_function(ptr %in, ptr noalias %out)
; PTX-LABEL: .func device_function(
; PTX: ld.{{[bu]32}}
define void @device_function(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @annotated, !"maxntidx", i32 128, !"kernel", i32 1}
!1 = !{ptr @device_function, !"maxntidx", i32 128}
