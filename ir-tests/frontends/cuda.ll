; clang 22 at -O3, from cuda.cu: generic pointers, i32 indices, loops already unrolled with a remainder, and
; bodies that arrive by value or sit in constant memory.
;
; RUN: %llc < %s | %expect rowsum=no-vector rowsum_unsigned=no-vector adj4=no-vector \
; RUN:   adj4_restrict=no-vector via_helper=no-vector launch_lambda=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector rowsum_unsigned=some-vector adj4=some-vector \
; RUN:   adj4_restrict=some-vector via_helper=some-vector launch_lambda=some-vector matvec=some-nc \
; RUN:   MatvecBody=some-nc from_constant=some-nc saxpy=keeps-plain matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector rowsum_unsigned=some-vector adj4=some-vector \
; RUN:   adj4_restrict=some-vector via_helper=some-vector launch_lambda=some-vector matvec=some-nc \
; RUN:   MatvecBody=some-nc from_constant=some-nc saxpy=keeps-plain matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

source_filename = "kernels"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.MatvecBody = type { %struct.Grid, ptr, ptr }
%struct.Grid = type { ptr, i64, i64 }
%class.anon = type { ptr, ptr }

$_Z4eachI10MatvecBodyEviT_ = comdat any

$_Z4eachIZ13launch_lambdaiPKfPfEUliE_EviT_ = comdat any

