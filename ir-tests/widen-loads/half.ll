; half pairs merge like any other type, if the pair is aligned.
;
; RUN: %opt -passes='ptx-widen-loads<guards=never>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @aligned(
; CHECK: = load {{.*}} align 4
; CHECK-NOT: = load
; PTX-LABEL: .entry aligned(
; PTX: ld.global.{{[bu]32|v2.b16}}
; PTX-NOT: ld.global
define ptx_kernel void @aligned(ptr align 4 %in, ptr %out) {
  %second = getelementptr half, ptr %in, i64 1
  %a = load half, ptr %in, align 2
  %b = load half, ptr %second, align 2
  %sum = fadd half %a, %b
  store half %sum, ptr %out
  ret void
}

; CHECK-LABEL: @unaligned(
; CHECK-COUNT-2: = load half
; PTX-LABEL: .entry unaligned(
; PTX-COUNT-2: ld.global.b16
define ptx_kernel void @unaligned(ptr align 2 %in, ptr %out) {
  %second = getelementptr half, ptr %in, i64 1
  %a = load half, ptr %in, align 2
  %b = load half, ptr %second, align 2
  %sum = fadd half %a, %b
  store half %sum, ptr %out
  ret void
}
