; bfloat pairs merge like any other type, if the pair is aligned.
;
; LLVM 16's back end has no bfloat.
; REQUIRES: llvm-ge-17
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
  %second = getelementptr bfloat, ptr %in, i64 1
  %a = load bfloat, ptr %in, align 2
  %b = load bfloat, ptr %second, align 2
  %sum = fadd bfloat %a, %b
  store bfloat %sum, ptr %out
  ret void
}

; CHECK-LABEL: @unaligned(
; CHECK-COUNT-2: = load bfloat
; PTX-LABEL: .entry unaligned(
; PTX-COUNT-2: ld.global.b16
define ptx_kernel void @unaligned(ptr align 2 %in, ptr %out) {
  %second = getelementptr bfloat, ptr %in, i64 1
  %a = load bfloat, ptr %in, align 2
  %b = load bfloat, ptr %second, align 2
  %sum = fadd bfloat %a, %b
  store bfloat %sum, ptr %out
  ret void
}
