; The parts of an aggregate are less aligned than the whole.
; RUN: %checker %s | FileCheck %s
; CHECK: 1 of 1 launches compared

; launch: args=A,B
target triple = "nvptx64-nvidia-cuda"

; checker-expect: copy merge
define ptx_kernel void @copy(ptr %in, ptr %out) {
  %record = load { i32, i32, i32 }, ptr %in, align 16
  store { i32, i32, i32 } %record, ptr %out, align 16
  ret void
}