@body_bytes = dso_local addrspace(4) externally_initialized constant [16 x i64] zeroinitializer, align 8
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @body_bytes to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @saxpy(i32 noundef %0, float noundef %1, ptr noundef readonly captures(none) %2, ptr noundef captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %7 = mul i32 %5, %6
  %8 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %9 = add i32 %7, %8
  %10 = icmp slt i32 %9, %0
  br i1 %10, label %11, label %19

11:                                               ; preds = %4
  %12 = sext i32 %9 to i64
  %13 = getelementptr inbounds float, ptr %2, i64 %12
  %14 = load float, ptr %13, align 4, !tbaa !11
  %15 = fmul contract float %1, %14
  %16 = getelementptr inbounds float, ptr %3, i64 %12
  %17 = load float, ptr %16, align 4, !tbaa !11
  %18 = fadd contract float %15, %17
  store float %18, ptr %16, align 4, !tbaa !11
  br label %19

19:                                               ; preds = %11, %4
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @rowsum(i32 noundef %0, i32 noundef %1, ptr noundef readonly captures(none) %2, ptr noundef writeonly captures(none) %3) local_unnamed_addr #1 {
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %7 = mul i32 %5, %6
  %8 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %9 = add i32 %7, %8
  %10 = icmp slt i32 %9, %0
  br i1 %10, label %11, label %95

11:                                               ; preds = %4
  %12 = icmp sgt i32 %1, 0
  br i1 %12, label %13, label %37

13:                                               ; preds = %11
  %14 = mul nsw i32 %1, %9
  %15 = and i32 %1, 7
  %16 = icmp ult i32 %1, 8
  br i1 %16, label %21, label %17

17:                                               ; preds = %13
  %18 = and i32 %1, 2147483640
  br label %41

19:                                               ; preds = %41
  %20 = icmp eq i32 %15, 0
  br i1 %20, label %37, label %21

21:                                               ; preds = %19, %13
  %22 = phi i32 [ 0, %13 ], [ %92, %19 ]
  %23 = phi float [ 0.000000e+00, %13 ], [ %91, %19 ]
  %24 = icmp ne i32 %15, 0
  tail call void @llvm.assume(i1 %24)
  br label %25

25:                                               ; preds = %25, %21
  %26 = phi i32 [ %22, %21 ], [ %34, %25 ]
  %27 = phi float [ %23, %21 ], [ %33, %25 ]
  %28 = phi i32 [ 0, %21 ], [ %35, %25 ]
  %29 = add nsw i32 %26, %14
  %30 = sext i32 %29 to i64
  %31 = getelementptr inbounds float, ptr %2, i64 %30
  %32 = load float, ptr %31, align 4, !tbaa !11
  %33 = fadd contract float %27, %32
  %34 = add nuw nsw i32 %26, 1
  %35 = add i32 %28, 1
  %36 = icmp eq i32 %35, %15
  br i1 %36, label %37, label %25, !llvm.loop !13

37:                                               ; preds = %19, %25, %11
  %38 = phi float [ 0.000000e+00, %11 ], [ %91, %19 ], [ %33, %25 ]
  %39 = sext i32 %9 to i64
  %40 = getelementptr inbounds float, ptr %3, i64 %39
  store float %38, ptr %40, align 4, !tbaa !11
  br label %95

41:                                               ; preds = %41, %17
  %42 = phi i32 [ 0, %17 ], [ %92, %41 ]
  %43 = phi float [ 0.000000e+00, %17 ], [ %91, %41 ]
  %44 = phi i32 [ 0, %17 ], [ %93, %41 ]
  %45 = add nsw i32 %42, %14
  %46 = sext i32 %45 to i64
  %47 = getelementptr inbounds float, ptr %2, i64 %46
  %48 = load float, ptr %47, align 4, !tbaa !11
  %49 = fadd contract float %43, %48
  %50 = or disjoint i32 %42, 1
  %51 = add nsw i32 %50, %14
  %52 = sext i32 %51 to i64
  %53 = getelementptr inbounds float, ptr %2, i64 %52
  %54 = load float, ptr %53, align 4, !tbaa !11
  %55 = fadd contract float %49, %54
  %56 = or disjoint i32 %42, 2
  %57 = add nsw i32 %56, %14
  %58 = sext i32 %57 to i64
  %59 = getelementptr inbounds float, ptr %2, i64 %58
  %60 = load float, ptr %59, align 4, !tbaa !11
  %61 = fadd contract float %55, %60
  %62 = or disjoint i32 %42, 3
  %63 = add nsw i32 %62, %14
  %64 = sext i32 %63 to i64
  %65 = getelementptr inbounds float, ptr %2, i64 %64
  %66 = load float, ptr %65, align 4, !tbaa !11
  %67 = fadd contract float %61, %66
  %68 = or disjoint i32 %42, 4
  %69 = add nsw i32 %68, %14
  %70 = sext i32 %69 to i64
  %71 = getelementptr inbounds float, ptr %2, i64 %70
  %72 = load float, ptr %71, align 4, !tbaa !11
  %73 = fadd contract float %67, %72
  %74 = or disjoint i32 %42, 5
  %75 = add nsw i32 %74, %14
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds float, ptr %2, i64 %76
  %78 = load float, ptr %77, align 4, !tbaa !11
  %79 = fadd contract float %73, %78
  %80 = or disjoint i32 %42, 6
  %81 = add nsw i32 %80, %14
  %82 = sext i32 %81 to i64
  %83 = getelementptr inbounds float, ptr %2, i64 %82
  %84 = load float, ptr %83, align 4, !tbaa !11
  %85 = fadd contract float %79, %84
  %86 = or disjoint i32 %42, 7
  %87 = add nsw i32 %86, %14
  %88 = sext i32 %87 to i64
  %89 = getelementptr inbounds float, ptr %2, i64 %88
  %90 = load float, ptr %89, align 4, !tbaa !11
  %91 = fadd contract float %85, %90
  %92 = add nuw nsw i32 %42, 8
  %93 = add i32 %44, 8
  %94 = icmp eq i32 %93, %18
  br i1 %94, label %19, label %41, !llvm.loop !15

95:                                               ; preds = %4, %37
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @matvec(i32 noundef %0, i32 noundef %1, ptr noundef readonly captures(none) %2, ptr noundef readonly captures(none) %3, ptr noundef captures(none) %4) local_unnamed_addr #1 {
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %8 = mul i32 %6, %7
  %9 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %10 = add i32 %8, %9
  %11 = icmp slt i32 %10, %0
  %12 = icmp sgt i32 %1, 0
  %13 = and i1 %11, %12
  br i1 %13, label %14, label %91

14:                                               ; preds = %5
  %15 = mul nsw i32 %1, %10
  %16 = sext i32 %10 to i64
  %17 = getelementptr inbounds float, ptr %4, i64 %16
  %18 = load float, ptr %17, align 4, !tbaa !11
  %19 = and i32 %1, 3
  %20 = icmp ult i32 %1, 4
  br i1 %20, label %71, label %21

21:                                               ; preds = %14
  %22 = and i32 %1, 2147483644
  br label %23

23:                                               ; preds = %23, %21
  %24 = phi float [ %18, %21 ], [ %65, %23 ]
  %25 = phi i32 [ 0, %21 ], [ %66, %23 ]
  %26 = phi i32 [ 0, %21 ], [ %67, %23 ]
  %27 = add nsw i32 %25, %15
  %28 = sext i32 %27 to i64
  %29 = getelementptr inbounds float, ptr %2, i64 %28
  %30 = load float, ptr %29, align 4, !tbaa !11
  %31 = zext nneg i32 %25 to i64
  %32 = getelementptr inbounds nuw float, ptr %3, i64 %31
  %33 = load float, ptr %32, align 4, !tbaa !11
  %34 = fmul contract float %30, %33
  %35 = fadd contract float %24, %34
  store float %35, ptr %17, align 4, !tbaa !11
  %36 = or disjoint i32 %25, 1
  %37 = add nsw i32 %36, %15
  %38 = sext i32 %37 to i64
  %39 = getelementptr inbounds float, ptr %2, i64 %38
  %40 = load float, ptr %39, align 4, !tbaa !11
  %41 = zext nneg i32 %36 to i64
  %42 = getelementptr inbounds nuw float, ptr %3, i64 %41
  %43 = load float, ptr %42, align 4, !tbaa !11
  %44 = fmul contract float %40, %43
  %45 = fadd contract float %35, %44
  store float %45, ptr %17, align 4, !tbaa !11
  %46 = or disjoint i32 %25, 2
  %47 = add nsw i32 %46, %15
  %48 = sext i32 %47 to i64
  %49 = getelementptr inbounds float, ptr %2, i64 %48
  %50 = load float, ptr %49, align 4, !tbaa !11
  %51 = zext nneg i32 %46 to i64
  %52 = getelementptr inbounds nuw float, ptr %3, i64 %51
  %53 = load float, ptr %52, align 4, !tbaa !11
  %54 = fmul contract float %50, %53
  %55 = fadd contract float %45, %54
  store float %55, ptr %17, align 4, !tbaa !11
  %56 = or disjoint i32 %25, 3
  %57 = add nsw i32 %56, %15
  %58 = sext i32 %57 to i64
  %59 = getelementptr inbounds float, ptr %2, i64 %58
  %60 = load float, ptr %59, align 4, !tbaa !11
  %61 = zext nneg i32 %56 to i64
  %62 = getelementptr inbounds nuw float, ptr %3, i64 %61
  %63 = load float, ptr %62, align 4, !tbaa !11
  %64 = fmul contract float %60, %63
  %65 = fadd contract float %55, %64
  store float %65, ptr %17, align 4, !tbaa !11
  %66 = add nuw nsw i32 %25, 4
  %67 = add i32 %26, 4
  %68 = icmp eq i32 %67, %22
  br i1 %68, label %69, label %23, !llvm.loop !17

69:                                               ; preds = %23
  %70 = icmp eq i32 %19, 0
  br i1 %70, label %91, label %71

71:                                               ; preds = %69, %14
  %72 = phi float [ %18, %14 ], [ %65, %69 ]
  %73 = phi i32 [ 0, %14 ], [ %66, %69 ]
  %74 = icmp ne i32 %19, 0
  tail call void @llvm.assume(i1 %74)
  br label %75

75:                                               ; preds = %75, %71
  %76 = phi float [ %72, %71 ], [ %87, %75 ]
  %77 = phi i32 [ %73, %71 ], [ %88, %75 ]
  %78 = phi i32 [ 0, %71 ], [ %89, %75 ]
  %79 = add nsw i32 %77, %15
  %80 = sext i32 %79 to i64
  %81 = getelementptr inbounds float, ptr %2, i64 %80
  %82 = load float, ptr %81, align 4, !tbaa !11
  %83 = zext nneg i32 %77 to i64
  %84 = getelementptr inbounds nuw float, ptr %3, i64 %83
  %85 = load float, ptr %84, align 4, !tbaa !11
  %86 = fmul contract float %82, %85
  %87 = fadd contract float %76, %86
  store float %87, ptr %17, align 4, !tbaa !11
  %88 = add nuw nsw i32 %77, 1
  %89 = add i32 %78, 1
  %90 = icmp eq i32 %89, %19
  br i1 %90, label %91, label %75, !llvm.loop !18

91:                                               ; preds = %69, %75, %5
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @adj4(i32 noundef %0, ptr noundef readonly captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #0 {
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = mul i32 %4, %5
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %6, %7
  %9 = icmp slt i32 %8, %0
  br i1 %9, label %10, label %26

10:                                               ; preds = %3
  %11 = shl nsw i32 %8, 2
  %12 = sext i32 %11 to i64
  %13 = getelementptr inbounds float, ptr %1, i64 %12
  %14 = load float, ptr %13, align 4, !tbaa !11
  %15 = getelementptr i8, ptr %13, i64 4
  %16 = load float, ptr %15, align 4, !tbaa !11
  %17 = fadd contract float %14, %16
  %18 = getelementptr i8, ptr %13, i64 8
  %19 = load float, ptr %18, align 4, !tbaa !11
  %20 = fadd contract float %17, %19
  %21 = getelementptr i8, ptr %13, i64 12
  %22 = load float, ptr %21, align 4, !tbaa !11
  %23 = fadd contract float %20, %22
  %24 = sext i32 %8 to i64
  %25 = getelementptr inbounds float, ptr %2, i64 %24
  store float %23, ptr %25, align 4, !tbaa !11
  br label %26

26:                                               ; preds = %10, %3
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @rowsum_unsigned(i32 noundef %0, i32 noundef %1, ptr noundef readonly captures(none) %2, ptr noundef writeonly captures(none) %3) local_unnamed_addr #1 {
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %7 = mul i32 %5, %6
  %8 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %9 = add i32 %7, %8
  %10 = icmp ult i32 %9, %0
  br i1 %10, label %11, label %95

11:                                               ; preds = %4
  %12 = icmp eq i32 %1, 0
  br i1 %12, label %37, label %13

13:                                               ; preds = %11
  %14 = mul i32 %1, %9
  %15 = and i32 %1, 7
  %16 = icmp ult i32 %1, 8
  br i1 %16, label %21, label %17

17:                                               ; preds = %13
  %18 = and i32 %1, -8
  br label %41

19:                                               ; preds = %41
  %20 = icmp eq i32 %15, 0
  br i1 %20, label %37, label %21

21:                                               ; preds = %19, %13
  %22 = phi i32 [ 0, %13 ], [ %92, %19 ]
  %23 = phi float [ 0.000000e+00, %13 ], [ %91, %19 ]
  %24 = icmp ne i32 %15, 0
  tail call void @llvm.assume(i1 %24)
  br label %25

25:                                               ; preds = %25, %21
  %26 = phi i32 [ %22, %21 ], [ %34, %25 ]
  %27 = phi float [ %23, %21 ], [ %33, %25 ]
  %28 = phi i32 [ 0, %21 ], [ %35, %25 ]
  %29 = add i32 %26, %14
  %30 = zext i32 %29 to i64
  %31 = getelementptr inbounds nuw float, ptr %2, i64 %30
  %32 = load float, ptr %31, align 4, !tbaa !11
  %33 = fadd contract float %27, %32
  %34 = add nuw i32 %26, 1
  %35 = add i32 %28, 1
  %36 = icmp eq i32 %35, %15
  br i1 %36, label %37, label %25, !llvm.loop !19

37:                                               ; preds = %19, %25, %11
  %38 = phi float [ 0.000000e+00, %11 ], [ %91, %19 ], [ %33, %25 ]
  %39 = zext i32 %9 to i64
  %40 = getelementptr inbounds nuw float, ptr %3, i64 %39
  store float %38, ptr %40, align 4, !tbaa !11
  br label %95

41:                                               ; preds = %41, %17
  %42 = phi i32 [ 0, %17 ], [ %92, %41 ]
  %43 = phi float [ 0.000000e+00, %17 ], [ %91, %41 ]
  %44 = phi i32 [ 0, %17 ], [ %93, %41 ]
  %45 = add i32 %42, %14
  %46 = zext i32 %45 to i64
  %47 = getelementptr inbounds nuw float, ptr %2, i64 %46
  %48 = load float, ptr %47, align 4, !tbaa !11
  %49 = fadd contract float %43, %48
  %50 = or disjoint i32 %42, 1
  %51 = add i32 %50, %14
  %52 = zext i32 %51 to i64
  %53 = getelementptr inbounds nuw float, ptr %2, i64 %52
  %54 = load float, ptr %53, align 4, !tbaa !11
  %55 = fadd contract float %49, %54
  %56 = or disjoint i32 %42, 2
  %57 = add i32 %56, %14
  %58 = zext i32 %57 to i64
  %59 = getelementptr inbounds nuw float, ptr %2, i64 %58
  %60 = load float, ptr %59, align 4, !tbaa !11
  %61 = fadd contract float %55, %60
  %62 = or disjoint i32 %42, 3
  %63 = add i32 %62, %14
  %64 = zext i32 %63 to i64
  %65 = getelementptr inbounds nuw float, ptr %2, i64 %64
  %66 = load float, ptr %65, align 4, !tbaa !11
  %67 = fadd contract float %61, %66
  %68 = or disjoint i32 %42, 4
  %69 = add i32 %68, %14
  %70 = zext i32 %69 to i64
  %71 = getelementptr inbounds nuw float, ptr %2, i64 %70
  %72 = load float, ptr %71, align 4, !tbaa !11
  %73 = fadd contract float %67, %72
  %74 = or disjoint i32 %42, 5
  %75 = add i32 %74, %14
  %76 = zext i32 %75 to i64
  %77 = getelementptr inbounds nuw float, ptr %2, i64 %76
  %78 = load float, ptr %77, align 4, !tbaa !11
  %79 = fadd contract float %73, %78
  %80 = or disjoint i32 %42, 6
  %81 = add i32 %80, %14
  %82 = zext i32 %81 to i64
  %83 = getelementptr inbounds nuw float, ptr %2, i64 %82
  %84 = load float, ptr %83, align 4, !tbaa !11
  %85 = fadd contract float %79, %84
  %86 = or disjoint i32 %42, 7
  %87 = add i32 %86, %14
  %88 = zext i32 %87 to i64
  %89 = getelementptr inbounds nuw float, ptr %2, i64 %88
  %90 = load float, ptr %89, align 4, !tbaa !11
  %91 = fadd contract float %85, %90
  %92 = add nuw i32 %42, 8
  %93 = add i32 %44, 8
  %94 = icmp eq i32 %93, %18
  br i1 %94, label %19, label %41, !llvm.loop !20

95:                                               ; preds = %4, %37
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @adj4_restrict(i32 noundef %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef writeonly captures(none) %2) local_unnamed_addr #0 {
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = mul i32 %4, %5
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %6, %7
  %9 = icmp slt i32 %8, %0
  br i1 %9, label %10, label %26

10:                                               ; preds = %3
  %11 = shl nsw i32 %8, 2
  %12 = sext i32 %11 to i64
  %13 = getelementptr inbounds float, ptr %1, i64 %12
  %14 = load float, ptr %13, align 4, !tbaa !11
  %15 = getelementptr i8, ptr %13, i64 4
  %16 = load float, ptr %15, align 4, !tbaa !11
  %17 = fadd contract float %14, %16
  %18 = getelementptr i8, ptr %13, i64 8
  %19 = load float, ptr %18, align 4, !tbaa !11
  %20 = fadd contract float %17, %19
  %21 = getelementptr i8, ptr %13, i64 12
  %22 = load float, ptr %21, align 4, !tbaa !11
  %23 = fadd contract float %20, %22
  %24 = sext i32 %8 to i64
  %25 = getelementptr inbounds float, ptr %2, i64 %24
  store float %23, ptr %25, align 4, !tbaa !11
  br label %26

26:                                               ; preds = %10, %3
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local float @sum4(ptr noundef readonly captures(none) %0) local_unnamed_addr #2 {
  %2 = load float, ptr %0, align 4, !tbaa !11
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 4
  %4 = load float, ptr %3, align 4, !tbaa !11
  %5 = fadd contract float %2, %4
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %7 = load float, ptr %6, align 4, !tbaa !11
  %8 = fadd contract float %5, %7
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 12
  %10 = load float, ptr %9, align 4, !tbaa !11
  %11 = fadd contract float %8, %10
  ret float %11
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @via_helper(i32 noundef %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef writeonly captures(none) %2) local_unnamed_addr #0 {
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = mul i32 %4, %5
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %6, %7
  %9 = icmp slt i32 %8, %0
  br i1 %9, label %10, label %17

10:                                               ; preds = %3
  %11 = sext i32 %8 to i64
  %12 = getelementptr inbounds float, ptr %2, i64 %11
  %13 = shl nsw i32 %8, 2
  %14 = sext i32 %13 to i64
  %15 = getelementptr inbounds float, ptr %1, i64 %14
  %16 = tail call contract float @sum4(ptr noundef %15) #6
  store float %16, ptr %12, align 4, !tbaa !11
  br label %17

17:                                               ; preds = %10, %3
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local ptx_kernel void @_Z4eachI10MatvecBodyEviT_(i32 noundef %0, ptr noundef readonly byval(%struct.MatvecBody) align 8 captures(none) %1) local_unnamed_addr #3 comdat {
  %3 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %5 = mul i32 %3, %4
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %7 = add i32 %5, %6
  %8 = icmp slt i32 %7, %0
  br i1 %8, label %9, label %25

9:                                                ; preds = %2
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %11 = load i64, ptr %10, align 8, !tbaa !21
  %12 = icmp sgt i64 %11, 0
  %13 = load ptr, ptr %1, align 8
  %14 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %15 = load ptr, ptr %14, align 8
  %16 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %17 = load ptr, ptr %16, align 8
  %18 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %19 = mul i32 %18, %4
  %20 = and i64 %11, 7
  %21 = icmp ult i64 %11, 8
  %22 = and i64 %11, 9223372036854775800
  %23 = icmp eq i64 %20, 0
  %24 = icmp ne i64 %20, 0
  br label %26

25:                                               ; preds = %113, %2
  ret void

26:                                               ; preds = %9, %113
  %27 = phi i32 [ %7, %9 ], [ %114, %113 ]
  br i1 %12, label %28, label %113

28:                                               ; preds = %26
  %29 = sext i32 %27 to i64
  %30 = mul nsw i64 %11, %29
  %31 = getelementptr float, ptr %13, i64 %30
  %32 = getelementptr inbounds float, ptr %17, i64 %29
  %33 = load float, ptr %32, align 4, !tbaa !11
  br i1 %21, label %97, label %34

34:                                               ; preds = %28, %34
  %35 = phi float [ %92, %34 ], [ %33, %28 ]
  %36 = phi i64 [ %93, %34 ], [ 0, %28 ]
  %37 = phi i64 [ %94, %34 ], [ 0, %28 ]
  %38 = getelementptr float, ptr %31, i64 %36
  %39 = load float, ptr %38, align 4, !tbaa !11
  %40 = getelementptr inbounds nuw float, ptr %15, i64 %36
  %41 = load float, ptr %40, align 4, !tbaa !11
  %42 = fmul contract float %39, %41
  %43 = fadd contract float %35, %42
  store float %43, ptr %32, align 4, !tbaa !11
  %44 = or disjoint i64 %36, 1
  %45 = getelementptr float, ptr %31, i64 %44
  %46 = load float, ptr %45, align 4, !tbaa !11
  %47 = getelementptr inbounds nuw float, ptr %15, i64 %44
  %48 = load float, ptr %47, align 4, !tbaa !11
  %49 = fmul contract float %46, %48
  %50 = fadd contract float %43, %49
  store float %50, ptr %32, align 4, !tbaa !11
  %51 = or disjoint i64 %36, 2
  %52 = getelementptr float, ptr %31, i64 %51
  %53 = load float, ptr %52, align 4, !tbaa !11
  %54 = getelementptr inbounds nuw float, ptr %15, i64 %51
  %55 = load float, ptr %54, align 4, !tbaa !11
  %56 = fmul contract float %53, %55
  %57 = fadd contract float %50, %56
  store float %57, ptr %32, align 4, !tbaa !11
  %58 = or disjoint i64 %36, 3
  %59 = getelementptr float, ptr %31, i64 %58
  %60 = load float, ptr %59, align 4, !tbaa !11
  %61 = getelementptr inbounds nuw float, ptr %15, i64 %58
  %62 = load float, ptr %61, align 4, !tbaa !11
  %63 = fmul contract float %60, %62
  %64 = fadd contract float %57, %63
  store float %64, ptr %32, align 4, !tbaa !11
  %65 = or disjoint i64 %36, 4
  %66 = getelementptr float, ptr %31, i64 %65
  %67 = load float, ptr %66, align 4, !tbaa !11
  %68 = getelementptr inbounds nuw float, ptr %15, i64 %65
  %69 = load float, ptr %68, align 4, !tbaa !11
  %70 = fmul contract float %67, %69
  %71 = fadd contract float %64, %70
  store float %71, ptr %32, align 4, !tbaa !11
  %72 = or disjoint i64 %36, 5
  %73 = getelementptr float, ptr %31, i64 %72
  %74 = load float, ptr %73, align 4, !tbaa !11
  %75 = getelementptr inbounds nuw float, ptr %15, i64 %72
  %76 = load float, ptr %75, align 4, !tbaa !11
  %77 = fmul contract float %74, %76
  %78 = fadd contract float %71, %77
  store float %78, ptr %32, align 4, !tbaa !11
  %79 = or disjoint i64 %36, 6
  %80 = getelementptr float, ptr %31, i64 %79
  %81 = load float, ptr %80, align 4, !tbaa !11
  %82 = getelementptr inbounds nuw float, ptr %15, i64 %79
  %83 = load float, ptr %82, align 4, !tbaa !11
  %84 = fmul contract float %81, %83
  %85 = fadd contract float %78, %84
  store float %85, ptr %32, align 4, !tbaa !11
  %86 = or disjoint i64 %36, 7
  %87 = getelementptr float, ptr %31, i64 %86
  %88 = load float, ptr %87, align 4, !tbaa !11
  %89 = getelementptr inbounds nuw float, ptr %15, i64 %86
  %90 = load float, ptr %89, align 4, !tbaa !11
  %91 = fmul contract float %88, %90
  %92 = fadd contract float %85, %91
  store float %92, ptr %32, align 4, !tbaa !11
  %93 = add nuw nsw i64 %36, 8
  %94 = add i64 %37, 8
  %95 = icmp eq i64 %94, %22
  br i1 %95, label %96, label %34, !llvm.loop !27

96:                                               ; preds = %34
  br i1 %23, label %113, label %97

97:                                               ; preds = %96, %28
  %98 = phi float [ %33, %28 ], [ %92, %96 ]
  %99 = phi i64 [ 0, %28 ], [ %93, %96 ]
  tail call void @llvm.assume(i1 %24)
  br label %100

100:                                              ; preds = %100, %97
  %101 = phi float [ %98, %97 ], [ %109, %100 ]
  %102 = phi i64 [ %99, %97 ], [ %110, %100 ]
  %103 = phi i64 [ 0, %97 ], [ %111, %100 ]
  %104 = getelementptr float, ptr %31, i64 %102
  %105 = load float, ptr %104, align 4, !tbaa !11
  %106 = getelementptr inbounds nuw float, ptr %15, i64 %102
  %107 = load float, ptr %106, align 4, !tbaa !11
  %108 = fmul contract float %105, %107
  %109 = fadd contract float %101, %108
  store float %109, ptr %32, align 4, !tbaa !11
  %110 = add nuw nsw i64 %102, 1
  %111 = add i64 %103, 1
  %112 = icmp eq i64 %111, %20
  br i1 %112, label %113, label %100, !llvm.loop !28

113:                                              ; preds = %96, %100, %26
  %114 = add i32 %27, %19
  %115 = icmp slt i32 %114, %0
  br i1 %115, label %26, label %25, !llvm.loop !29
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local ptx_kernel void @from_constant(i32 noundef %0) local_unnamed_addr #3 {
  %2 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %3 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %4 = mul i32 %2, %3
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %6 = add i32 %4, %5
  %7 = icmp slt i32 %6, %0
  br i1 %7, label %8, label %105

8:                                                ; preds = %1
  %9 = load i64, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(4) @body_bytes to ptr), i64 16), align 8, !tbaa !21
  %10 = icmp sgt i64 %9, 0
  br i1 %10, label %11, label %105

