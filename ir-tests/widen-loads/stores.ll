; Stores merge across a load only if it cannot read the earlier one, and never across a hole.
;
; RUN: %opt -passes='ptx-widen-loads<guards=never>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='{{store }}' < %t.ll
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX --implicit-check-not=st.global

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @distinct(
; CHECK: store <2 x {{.*}} align 8
; PTX-LABEL: .entry distinct(
; PTX: st.global.v2.
define ptx_kernel void @distinct(ptr align 16 %out, ptr noalias %in, float %a) {
  store float %a, ptr %out, align 4
  %b = load float, ptr %in
  %second = getelementptr float, ptr %out, i64 1
  store float %b, ptr %second, align 4
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-COUNT-2: store float
; PTX-LABEL: .entry may_overlap(
; PTX-COUNT-2: st.global.{{[bf]32}}
define ptx_kernel void @may_overlap(ptr align 16 %out, ptr %in, float %a) {
  store float %a, ptr %out, align 4
  %b = load float, ptr %in
  %second = getelementptr float, ptr %out, i64 1
  store float %b, ptr %second, align 4
  ret void
}

; CHECK-LABEL: @hole(
; CHECK-COUNT-2: store float
; PTX-LABEL: .entry hole(
; PTX-COUNT-2: st.global.{{[bf]32}}
define ptx_kernel void @hole(ptr align 16 %out, ptr noalias %in, float %a) {
  store float %a, ptr %out, align 4
  %b = load float, ptr %in
  %fourth = getelementptr float, ptr %out, i64 3
  store float %b, ptr %fourth, align 4
  ret void
}
