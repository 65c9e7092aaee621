; clang 19, from examples/openmp, after the device link: each body is inlined into a loop over chunks, between
; barriers.
;
; RUN: %llc < %s | %expect rowsum=no-vector adj4=no-vector matvec=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector adj4=some-vector matvec=some-vector saxpy=keeps-plain \
; RUN:   matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector adj4=some-vector matvec=some-vector saxpy=keeps-plain \
; RUN:   matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

source_filename = "ld-temp.o"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.DeviceMemoryPoolTy = type { ptr, i64 }
%struct.DeviceMemoryPoolTrackingTy = type { i64, i64, i64, i64 }
%struct.DeviceEnvironmentTy = type { i32, i32, i32, i32, i64, i64, i64, i64 }
%struct.ident_t = type { i32, i32, i32, i32, ptr }
%struct.DynamicEnvironmentTy = type { i16 }
%struct.KernelEnvironmentTy = type { %struct.ConfigurationEnvironmentTy, ptr, ptr }
%struct.ConfigurationEnvironmentTy = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

@__omp_rtl_device_memory_pool = weak protected global %struct.DeviceMemoryPoolTy zeroinitializer, align 8
@__omp_rtl_device_memory_pool_tracker = weak protected global %struct.DeviceMemoryPoolTrackingTy zeroinitializer, align 8
@__omp_rtl_device_environment = weak protected addrspace(4) global %struct.DeviceEnvironmentTy undef, align 8
@anon.238946ab6328af3735a5f22a55a7452d.0 = private unnamed_addr constant [23 x i8] c";unknown;unknown;0;0;;\00", align 1
@anon.238946ab6328af3735a5f22a55a7452d.1 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 22, ptr @anon.238946ab6328af3735a5f22a55a7452d.0 }, align 8
@__omp_offloading_0_0_saxpy_l2_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_0_0_saxpy_l2_kernel_environment = weak_odr protected local_unnamed_addr constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr @anon.238946ab6328af3735a5f22a55a7452d.1, ptr @__omp_offloading_0_0_saxpy_l2_dynamic_environment }
@__omp_offloading_0_0_rowsum_l6_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_0_0_rowsum_l6_kernel_environment = weak_odr protected local_unnamed_addr constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr @anon.238946ab6328af3735a5f22a55a7452d.1, ptr @__omp_offloading_0_0_rowsum_l6_dynamic_environment }
@__omp_offloading_0_0_matvec_l14_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_0_0_matvec_l14_kernel_environment = weak_odr protected local_unnamed_addr constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr @anon.238946ab6328af3735a5f22a55a7452d.1, ptr @__omp_offloading_0_0_matvec_l14_dynamic_environment }
@__omp_offloading_0_0_adj4_l19_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_0_0_adj4_l19_kernel_environment = weak_odr protected local_unnamed_addr constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr @anon.238946ab6328af3735a5f22a55a7452d.1, ptr @__omp_offloading_0_0_adj4_l19_dynamic_environment }
@llvm.used = appending global [3 x ptr] [ptr addrspacecast (ptr addrspace(4) @__omp_rtl_device_environment to ptr), ptr @__omp_rtl_device_memory_pool, ptr @__omp_rtl_device_memory_pool_tracker], section "llvm.metadata"

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #0

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier0() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #0

; Function Attrs: alwaysinline norecurse nounwind
define weak_odr protected void @__omp_offloading_0_0_saxpy_l2(ptr noalias noundef %0, i64 noundef %1, ptr noundef %2, i64 noundef %3, ptr noundef %4) local_unnamed_addr #2 {
  %6 = trunc i64 %1 to i32
  %7 = add nsw i32 %6, -1
  %8 = icmp sgt i32 %6, 0
  br i1 %8, label %9, label %46

9:                                                ; preds = %5
  %10 = tail call range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3, !range !23
  %11 = tail call range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4, !range !24
  %12 = shl nuw nsw i32 %10, 7
  %13 = shl nuw nsw i32 %11, 7
  %14 = icmp slt i32 %12, %6
  br i1 %14, label %15, label %46

15:                                               ; preds = %9
  %16 = or disjoint i32 %12, 127
  %17 = tail call i32 @llvm.smin.i32(i32 %16, i32 %7), !range !25
  %18 = tail call noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #5, !range !26
  %19 = trunc i64 %3 to i32
  %20 = bitcast i32 %19 to float
  %21 = tail call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #4, !range !27
  br label %22

