; Thread 0 rewrites both words between the two loads, so no single load can return both values.
;
; RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %s -o %t.profitable.ll
; RUN: %opt -passes='ptx-load-opt<guards=always>' -S %s -o %t.always.ll
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s -o %t.never.ll
; RUN: %llc < %t.profitable.ll | %expect no-vector
; RUN: %llc < %t.always.ll | %expect no-vector
; RUN: %llc < %t.never.ll | %expect no-vector
; RUN: FileCheck %s --implicit-check-not='load <' < %t.always.ll
;
; CHECK: load i32,
; CHECK-COUNT-2: call void @llvm.nvvm.barrier
; CHECK: load i32,

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr align 16 %buf, ptr noalias %out, i32 %x) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %a = load i32, ptr %buf, align 8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %first = icmp eq i32 %tid, 0
  br i1 %first, label %write, label %join
write:
  store i32 %x, ptr %buf, align 8
  %hi.addr = getelementptr inbounds i32, ptr %buf, i64 1
  store i32 %x, ptr %hi.addr, align 4
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b.addr = getelementptr inbounds i32, ptr %buf, i64 1
  %b = load i32, ptr %b.addr, align 4
  %sum = add i32 %a, %b
  %dst = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %sum, ptr %dst, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
