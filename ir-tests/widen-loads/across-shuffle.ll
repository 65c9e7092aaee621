; A shuffle must not be copied, but orders no memory: loads merge across it. A warp's barrier does both.
;
; RUN: %opt -passes=ptx-widen-loads -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shuffle(
; CHECK: load <2 x i32>
; CHECK-NOT: load
define ptx_kernel void @shuffle(ptr %in, ptr %out) {
  %second = getelementptr i32, ptr %in, i64 1
  %a = load i32, ptr %in, align 8
  %s = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %a, i32 1, i32 31)
  %b = load i32, ptr %second, align 4
  %sum = add i32 %s, %b
  store i32 %sum, ptr %out
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: load i32
; CHECK-NEXT: bar.warp.sync
; CHECK-NEXT: load i32
define ptx_kernel void @barrier(ptr %in, ptr %out) {
  %second = getelementptr i32, ptr %in, i64 1
  %a = load i32, ptr %in, align 8
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %b = load i32, ptr %second, align 4
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}

declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
