; Each kernel has the parameters that app.c passes.

target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; The plugin gives it vector loads behind a guard.
define ptx_kernel void @row_sum(ptr %out, ptr %in, i64 %length) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = zext i32 %thread to i64
  %start = mul nsw i64 %row, %length
  %first = getelementptr inbounds float, ptr %in, i64 %start
  %total = getelementptr inbounds float, ptr %out, i64 %row
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds float, ptr %first, i64 %j
  %x = load float, ptr %from
  %new = fadd float %sum, %x
  store float %new, ptr %total
  %next = add nuw nsw i64 %j, 1
  %more = icmp slt i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The plugin leaves it alone.
define ptx_kernel void @_ZN4blas4copyIfEEvPT_S2_l(ptr %out, ptr %in, i64 %length) {
  %x = load float, ptr %in
  store float %x, ptr %out
  ret void
}
