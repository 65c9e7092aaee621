; MLIR 22 with static shapes and the bare-pointer calling convention.
;
; RUN: %llc < %s | %expect rowsum=no-vector adj4=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector adj4=some-vector matvec=some-nc saxpy=keeps-plain \
; RUN:   matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector adj4=some-vector matvec=some-nc saxpy=keeps-plain \
; RUN:   matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

source_filename = "kernels"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @saxpy(float %0, ptr %1, ptr %2) {
  %4 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %5 = sext i32 %4 to i64
  %6 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %7 = sext i32 %6 to i64
  %8 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %9 = sext i32 %8 to i64
  %10 = mul i64 %7, %9
  %11 = add i64 %10, %5
  %12 = icmp slt i64 %11, 1024
  br i1 %12, label %13, label %20

13:                                               ; preds = %3
  %14 = getelementptr inbounds nuw float, ptr %1, i64 %11
  %15 = load float, ptr %14, align 4
  %16 = getelementptr inbounds nuw float, ptr %2, i64 %11
  %17 = load float, ptr %16, align 4
  %18 = fmul float %0, %15
  %19 = fadd float %18, %17
  store float %19, ptr %16, align 4
  br label %20

20:                                               ; preds = %13, %3
  ret void
}

define ptx_kernel void @rowsum(ptr %0, ptr %1) {
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %4 = sext i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = sext i32 %5 to i64
  %7 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %8 = sext i32 %7 to i64
  %9 = mul i64 %6, %8
  %10 = add i64 %9, %4
  %11 = icmp slt i64 %10, 1024
  br i1 %11, label %12, label %26

12:                                               ; preds = %2
  br label %13

13:                                               ; preds = %17, %12
  %14 = phi i64 [ %23, %17 ], [ 0, %12 ]
  %15 = phi float [ %22, %17 ], [ 0.000000e+00, %12 ]
  %16 = icmp slt i64 %14, 1024
  br i1 %16, label %17, label %24

17:                                               ; preds = %13
  %18 = mul nuw nsw i64 %10, 1024
  %19 = add nuw nsw i64 %18, %14
  %20 = getelementptr inbounds nuw float, ptr %0, i64 %19
  %21 = load float, ptr %20, align 4
  %22 = fadd float %15, %21
  %23 = add i64 %14, 1
  br label %13

24:                                               ; preds = %13
  %25 = getelementptr inbounds nuw float, ptr %1, i64 %10
  store float %15, ptr %25, align 4
  br label %26

26:                                               ; preds = %24, %2
  ret void
}

define ptx_kernel void @matvec(ptr %0, ptr %1, ptr %2) {
  %4 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %5 = sext i32 %4 to i64
  %6 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %7 = sext i32 %6 to i64
  %8 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %9 = sext i32 %8 to i64
  %10 = mul i64 %7, %9
  %11 = add i64 %10, %5
  %12 = icmp slt i64 %11, 1024
  br i1 %12, label %13, label %30

13:                                               ; preds = %3
  br label %14

14:                                               ; preds = %17, %13
  %15 = phi i64 [ %28, %17 ], [ 0, %13 ]
  %16 = icmp slt i64 %15, 1024
  br i1 %16, label %17, label %29

17:                                               ; preds = %14
  %18 = mul nuw nsw i64 %11, 1024
  %19 = add nuw nsw i64 %18, %15
  %20 = getelementptr inbounds nuw float, ptr %0, i64 %19
  %21 = load float, ptr %20, align 4
  %22 = getelementptr inbounds nuw float, ptr %1, i64 %15
  %23 = load float, ptr %22, align 4
  %24 = getelementptr inbounds nuw float, ptr %2, i64 %11
  %25 = load float, ptr %24, align 4
  %26 = fmul float %21, %23
  %27 = fadd float %25, %26
  store float %27, ptr %24, align 4
  %28 = add i64 %15, 1
  br label %14

29:                                               ; preds = %14
  br label %30

30:                                               ; preds = %29, %3
  ret void
}

define ptx_kernel void @adj4(ptr %0, ptr %1) {
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %4 = sext i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = sext i32 %5 to i64
  %7 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %8 = sext i32 %7 to i64
  %9 = mul i64 %6, %8
  %10 = add i64 %9, %4
  %11 = icmp slt i64 %10, 1024
  br i1 %11, label %12, label %29

12:                                               ; preds = %2
  %13 = mul i64 %10, 4
  %14 = add i64 %13, 1
  %15 = add i64 %14, 1
  %16 = add i64 %15, 1
  %17 = getelementptr inbounds nuw float, ptr %0, i64 %13
  %18 = load float, ptr %17, align 4
  %19 = getelementptr inbounds nuw float, ptr %0, i64 %14
  %20 = load float, ptr %19, align 4
  %21 = getelementptr inbounds nuw float, ptr %0, i64 %15
  %22 = load float, ptr %21, align 4
  %23 = getelementptr inbounds nuw float, ptr %0, i64 %16
  %24 = load float, ptr %23, align 4
  %25 = fadd float %18, %20
  %26 = fadd float %25, %22
  %27 = fadd float %26, %24
  %28 = getelementptr inbounds nuw float, ptr %1, i64 %10
  store float %27, ptr %28, align 4
  br label %29

29:                                               ; preds = %12, %2
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
