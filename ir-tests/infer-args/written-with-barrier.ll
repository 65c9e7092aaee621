; A written argument gets noalias only in a kernel without a barrier: -O3 would drop the reload after it.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %stock_opt -O3 %t.ll | %llc | FileCheck %s --check-prefix=PTX
;
; Not even on the user's word.
; RUN: %opt -passes='ptx-infer-args<assume-noalias>' -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: @alone(ptr noalias readonly %in, ptr noalias %out)
; PTX-LABEL: .entry alone(
; PTX: ld.global.nc.
; PTX-NOT: ld.global
define ptx_kernel void @alone(ptr noalias %in, ptr %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  %again = load i32, ptr %out
  %next = getelementptr i32, ptr %out, i64 1
  store i32 %again, ptr %next
  ret void
}

; CHECK: @synchronises(ptr noalias readonly %in, ptr %out)
; PTX-LABEL: .entry synchronises(
; PTX: ld.global.nc.
; PTX: bar.sync
; PTX: ld.global.{{[bu]32}}
define ptx_kernel void @synchronises(ptr noalias %in, ptr %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %again = load i32, ptr %out
  %next = getelementptr i32, ptr %out, i64 1
  store i32 %again, ptr %next
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
