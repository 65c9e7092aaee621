; The aligned pair is dereferenceable and never written, so the barrier between its loads does not matter.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect vector
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect vector
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{<[0-9]+ x .*|i128,.*}} align {{8|16}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 dereferenceable(8192) %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %p = getelementptr inbounds [2 x float], ptr %in, i64 %i
  %a = load float, ptr %p, align 4
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %a, ptr %dst, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b.addr = getelementptr inbounds float, ptr %p, i64 1
  %b = load float, ptr %b.addr, align 4
  %j = add nuw nsw i64 %i, 1024
  %o.addr = getelementptr inbounds float, ptr %out, i64 %j
  store float %b, ptr %o.addr, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