22:                                               ; preds = %41, %15
  %23 = phi i32 [ %17, %15 ], [ %44, %41 ]
  %24 = phi i32 [ %12, %15 ], [ %42, %41 ]
  %25 = zext i32 %23 to i64
  %26 = add nuw nsw i32 %18, %24
  %27 = icmp ugt i32 %26, %23
  br i1 %27, label %41, label %28

28:                                               ; preds = %22
  %29 = zext nneg i32 %26 to i64
  br label %30

30:                                               ; preds = %30, %28
  %31 = phi i64 [ %29, %28 ], [ %39, %30 ]
  %32 = trunc nsw i64 %31 to i32
  %33 = getelementptr inbounds float, ptr %4, i64 %31
  %34 = load float, ptr %33, align 4, !tbaa !28
  %35 = getelementptr inbounds float, ptr %2, i64 %31
  %36 = load float, ptr %35, align 4, !tbaa !28
  %37 = tail call float @llvm.fmuladd.f32(float %20, float %34, float %36) #6
  store float %37, ptr %35, align 4, !tbaa !28
  %38 = add nsw i32 %21, %32
  %39 = sext i32 %38 to i64
  %40 = icmp ugt i64 %39, %25
  br i1 %40, label %41, label %30

41:                                               ; preds = %30, %22
  tail call void @llvm.nvvm.barrier0() #7
  %42 = add nuw nsw i32 %24, %13
  %43 = add nsw i32 %23, %13
  %44 = tail call i32 @llvm.smin.i32(i32 %43, i32 %7)
  %45 = icmp slt i32 %42, %6
  br i1 %45, label %22, label %46

46:                                               ; preds = %41, %9, %5
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #0

; Function Attrs: alwaysinline norecurse nounwind
define weak_odr protected void @__omp_offloading_0_0_rowsum_l6(ptr noalias noundef %0, i64 noundef %1, i64 noundef %2, ptr noundef %3, ptr noundef %4) local_unnamed_addr #2 {
  %6 = trunc i64 %1 to i32
  %7 = add nsw i32 %6, -1
  %8 = icmp sgt i32 %6, 0
  br i1 %8, label %9, label %118

9:                                                ; preds = %5
  %10 = tail call range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3, !range !23
  %11 = tail call range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4, !range !24
  %12 = shl nuw nsw i32 %10, 7
  %13 = shl nuw nsw i32 %11, 7
  %14 = icmp slt i32 %12, %6
  br i1 %14, label %15, label %118

15:                                               ; preds = %9
  %16 = or disjoint i32 %12, 127
  %17 = tail call i32 @llvm.smin.i32(i32 %16, i32 %7), !range !25
  %18 = tail call noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #5, !range !26
  %19 = trunc i64 %2 to i32
  %20 = tail call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #4, !range !27
  %21 = icmp sgt i32 %19, 0
  %22 = and i32 %19, 7
  %23 = icmp ult i32 %19, 8
  %24 = and i32 %19, 2147483640
  %25 = icmp eq i32 %22, 0
  br label %26

26:                                               ; preds = %113, %15
  %27 = phi i32 [ %17, %15 ], [ %116, %113 ]
  %28 = phi i32 [ %12, %15 ], [ %114, %113 ]
  %29 = zext i32 %27 to i64
  %30 = add nuw nsw i32 %18, %28
  %31 = icmp ugt i32 %30, %27
  br i1 %31, label %113, label %32

32:                                               ; preds = %26
  %33 = zext nneg i32 %30 to i64
  br label %34

34:                                               ; preds = %55, %32
  %35 = phi i64 [ %33, %32 ], [ %59, %55 ]
  %36 = trunc nsw i64 %35 to i32
  br i1 %21, label %37, label %55

37:                                               ; preds = %34
  %38 = mul nsw i32 %36, %19
  br i1 %23, label %39, label %61

39:                                               ; preds = %61, %37
  %40 = phi float [ poison, %37 ], [ %110, %61 ]
  %41 = phi i32 [ 0, %37 ], [ %24, %61 ]
  %42 = phi float [ 0.000000e+00, %37 ], [ %110, %61 ]
  br i1 %25, label %55, label %43