11:                                               ; preds = %8
  %12 = sext i32 %6 to i64
  %13 = load ptr, ptr addrspacecast (ptr addrspace(4) @body_bytes to ptr), align 8, !tbaa !30
  %14 = mul nsw i64 %9, %12
  %15 = getelementptr float, ptr %13, i64 %14
  %16 = load ptr, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(4) @body_bytes to ptr), i64 24), align 8, !tbaa !31
  %17 = load ptr, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(4) @body_bytes to ptr), i64 32), align 8, !tbaa !32
  %18 = getelementptr inbounds float, ptr %17, i64 %12
  %19 = load float, ptr %18, align 4, !tbaa !11
  %20 = and i64 %9, 7
  %21 = icmp ult i64 %9, 8
  br i1 %21, label %88, label %22

22:                                               ; preds = %11
  %23 = and i64 %9, 9223372036854775800
  br label %24

24:                                               ; preds = %24, %22
  %25 = phi float [ %19, %22 ], [ %82, %24 ]
  %26 = phi i64 [ 0, %22 ], [ %83, %24 ]
  %27 = phi i64 [ 0, %22 ], [ %84, %24 ]
  %28 = getelementptr float, ptr %15, i64 %26
  %29 = load float, ptr %28, align 4, !tbaa !11
  %30 = getelementptr inbounds nuw float, ptr %16, i64 %26
  %31 = load float, ptr %30, align 4, !tbaa !11
  %32 = fmul contract float %29, %31
  %33 = fadd contract float %25, %32
  store float %33, ptr %18, align 4, !tbaa !11
  %34 = or disjoint i64 %26, 1
  %35 = getelementptr float, ptr %15, i64 %34
  %36 = load float, ptr %35, align 4, !tbaa !11
  %37 = getelementptr inbounds nuw float, ptr %16, i64 %34
  %38 = load float, ptr %37, align 4, !tbaa !11
  %39 = fmul contract float %36, %38
  %40 = fadd contract float %33, %39
  store float %40, ptr %18, align 4, !tbaa !11
  %41 = or disjoint i64 %26, 2
  %42 = getelementptr float, ptr %15, i64 %41
  %43 = load float, ptr %42, align 4, !tbaa !11
  %44 = getelementptr inbounds nuw float, ptr %16, i64 %41
  %45 = load float, ptr %44, align 4, !tbaa !11
  %46 = fmul contract float %43, %45
  %47 = fadd contract float %40, %46
  store float %47, ptr %18, align 4, !tbaa !11
  %48 = or disjoint i64 %26, 3
  %49 = getelementptr float, ptr %15, i64 %48
  %50 = load float, ptr %49, align 4, !tbaa !11
  %51 = getelementptr inbounds nuw float, ptr %16, i64 %48
  %52 = load float, ptr %51, align 4, !tbaa !11
  %53 = fmul contract float %50, %52
  %54 = fadd contract float %47, %53
  store float %54, ptr %18, align 4, !tbaa !11
  %55 = or disjoint i64 %26, 4
  %56 = getelementptr float, ptr %15, i64 %55
  %57 = load float, ptr %56, align 4, !tbaa !11
  %58 = getelementptr inbounds nuw float, ptr %16, i64 %55
  %59 = load float, ptr %58, align 4, !tbaa !11
  %60 = fmul contract float %57, %59
  %61 = fadd contract float %54, %60
  store float %61, ptr %18, align 4, !tbaa !11
  %62 = or disjoint i64 %26, 5
  %63 = getelementptr float, ptr %15, i64 %62
  %64 = load float, ptr %63, align 4, !tbaa !11
  %65 = getelementptr inbounds nuw float, ptr %16, i64 %62
  %66 = load float, ptr %65, align 4, !tbaa !11
  %67 = fmul contract float %64, %66
  %68 = fadd contract float %61, %67
  store float %68, ptr %18, align 4, !tbaa !11
  %69 = or disjoint i64 %26, 6
  %70 = getelementptr float, ptr %15, i64 %69
  %71 = load float, ptr %70, align 4, !tbaa !11
  %72 = getelementptr inbounds nuw float, ptr %16, i64 %69
  %73 = load float, ptr %72, align 4, !tbaa !11
  %74 = fmul contract float %71, %73
  %75 = fadd contract float %68, %74
  store float %75, ptr %18, align 4, !tbaa !11
  %76 = or disjoint i64 %26, 7
  %77 = getelementptr float, ptr %15, i64 %76
  %78 = load float, ptr %77, align 4, !tbaa !11
  %79 = getelementptr inbounds nuw float, ptr %16, i64 %76
  %80 = load float, ptr %79, align 4, !tbaa !11
  %81 = fmul contract float %78, %80
  %82 = fadd contract float %75, %81
  store float %82, ptr %18, align 4, !tbaa !11
  %83 = add nuw nsw i64 %26, 8
  %84 = add i64 %27, 8
  %85 = icmp eq i64 %84, %23
  br i1 %85, label %86, label %24, !llvm.loop !27

