; The four loads of one aligned, unwritten group all execute whichever way the branch between them goes.
;
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect vector
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect vector
; RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.ll
;
; CHECK: = load {{<[0-9]+ x .*|i128,.*}} align {{8|16}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out, ptr noalias %marks) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %p = getelementptr inbounds [4 x float], ptr %in, i64 %i
  %a = load float, ptr %p, align 4
  %neg = fcmp olt float %a, 0.0
  br i1 %neg, label %mark, label %join
mark:
  %m.addr = getelementptr inbounds i8, ptr %marks, i64 %i
  store i8 1, ptr %m.addr, align 1
  br label %join
join:
  %b.addr = getelementptr inbounds float, ptr %p, i64 1
  %b = load float, ptr %b.addr, align 4
  %c.addr = getelementptr inbounds float, ptr %p, i64 2
  %c = load float, ptr %c.addr, align 4
  %d.addr = getelementptr inbounds float, ptr %p, i64 3
  %d = load float, ptr %d.addr, align 4
  %ab = fadd float %a, %b
  %abc = fadd float %ab, %c
  %sum = fadd float %abc, %d
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
