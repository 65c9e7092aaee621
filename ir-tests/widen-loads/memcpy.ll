; A memcpy of fixed size becomes vector loads that keep `.nc`. A volatile one stays a call.
;
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect plain=vector plain=all-nc volatile=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @plain(
; CHECK-COUNT-2: = load <{{.*}} align 16, !invariant.load
; CHECK-NOT: @llvm.memcpy
define ptx_kernel void @plain(ptr noalias %out, ptr %in) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %out, ptr align 16 %in, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NEXT: call void @llvm.memcpy
define ptx_kernel void @volatile(ptr noalias %out, ptr %in) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %out, ptr align 16 %in, i64 32, i1 true)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
