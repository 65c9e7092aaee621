; A load that no store can reach is tagged and cast to global memory, by this stage alone.
;
; RUN: %opt -passes=ptx-tag-loads -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load --implicit-check-not=readonly < %t.ll
; RUN: %llc < %t.ll | %expect distinct=all-nc may_overlap=no-nc
; RUN: %llc < %s | %expect no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @distinct(
; CHECK-NEXT: [[GLOBAL:%.+]] = addrspacecast ptr %in to ptr addrspace(1)
; CHECK-NEXT: %v = load i32, ptr addrspace(1) [[GLOBAL]], align 4, !invariant.load
define ptx_kernel void @distinct(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in, align 4
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-NEXT: %v = load i32, ptr %in
define ptx_kernel void @may_overlap(ptr %in, ptr %out) {
  %v = load i32, ptr %in, align 4
  store i32 %v, ptr %out
  ret void
}
