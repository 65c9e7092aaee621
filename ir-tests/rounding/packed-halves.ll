; Halves are frozen before they are packed for a wide store. If llc could push that back to a sum,
; it would fuse the sum's other product.
;
; RUN: %llc %s -o - | FileCheck %s --implicit-check-not=fma
; RUN: %opt -passes=ptx-load-opt -S %s | %llc -o %t.ptx
; RUN: FileCheck %s --implicit-check-not=fma < %t.ptx
; RUN: grep -c st.global %t.ptx | grep -x 1

; CHECK: ld.volatile.shared.{{.}}16 [[X:%[a-z0-9]+]],
; CHECK: ld.volatile.shared.{{.}}16 [[Y:%[a-z0-9]+]],
; CHECK: fma.rn.f16 {{%[a-z0-9]+}}, [[X]], [[X]],
; CHECK: fma.rn.f16 {{%[a-z0-9]+}}, [[Y]], [[Y]],

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @pair(ptr addrspace(1) align 4 %out, ptr addrspace(3) %in) {
  %x = load volatile half, ptr addrspace(3) %in
  %y = load volatile half, ptr addrspace(3) %in
  ; To instruction selection, these two are never poison.
  %p = call half asm "mov.b16 $0, 1;", "=h"() nounwind willreturn memory(none)
  %q = call half asm "mov.b16 $0, 2;", "=h"() nounwind willreturn memory(none)
  %xx = fmul contract half %x, %x
  %pp = fmul contract half %p, %p
  %first = fadd contract half %xx, %pp
  store half %first, ptr addrspace(1) %out, align 2
  %yy = fmul contract half %y, %y
  %qq = fmul contract half %q, %q
  %second = fadd contract half %yy, %qq
  %next = getelementptr inbounds half, ptr addrspace(1) %out, i64 1
  store half %second, ptr addrspace(1) %next, align 2
  ret void
}
