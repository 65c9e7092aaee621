; row_sum gains from vectors, and add only from `.nc`.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @row_sum(ptr %out, ptr %in, i64 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %thread to i64
  %start = mul nsw i64 %i, %n
  %row = getelementptr inbounds float, ptr %in, i64 %start
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %row, i64 %j
  %value = load float, ptr %at, align 4
  %more = fadd float %sum, %value
  %next = add nuw nsw i64 %j, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  %total = phi float [ 0.0, %entry ], [ %more, %loop ]
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %total, ptr %to, align 4
  ret void
}

define ptx_kernel void @_ZN4blas3addIfEEvPT_PKS1_(ptr %y, ptr %x) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %thread to i64
  %from = getelementptr inbounds float, ptr %x, i64 %i
  %to = getelementptr inbounds float, ptr %y, i64 %i
  %a = load float, ptr %from, align 4
  %b = load float, ptr %to, align 4
  %sum = fadd float %a, %b
  store float %sum, ptr %to, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
