; Two fields are merged into a load that spans the bytes between them. The other thread writes
; those bytes, which is no race, so a guard on this thread's stores must not tag the load.
;
; RUN: %checker %s
;
; checker: 1
; options: guards=always
; launch: grid=1 block=2 args=A+0,A+4

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; checker-expect: kernel merge no-tag
define ptx_kernel void @kernel(ptr align 16 %in, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %record = getelementptr [4 x i32], ptr %in, i32 %tid
  %first = load i32, ptr %record, align 4
  %last.at = getelementptr i32, ptr %record, i32 3
  %last = load i32, ptr %last.at, align 4
  %sum = add i32 %first, %last
  %other = xor i32 %tid, 1
  %to = getelementptr [4 x i32], ptr %out, i32 %other
  store i32 %sum, ptr %to, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