43:                                               ; preds = %43, %39
  %44 = phi i32 [ %52, %43 ], [ %41, %39 ]
  %45 = phi float [ %51, %43 ], [ %42, %39 ]
  %46 = phi i32 [ %53, %43 ], [ 0, %39 ]
  %47 = add nsw i32 %44, %38
  %48 = sext i32 %47 to i64
  %49 = getelementptr inbounds float, ptr %3, i64 %48
  %50 = load float, ptr %49, align 4, !tbaa !28
  %51 = fadd float %45, %50
  %52 = add nuw nsw i32 %44, 1
  %53 = add nuw nsw i32 %46, 1
  %54 = icmp eq i32 %53, %22
  br i1 %54, label %55, label %43, !llvm.loop !32

55:                                               ; preds = %43, %39, %34
  %56 = phi float [ 0.000000e+00, %34 ], [ %40, %39 ], [ %51, %43 ]
  %57 = getelementptr inbounds float, ptr %4, i64 %35
  store float %56, ptr %57, align 4, !tbaa !28
  %58 = add nsw i32 %20, %36
  %59 = sext i32 %58 to i64
  %60 = icmp ugt i64 %59, %29
  br i1 %60, label %113, label %34

61:                                               ; preds = %61, %37
  %62 = phi i32 [ %111, %61 ], [ 0, %37 ]
  %63 = phi float [ %110, %61 ], [ 0.000000e+00, %37 ]
  %64 = add nsw i32 %62, %38
  %65 = sext i32 %64 to i64
  %66 = getelementptr inbounds float, ptr %3, i64 %65
  %67 = load float, ptr %66, align 4, !tbaa !28
  %68 = fadd float %63, %67
  %69 = or disjoint i32 %62, 1
  %70 = add nsw i32 %69, %38
  %71 = sext i32 %70 to i64
  %72 = getelementptr inbounds float, ptr %3, i64 %71
  %73 = load float, ptr %72, align 4, !tbaa !28
  %74 = fadd float %68, %73
  %75 = or disjoint i32 %62, 2
  %76 = add nsw i32 %75, %38
  %77 = sext i32 %76 to i64
  %78 = getelementptr inbounds float, ptr %3, i64 %77
  %79 = load float, ptr %78, align 4, !tbaa !28
  %80 = fadd float %74, %79
  %81 = or disjoint i32 %62, 3
  %82 = add nsw i32 %81, %38
  %83 = sext i32 %82 to i64
  %84 = getelementptr inbounds float, ptr %3, i64 %83
  %85 = load float, ptr %84, align 4, !tbaa !28
  %86 = fadd float %80, %85
  %87 = or disjoint i32 %62, 4
  %88 = add nsw i32 %87, %38
  %89 = sext i32 %88 to i64
  %90 = getelementptr inbounds float, ptr %3, i64 %89
  %91 = load float, ptr %90, align 4, !tbaa !28
  %92 = fadd float %86, %91
  %93 = or disjoint i32 %62, 5
  %94 = add nsw i32 %93, %38
  %95 = sext i32 %94 to i64
  %96 = getelementptr inbounds float, ptr %3, i64 %95
  %97 = load float, ptr %96, align 4, !tbaa !28
  %98 = fadd float %92, %97
  %99 = or disjoint i32 %62, 6
  %100 = add nsw i32 %99, %38
  %101 = sext i32 %100 to i64
  %102 = getelementptr inbounds float, ptr %3, i64 %101
  %103 = load float, ptr %102, align 4, !tbaa !28
  %104 = fadd float %98, %103
  %105 = or disjoint i32 %62, 7
  %106 = add nsw i32 %105, %38
  %107 = sext i32 %106 to i64
  %108 = getelementptr inbounds float, ptr %3, i64 %107
  %109 = load float, ptr %108, align 4, !tbaa !28
  %110 = fadd float %104, %109
  %111 = add nuw i32 %62, 8
  %112 = icmp eq i32 %111, %24
  br i1 %112, label %39, label %61, !llvm.loop !34

113:                                              ; preds = %55, %26
  tail call void @llvm.nvvm.barrier0() #7
  %114 = add nuw nsw i32 %28, %13
  %115 = add nsw i32 %27, %13
  %116 = tail call i32 @llvm.smin.i32(i32 %115, i32 %7)
  %117 = icmp slt i32 %114, %6
  br i1 %117, label %26, label %118

118:                                              ; preds = %113, %9, %5
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define weak_odr protected void @__omp_offloading_0_0_matvec_l14(ptr noalias noundef %0, i64 noundef %1, i64 noundef %2, ptr noundef %3, ptr noundef %4, ptr noundef %5) local_unnamed_addr #2 {
  %7 = trunc i64 %1 to i32
  %8 = add nsw i32 %7, -1
  %9 = icmp sgt i32 %7, 0
  br i1 %9, label %10, label %109