86:                                               ; preds = %24
  %87 = icmp eq i64 %20, 0
  br i1 %87, label %105, label %88

88:                                               ; preds = %86, %11
  %89 = phi float [ %19, %11 ], [ %82, %86 ]
  %90 = phi i64 [ 0, %11 ], [ %83, %86 ]
  %91 = icmp ne i64 %20, 0
  tail call void @llvm.assume(i1 %91)
  br label %92

92:                                               ; preds = %92, %88
  %93 = phi float [ %89, %88 ], [ %101, %92 ]
  %94 = phi i64 [ %90, %88 ], [ %102, %92 ]
  %95 = phi i64 [ 0, %88 ], [ %103, %92 ]
  %96 = getelementptr float, ptr %15, i64 %94
  %97 = load float, ptr %96, align 4, !tbaa !11
  %98 = getelementptr inbounds nuw float, ptr %16, i64 %94
  %99 = load float, ptr %98, align 4, !tbaa !11
  %100 = fmul contract float %97, %99
  %101 = fadd contract float %93, %100
  store float %101, ptr %18, align 4, !tbaa !11
  %102 = add nuw nsw i64 %94, 1
  %103 = add i64 %95, 1
  %104 = icmp eq i64 %103, %20
  br i1 %104, label %105, label %92, !llvm.loop !33

