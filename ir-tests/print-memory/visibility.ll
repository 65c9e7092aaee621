; The printer says whose writes a kernel may see, and on whose authority a pointer is invariant.
;
; RUN: env PTX_LOAD_OPT=assume-noalias %opt -passes='print<ptx-memory>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --match-full-lines
; RUN: %opt -passes='ptx-load-opt<assume-noalias>' %s | %llc | %expect barrier=all-nc fence=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK:      kernel barrier: sees the writes of its block
; CHECK-NEXT:   in: read, invariant (the user's assertion)
define ptx_kernel void @barrier(ptr %in, ptr %out) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK:      kernel fence: sees the writes of anyone
; CHECK-NEXT:   in: read
define ptx_kernel void @fence(ptr %in, ptr %out) {
  call void @llvm.nvvm.membar.sys()
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

declare void @llvm.nvvm.membar.sys()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
