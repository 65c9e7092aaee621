; Volatile and atomic loads are never tagged, whatever the options.
;
; RUN: %opt -passes='ptx-load-opt<guards=always;assume-noalias>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect plain=all-nc volatile=no-nc atomic=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @plain(
; CHECK: !invariant.load
define ptx_kernel void @plain(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in, align 4
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @volatile(ptr %in,
; CHECK-NEXT: load volatile i32, ptr %in
define ptx_kernel void @volatile(ptr %in, ptr noalias %out) {
  %v = load volatile i32, ptr %in, align 4
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @atomic(
; CHECK-NEXT: load atomic i32, ptr %in
define ptx_kernel void @atomic(ptr %in, ptr noalias %out) {
  %v = load atomic i32, ptr %in monotonic, align 4
  store i32 %v, ptr %out
  ret void
}