105:                                              ; preds = %86, %92, %8, %1
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local ptx_kernel void @_Z4eachIZ13launch_lambdaiPKfPfEUliE_EviT_(i32 noundef %0, ptr noundef readonly byval(%class.anon) align 8 captures(none) %1) local_unnamed_addr #3 comdat {
  %3 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %5 = mul i32 %3, %4
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %7 = add i32 %5, %6
  %8 = icmp slt i32 %7, %0
  br i1 %8, label %9, label %15

9:                                                ; preds = %2
  %10 = load ptr, ptr %1, align 8, !tbaa !34
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %12 = load ptr, ptr %11, align 8, !tbaa !36
  %13 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %14 = mul i32 %13, %4
  br label %16

15:                                               ; preds = %16, %2
  ret void

16:                                               ; preds = %9, %16
  %17 = phi i32 [ %7, %9 ], [ %33, %16 ]
  %18 = shl nsw i32 %17, 2
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds float, ptr %12, i64 %19
  %21 = load float, ptr %20, align 4, !tbaa !11
  %22 = getelementptr i8, ptr %20, i64 4
  %23 = load float, ptr %22, align 4, !tbaa !11
  %24 = fadd contract float %21, %23
  %25 = getelementptr i8, ptr %20, i64 8
  %26 = load float, ptr %25, align 4, !tbaa !11
  %27 = fadd contract float %24, %26
  %28 = getelementptr i8, ptr %20, i64 12
  %29 = load float, ptr %28, align 4, !tbaa !11
  %30 = fadd contract float %27, %29
  %31 = sext i32 %17 to i64
  %32 = getelementptr inbounds float, ptr %10, i64 %31
  store float %30, ptr %32, align 4, !tbaa !11
  %33 = add i32 %17, %14
  %34 = icmp slt i32 %33, %0
  br i1 %34, label %16, label %15, !llvm.loop !37
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #5

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx88,+sm_90" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx88,+sm_90" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx88,+sm_90" }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx88,+sm_90" "uniform-work-group-size"="true" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4, !5}
!llvm.errno.tbaa = !{!6}
!nvvmir.version = !{!10}

