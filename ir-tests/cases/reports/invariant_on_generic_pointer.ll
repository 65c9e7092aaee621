; An invariant load through a generic pointer in a device function.
;
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect all-nc
; RUN: FileCheck %s < %t.ll
;
; CHECK: = load {{.*}} ptr addrspace(1) {{.*}} !invariant.load

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal float @fetch(ptr %p, i64 %k) noinline {
  %q = getelementptr inbounds float, ptr %p, i64 %k
  %v = load float, ptr %q, align 4, !invariant.load !0
  ret float %v
}

define ptx_kernel void @kernel(ptr %in, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %v = call float @fetch(ptr %in, i64 %i)
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %v, ptr %dst, align 4
  ret void
}

!0 = !{}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