10:                                               ; preds = %6
  %11 = tail call range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3, !range !23
  %12 = tail call range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4, !range !24
  %13 = shl nuw nsw i32 %11, 7
  %14 = shl nuw nsw i32 %12, 7
  %15 = icmp slt i32 %13, %7
  br i1 %15, label %16, label %109

16:                                               ; preds = %10
  %17 = or disjoint i32 %13, 127
  %18 = tail call i32 @llvm.smin.i32(i32 %17, i32 %8), !range !25
  %19 = tail call noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #5, !range !26
  %20 = trunc i64 %2 to i32
  %21 = tail call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #4, !range !27
  %22 = icmp sgt i32 %20, 0
  %23 = and i32 %20, 3
  %24 = icmp ult i32 %20, 4
  %25 = and i32 %20, 2147483644
  %26 = icmp eq i32 %23, 0
  br label %27

27:                                               ; preds = %104, %16
  %28 = phi i32 [ %18, %16 ], [ %107, %104 ]
  %29 = phi i32 [ %13, %16 ], [ %105, %104 ]
  %30 = zext i32 %28 to i64
  %31 = add nuw nsw i32 %19, %29
  %32 = icmp ugt i32 %31, %28
  br i1 %32, label %104, label %33

33:                                               ; preds = %27
  %34 = zext nneg i32 %31 to i64
  br label %35

35:                                               ; preds = %60, %33
  %36 = phi i64 [ %34, %33 ], [ %62, %60 ]
  %37 = trunc nsw i64 %36 to i32
  br i1 %22, label %38, label %60

38:                                               ; preds = %35
  %39 = mul nsw i32 %37, %20
  %40 = getelementptr inbounds float, ptr %3, i64 %36
  %41 = load float, ptr %40, align 4, !tbaa !28
  br i1 %24, label %42, label %64

42:                                               ; preds = %64, %38
  %43 = phi float [ %41, %38 ], [ %101, %64 ]
  %44 = phi i32 [ 0, %38 ], [ %102, %64 ]
  br i1 %26, label %60, label %45

45:                                               ; preds = %45, %42
  %46 = phi float [ %56, %45 ], [ %43, %42 ]
  %47 = phi i32 [ %57, %45 ], [ %44, %42 ]
  %48 = phi i32 [ %58, %45 ], [ 0, %42 ]
  %49 = add nsw i32 %47, %39
  %50 = sext i32 %49 to i64
  %51 = getelementptr inbounds float, ptr %4, i64 %50
  %52 = load float, ptr %51, align 4, !tbaa !28
  %53 = zext nneg i32 %47 to i64
  %54 = getelementptr inbounds float, ptr %5, i64 %53
  %55 = load float, ptr %54, align 4, !tbaa !28
  %56 = tail call float @llvm.fmuladd.f32(float %52, float %55, float %46) #6
  store float %56, ptr %40, align 4, !tbaa !28
  %57 = add nuw nsw i32 %47, 1
  %58 = add nuw nsw i32 %48, 1
  %59 = icmp eq i32 %58, %23
  br i1 %59, label %60, label %45, !llvm.loop !36

60:                                               ; preds = %45, %42, %35
  %61 = add nsw i32 %21, %37
  %62 = sext i32 %61 to i64
  %63 = icmp ugt i64 %62, %30
  br i1 %63, label %104, label %35