!0 = !{i32 2, !"SDK Version", [2 x i32] [i32 12, i32 9]}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!"clang version 3.8.0 (tags/RELEASE_380/final)"}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C++ TBAA"}
!10 = !{i32 2, i32 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"float", !8, i64 0}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.mustprogress"}
!17 = distinct !{!17, !16}
!18 = distinct !{!18, !14}
!19 = distinct !{!19, !14}
!20 = distinct !{!20, !16}
!21 = !{!22, !26, i64 16}
!22 = !{!"_ZTS10MatvecBody", !23, i64 0, !24, i64 24, !24, i64 32}
!23 = !{!"_ZTS4Grid", !24, i64 0, !26, i64 8, !26, i64 16}
!24 = !{!"p1 float", !25, i64 0}
!25 = !{!"any pointer", !8, i64 0}
!26 = !{!"long", !8, i64 0}
!27 = distinct !{!27, !16}
!28 = distinct !{!28, !14}
!29 = distinct !{!29, !16}
!30 = !{!23, !24, i64 0}
!31 = !{!22, !24, i64 24}
!32 = !{!22, !24, i64 32}
!33 = distinct !{!33, !14}
!34 = !{!35, !24, i64 0}
!35 = !{!"_ZTSZ13launch_lambdaiPKfPfEUliE_", !24, i64 0, !24, i64 8}
!36 = !{!35, !24, i64 8}
!37 = distinct !{!37, !16}
