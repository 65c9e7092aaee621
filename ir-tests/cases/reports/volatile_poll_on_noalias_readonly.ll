; A flag is polled with a volatile load through a noalias readonly argument.
;
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll | %expect no-nc
; RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.ll
; RUN: %opt -passes=ptx-load-opt -pass-remarks='ptx-.*' -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK
;
; CHECK: load volatile i32,
; REMARK: remark: {{.*}}volatile
; PTX: ld.volatile

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr noalias readonly %flag, ptr noalias %out) {
entry:
  br label %spin
spin:
  %f = load volatile i32, ptr %flag, align 4
  %wait = icmp eq i32 %f, 0
  br i1 %wait, label %spin, label %ready
ready:
  store i32 %f, ptr %out, align 4
  ret void
}
