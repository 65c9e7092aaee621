; The function asks not to be optimised, so its loads stay as written.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-vector
; RUN: %llc < %t.always.ll | %expect no-vector
; RUN: %llc < %t.never.ll | %expect no-vector
; RUN: %stock_opt -S %s | diff - %t.always.ll

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) align 16 %in, ptr noalias %out) noinline optnone {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %a = load float, ptr addrspace(1) %in, align 8
  %p1 = getelementptr inbounds float, ptr addrspace(1) %in, i64 1
  %b = load float, ptr addrspace(1) %p1, align 4
  %sum = fadd float %a, %b
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
