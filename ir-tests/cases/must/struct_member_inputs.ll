; The inputs come from a by-value struct and the only store goes through a noalias argument.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect all-nc
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr byval({ ptr, ptr }) align 8 %args, ptr noalias %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %x = load ptr, ptr %args, align 8
  %y.addr = getelementptr inbounds ptr, ptr %args, i64 1
  %y = load ptr, ptr %y.addr, align 8
  %a.addr = getelementptr inbounds float, ptr %x, i64 %i
  %a = load float, ptr %a.addr, align 4
  %b.addr = getelementptr inbounds float, ptr %y, i64 %i
  %b = load float, ptr %b.addr, align 4
  %s = fadd float %a, %b
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %s, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
