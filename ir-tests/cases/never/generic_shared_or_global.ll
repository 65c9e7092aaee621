; The selected pointer is sometimes a shared address, which a global load cannot read.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect keeps-plain
; RUN: %llc < %t.always.ll | %expect keeps-plain
; RUN: %llc < %t.never.ll | %expect keeps-plain
; RUN: FileCheck %s < %t.never.ll
;
; CHECK: = load i32, {{.*}}, align {{[0-9]+(, !(tbaa|alias.scope|noalias) ![0-9]+)*$}}

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [1024 x i32] poison, align 4

define ptx_kernel void @kernel(ptr noalias readonly %in, ptr noalias %out, i32 %cached, i64 %k) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %cell.addr = getelementptr inbounds i32, ptr %shared, i64 %i
  store i32 %tid, ptr %cell.addr, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %use = icmp ne i32 %cached, 0
  %p = select i1 %use, ptr %shared, ptr %in
  %v.addr = getelementptr inbounds i32, ptr %p, i64 %k
  %v = load i32, ptr %v.addr, align 4
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %v, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
