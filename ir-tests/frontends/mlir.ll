; MLIR 22, from examples/mlir: memref descriptors flattened to scalars, and strides known only at run time.
;
; RUN: %llc < %s | %expect rowsum=no-vector rowsum_strided=no-vector adj4=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector rowsum_strided=some-vector adj4=some-vector matvec=some-nc \
; RUN:   saxpy=keeps-plain matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector rowsum_strided=some-vector adj4=some-vector matvec=some-nc \
; RUN:   saxpy=keeps-plain matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

source_filename = "kernels"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @saxpy(float %0, ptr %1, ptr %2, i64 %3, i64 %4, i64 %5, ptr %6, ptr %7, i64 %8, i64 %9, i64 %10) {
  %12 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %13 = sext i32 %12 to i64
  %14 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %15 = sext i32 %14 to i64
  %16 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %17 = sext i32 %16 to i64
  %18 = mul i64 %15, %17
  %19 = add i64 %18, %13
  %20 = icmp slt i64 %19, %9
  br i1 %20, label %21, label %28

21:                                               ; preds = %11
  %22 = getelementptr inbounds nuw float, ptr %2, i64 %19
  %23 = load float, ptr %22, align 4
  %24 = getelementptr inbounds nuw float, ptr %7, i64 %19
  %25 = load float, ptr %24, align 4
  %26 = fmul float %0, %23
  %27 = fadd float %26, %25
  store float %27, ptr %24, align 4
  br label %28

28:                                               ; preds = %21, %11
  ret void
}

define ptx_kernel void @rowsum(ptr %0, ptr %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, ptr %7, ptr %8, i64 %9, i64 %10, i64 %11) {
  %13 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %14 = sext i32 %13 to i64
  %15 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %16 = sext i32 %15 to i64
  %17 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %18 = sext i32 %17 to i64
  %19 = mul i64 %16, %18
  %20 = add i64 %19, %14
  %21 = icmp slt i64 %20, %10
  br i1 %21, label %22, label %36

22:                                               ; preds = %12
  br label %23

23:                                               ; preds = %27, %22
  %24 = phi i64 [ %33, %27 ], [ 0, %22 ]
  %25 = phi float [ %32, %27 ], [ 0.000000e+00, %22 ]
  %26 = icmp slt i64 %24, %4
  br i1 %26, label %27, label %34

27:                                               ; preds = %23
  %28 = mul nuw nsw i64 %20, %5
  %29 = add nuw nsw i64 %28, %24
  %30 = getelementptr inbounds nuw float, ptr %1, i64 %29
  %31 = load float, ptr %30, align 4
  %32 = fadd float %25, %31
  %33 = add i64 %24, 1
  br label %23

34:                                               ; preds = %23
  %35 = getelementptr inbounds nuw float, ptr %8, i64 %20
  store float %25, ptr %35, align 4
  br label %36

36:                                               ; preds = %34, %12
  ret void
}

define ptx_kernel void @matvec(ptr %0, ptr %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, ptr %7, ptr %8, i64 %9, i64 %10, i64 %11, ptr %12, ptr %13, i64 %14, i64 %15, i64 %16) {
  %18 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %19 = sext i32 %18 to i64
  %20 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %21 = sext i32 %20 to i64
  %22 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %23 = sext i32 %22 to i64
  %24 = mul i64 %21, %23
  %25 = add i64 %24, %19
  %26 = icmp slt i64 %25, %15
  br i1 %26, label %27, label %44

27:                                               ; preds = %17
  br label %28

28:                                               ; preds = %31, %27
  %29 = phi i64 [ %42, %31 ], [ 0, %27 ]
  %30 = icmp slt i64 %29, %4
  br i1 %30, label %31, label %43

31:                                               ; preds = %28
  %32 = mul nuw nsw i64 %25, %5
  %33 = add nuw nsw i64 %32, %29
  %34 = getelementptr inbounds nuw float, ptr %1, i64 %33
  %35 = load float, ptr %34, align 4
  %36 = getelementptr inbounds nuw float, ptr %8, i64 %29
  %37 = load float, ptr %36, align 4
  %38 = getelementptr inbounds nuw float, ptr %13, i64 %25
  %39 = load float, ptr %38, align 4
  %40 = fmul float %35, %37
  %41 = fadd float %39, %40
  store float %41, ptr %38, align 4
  %42 = add i64 %29, 1
  br label %28

43:                                               ; preds = %28
  br label %44

44:                                               ; preds = %43, %17
  ret void
}

define ptx_kernel void @adj4(ptr %0, ptr %1, i64 %2, i64 %3, i64 %4, ptr %5, ptr %6, i64 %7, i64 %8, i64 %9) {
  %11 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %12 = sext i32 %11 to i64
  %13 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %14 = sext i32 %13 to i64
  %15 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %16 = sext i32 %15 to i64
  %17 = mul i64 %14, %16
  %18 = add i64 %17, %12
  %19 = icmp slt i64 %18, %8
  br i1 %19, label %20, label %37

20:                                               ; preds = %10
  %21 = mul i64 %18, 4
  %22 = add i64 %21, 1
  %23 = add i64 %22, 1
  %24 = add i64 %23, 1
  %25 = getelementptr inbounds nuw float, ptr %1, i64 %21
  %26 = load float, ptr %25, align 4
  %27 = getelementptr inbounds nuw float, ptr %1, i64 %22
  %28 = load float, ptr %27, align 4
  %29 = getelementptr inbounds nuw float, ptr %1, i64 %23
  %30 = load float, ptr %29, align 4
  %31 = getelementptr inbounds nuw float, ptr %1, i64 %24
  %32 = load float, ptr %31, align 4
  %33 = fadd float %26, %28
  %34 = fadd float %33, %30
  %35 = fadd float %34, %32
  %36 = getelementptr inbounds nuw float, ptr %6, i64 %18
  store float %35, ptr %36, align 4
  br label %37

37:                                               ; preds = %20, %10
  ret void
}

define ptx_kernel void @rowsum_strided(ptr %0, ptr %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, ptr %7, ptr %8, i64 %9, i64 %10, i64 %11) {
  %13 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %14 = sext i32 %13 to i64
  %15 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %16 = sext i32 %15 to i64
  %17 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %18 = sext i32 %17 to i64
  %19 = mul i64 %16, %18
  %20 = add i64 %19, %14
  %21 = icmp slt i64 %20, %10
  br i1 %21, label %22, label %38

22:                                               ; preds = %12
  br label %23

23:                                               ; preds = %27, %22
  %24 = phi i64 [ %35, %27 ], [ 0, %22 ]
  %25 = phi float [ %34, %27 ], [ 0.000000e+00, %22 ]
  %26 = icmp slt i64 %24, %4
  br i1 %26, label %27, label %36

27:                                               ; preds = %23
  %28 = getelementptr float, ptr %1, i64 %2
  %29 = mul nuw nsw i64 %20, %5
  %30 = mul nuw nsw i64 %24, %6
  %31 = add nuw nsw i64 %29, %30
  %32 = getelementptr inbounds nuw float, ptr %28, i64 %31
  %33 = load float, ptr %32, align 4
  %34 = fadd float %25, %33
  %35 = add i64 %24, 1
  br label %23

36:                                               ; preds = %23
  %37 = getelementptr inbounds nuw float, ptr %8, i64 %20
  store float %25, ptr %37, align 4
  br label %38

38:                                               ; preds = %36, %12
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
