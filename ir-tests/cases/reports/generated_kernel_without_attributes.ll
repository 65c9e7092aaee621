; A generated elementwise kernel whose buffers carry alignment but no alias facts.
;
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect some-nc
; RUN: FileCheck %s < %t.ll
;
; CHECK: = load {{.*}} ptr addrspace(1) {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr addrspace(1) align 64 %in, ptr addrspace(1) align 64 %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %src = getelementptr inbounds <4 x float>, ptr addrspace(1) %in, i64 %i
  %v = load <4 x float>, ptr addrspace(1) %src, align 16
  %w = fneg <4 x float> %v
  %dst = getelementptr inbounds <4 x float>, ptr addrspace(1) %out, i64 %i
  store <4 x float> %w, ptr addrspace(1) %dst, align 16
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
