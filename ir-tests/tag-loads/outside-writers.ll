; A barrier shows only the block's own writes. A fence or an unknown call may show anyone's.
;
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect barrier=all-nc fence=no-nc unknown_call=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @barrier(
; CHECK: !invariant.load
define ptx_kernel void @barrier(ptr %in, ptr noalias %out) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @fence(ptr %in,
define ptx_kernel void @fence(ptr %in, ptr noalias %out) {
  call void @llvm.nvvm.membar.sys()
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: @unknown_call(ptr %in,
define ptx_kernel void @unknown_call(ptr %in, ptr noalias %out) {
  call void @elsewhere()
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

declare void @elsewhere()
declare void @llvm.nvvm.membar.sys()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