64:                                               ; preds = %64, %38
  %65 = phi float [ %101, %64 ], [ %41, %38 ]
  %66 = phi i32 [ %102, %64 ], [ 0, %38 ]
  %67 = add nsw i32 %66, %39
  %68 = sext i32 %67 to i64
  %69 = getelementptr inbounds float, ptr %4, i64 %68
  %70 = load float, ptr %69, align 4, !tbaa !28
  %71 = zext nneg i32 %66 to i64
  %72 = getelementptr inbounds float, ptr %5, i64 %71
  %73 = load float, ptr %72, align 4, !tbaa !28
  %74 = tail call float @llvm.fmuladd.f32(float %70, float %73, float %65) #6
  store float %74, ptr %40, align 4, !tbaa !28
  %75 = or disjoint i32 %66, 1
  %76 = add nsw i32 %75, %39
  %77 = sext i32 %76 to i64
  %78 = getelementptr inbounds float, ptr %4, i64 %77
  %79 = load float, ptr %78, align 4, !tbaa !28
  %80 = zext nneg i32 %75 to i64
  %81 = getelementptr inbounds float, ptr %5, i64 %80
  %82 = load float, ptr %81, align 4, !tbaa !28
  %83 = tail call float @llvm.fmuladd.f32(float %79, float %82, float %74) #6
  store float %83, ptr %40, align 4, !tbaa !28
  %84 = or disjoint i32 %66, 2
  %85 = add nsw i32 %84, %39
  %86 = sext i32 %85 to i64
  %87 = getelementptr inbounds float, ptr %4, i64 %86
  %88 = load float, ptr %87, align 4, !tbaa !28
  %89 = zext nneg i32 %84 to i64
  %90 = getelementptr inbounds float, ptr %5, i64 %89
  %91 = load float, ptr %90, align 4, !tbaa !28
  %92 = tail call float @llvm.fmuladd.f32(float %88, float %91, float %83) #6
  store float %92, ptr %40, align 4, !tbaa !28
  %93 = or disjoint i32 %66, 3
  %94 = add nsw i32 %93, %39
  %95 = sext i32 %94 to i64
  %96 = getelementptr inbounds float, ptr %4, i64 %95
  %97 = load float, ptr %96, align 4, !tbaa !28
  %98 = zext nneg i32 %93 to i64
  %99 = getelementptr inbounds float, ptr %5, i64 %98
  %100 = load float, ptr %99, align 4, !tbaa !28
  %101 = tail call float @llvm.fmuladd.f32(float %97, float %100, float %92) #6
  store float %101, ptr %40, align 4, !tbaa !28
  %102 = add nuw i32 %66, 4
  %103 = icmp eq i32 %102, %25
  br i1 %103, label %42, label %64, !llvm.loop !37

104:                                              ; preds = %60, %27
  tail call void @llvm.nvvm.barrier0() #7
  %105 = add nuw nsw i32 %29, %14
  %106 = add nsw i32 %28, %14
  %107 = tail call i32 @llvm.smin.i32(i32 %106, i32 %8)
  %108 = icmp slt i32 %105, %7
  br i1 %108, label %27, label %109

109:                                              ; preds = %104, %10, %6
  ret void
}

; Function Attrs: alwaysinline norecurse nounwind
define weak_odr protected void @__omp_offloading_0_0_adj4_l19(ptr noalias noundef %0, i64 noundef %1, ptr noundef %2, ptr noundef %3) local_unnamed_addr #2 {
  %5 = trunc i64 %1 to i32
  %6 = add nsw i32 %5, -1
  %7 = icmp sgt i32 %5, 0
  br i1 %7, label %8, label %58

8:                                                ; preds = %4
  %9 = tail call range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3, !range !23
  %10 = tail call range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #4, !range !24
  %11 = shl nuw nsw i32 %9, 7
  %12 = shl nuw nsw i32 %10, 7
  %13 = icmp slt i32 %11, %5
  br i1 %13, label %14, label %58

14:                                               ; preds = %8
  %15 = or disjoint i32 %11, 127
  %16 = tail call i32 @llvm.smin.i32(i32 %15, i32 %6), !range !25
  %17 = tail call noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #5, !range !26
  %18 = tail call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #4, !range !27
  br label %19

19:                                               ; preds = %53, %14
  %20 = phi i32 [ %16, %14 ], [ %56, %53 ]
  %21 = phi i32 [ %11, %14 ], [ %54, %53 ]
  %22 = zext i32 %20 to i64
  %23 = add nuw nsw i32 %17, %21
  %24 = icmp ugt i32 %23, %20
  br i1 %24, label %53, label %25

25:                                               ; preds = %19
  %26 = zext nneg i32 %23 to i64
  br label %27

27:                                               ; preds = %27, %25
  %28 = phi i64 [ %26, %25 ], [ %51, %27 ]
  %29 = trunc nsw i64 %28 to i32
  %30 = shl nsw i32 %29, 2
  %31 = sext i32 %30 to i64
  %32 = getelementptr inbounds float, ptr %3, i64 %31
  %33 = load float, ptr %32, align 4, !tbaa !28
  %34 = or disjoint i32 %30, 1
  %35 = sext i32 %34 to i64
  %36 = getelementptr inbounds float, ptr %3, i64 %35
  %37 = load float, ptr %36, align 4, !tbaa !28
  %38 = fadd float %33, %37
  %39 = or disjoint i32 %30, 2
  %40 = sext i32 %39 to i64
  %41 = getelementptr inbounds float, ptr %3, i64 %40
  %42 = load float, ptr %41, align 4, !tbaa !28
  %43 = fadd float %38, %42
  %44 = or disjoint i32 %30, 3
  %45 = sext i32 %44 to i64
  %46 = getelementptr inbounds float, ptr %3, i64 %45
  %47 = load float, ptr %46, align 4, !tbaa !28
  %48 = fadd float %43, %47
  %49 = getelementptr inbounds float, ptr %2, i64 %28
  store float %48, ptr %49, align 4, !tbaa !28
  %50 = add nsw i32 %18, %29
  %51 = sext i32 %50 to i64
  %52 = icmp ugt i64 %51, %22
  br i1 %52, label %53, label %27

