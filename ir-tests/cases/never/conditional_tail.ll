; The second element exists only when its index is below %n.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-scalar
; RUN: %llc < %t.always.ll | %expect keeps-scalar
; RUN: %llc < %t.never.ll | %expect keeps-scalar
; RUN: FileCheck %s --implicit-check-not='load <' < %t.never.ll
;
; CHECK: = load float,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly align 16 %in, ptr noalias %out, i64 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %k = shl nuw nsw i64 %i, 1
  %a.addr = getelementptr inbounds float, ptr %in, i64 %k
  %a = load float, ptr %a.addr, align 8
  %k1 = or disjoint i64 %k, 1
  %inside = icmp slt i64 %k1, %n
  br i1 %inside, label %second, label %join
second:
  %b.addr = getelementptr inbounds float, ptr %in, i64 %k1
  %b = load float, ptr %b.addr, align 4
  %ab = fadd float %a, %b
  br label %join
join:
  %sum = phi float [ %a, %entry ], [ %ab, %second ]
  %dst = getelementptr inbounds float, ptr %out, i64 %i
  store float %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
