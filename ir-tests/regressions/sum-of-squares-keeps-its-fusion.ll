; The batch in front of the shifted windows runs once. Knowing that, -O3 must not fold `0 + x * x`
; to a product: that product would be fused with the next sum, and the other one rounded.
;
; RUN: %opt -passes='ptx-load-opt<guards=never>' %s | %stock_opt -O3 | %llc | FileCheck %s --implicit-check-not=mul.f32
;
; CHECK: ld.global{{.*}}.v4.
; CHECK: fma.rn.f32

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %out, ptr %in, i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul nsw i32 %tid, %n
  %row = getelementptr [4 x float], ptr %in, i32 %first
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum3, %loop ]
  %p0 = getelementptr [4 x float], ptr %row, i32 %j
  %x0 = load float, ptr %p0
  %square0 = fmul contract float %x0, %x0
  %sum0 = fadd contract float %sum, %square0
  %p1 = getelementptr float, ptr %p0, i32 1
  %x1 = load float, ptr %p1
  %square1 = fmul contract float %x1, %x1
  %sum1 = fadd contract float %sum0, %square1
  %p2 = getelementptr float, ptr %p0, i32 2
  %x2 = load float, ptr %p2
  %sum2 = fadd contract float %sum1, %x2
  %p3 = getelementptr float, ptr %p0, i32 3
  %x3 = load float, ptr %p3
  %sum3 = fadd contract float %sum2, %x3
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %to = getelementptr float, ptr %out, i32 %tid
  store float %sum3, ptr %to
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