53:                                               ; preds = %27, %19
  tail call void @llvm.nvvm.barrier0() #7
  %54 = add nuw nsw i32 %21, %12
  %55 = add nsw i32 %20, %12
  %56 = tail call i32 @llvm.smin.i32(i32 %55, i32 %6)
  %57 = icmp slt i32 %54, %5
  br i1 %57, label %19, label %58

58:                                               ; preds = %53, %8, %4
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { convergent nocallback nounwind }
attributes #2 = { alwaysinline norecurse nounwind "frame-pointer"="all" "kernel" "no-trapping-math"="true" "omp_target_thread_limit"="128" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx85,+sm_90" }
attributes #3 = { nofree nosync willreturn "llvm.assume"="ompx_no_call_asm" }
attributes #4 = { nosync "llvm.assume"="ompx_no_call_asm" }
attributes #5 = { nofree willreturn "llvm.assume"="ompx_no_call_asm" }
attributes #6 = { nosync }
attributes #7 = { "llvm.assume"="ompx_aligned_barrier,ompx_no_call_asm" }

!llvm.ident = !{!0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !0, !1}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8, !9}
!nvvm.annotations = !{!10, !11, !12, !13, !14, !15, !16, !17}
!omp_offload.info = !{!18, !19, !20, !21}
!nvvmir.version = !{!22}

!0 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!1 = !{!"clang version 3.8.0 (tags/RELEASE_380/final)"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"openmp", i32 51}
!4 = !{i32 7, !"openmp-device", i32 51}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"frame-pointer", i32 2}
!7 = !{i32 1, !"ThinLTO", i32 0}
!8 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
!9 = !{i32 2, !"SDK Version", [2 x i32] [i32 12, i32 5]}
!10 = !{ptr @__omp_offloading_0_0_saxpy_l2, !"maxntidx", i32 128}
!11 = !{ptr @__omp_offloading_0_0_rowsum_l6, !"maxntidx", i32 128}
!12 = !{ptr @__omp_offloading_0_0_matvec_l14, !"maxntidx", i32 128}
!13 = !{ptr @__omp_offloading_0_0_adj4_l19, !"maxntidx", i32 128}
!14 = !{ptr @__omp_offloading_0_0_saxpy_l2, !"kernel", i32 1}
!15 = !{ptr @__omp_offloading_0_0_rowsum_l6, !"kernel", i32 1}
!16 = !{ptr @__omp_offloading_0_0_matvec_l14, !"kernel", i32 1}
!17 = !{ptr @__omp_offloading_0_0_adj4_l19, !"kernel", i32 1}
!18 = !{i32 0, i32 65024, i32 10010696, !"adj4", i32 19, i32 0, i32 3}
!19 = !{i32 0, i32 65024, i32 10010696, !"matvec", i32 14, i32 0, i32 2}
!20 = !{i32 0, i32 65024, i32 10010696, !"rowsum", i32 6, i32 0, i32 1}
!21 = !{i32 0, i32 65024, i32 10010696, !"saxpy", i32 2, i32 0, i32 0}
!22 = !{i32 2, i32 0}
!23 = !{i32 0, i32 2147483647}
!24 = !{i32 1, i32 -2147483648}
!25 = !{i32 -2147483648, i32 2147483647}
!26 = !{i32 0, i32 1024}
!27 = !{i32 1, i32 1025}
!28 = !{!29, !29, i64 0}
!29 = !{!"float", !30, i64 0}
!30 = !{!"omnipotent char", !31, i64 0}
!31 = !{!"Simple C/C++ TBAA"}
!32 = distinct !{!32, !33}
!33 = !{!"llvm.loop.unroll.disable"}
!34 = distinct !{!34, !35}
!35 = !{!"llvm.loop.mustprogress"}
!36 = distinct !{!36, !33}
!37 = distinct !{!37, !35}
