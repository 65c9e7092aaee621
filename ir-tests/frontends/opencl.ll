; clang 22, from examples/opencl without libclc: each kernel only calls a noinline body, and get_global_id is
; an external function.
;
; RUN: %llc < %s | %expect rowsum=no-vector adj4=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector adj4=some-vector matvec=some-nc saxpy=keeps-plain \
; RUN:   matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector adj4=some-vector matvec=some-nc saxpy=keeps-plain \
; RUN:   matvec=keeps-plain

source_filename = "kernels"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-nvcl"

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @saxpy(i32 noundef %0, float noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef align 4 captures(none) %3) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  tail call void @__clang_ocl_kern_imp_saxpy(i32 noundef %0, float noundef %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef align 4 %3) #7
  ret void
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local void @__clang_ocl_kern_imp_saxpy(i32 noundef %0, float noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef align 4 captures(none) %3) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %5 = tail call i64 @_Z13get_global_idj(i32 noundef 0) #8
  %6 = trunc i64 %5 to i32
  %7 = icmp sgt i32 %0, %6
  br i1 %7, label %8, label %16

8:                                                ; preds = %4
  %9 = shl i64 %5, 32
  %10 = ashr exact i64 %9, 32
  %11 = getelementptr inbounds float, ptr addrspace(1) %3, i64 %10
  %12 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %10
  %13 = load float, ptr addrspace(1) %12, align 4, !tbaa !12
  %14 = load float, ptr addrspace(1) %11, align 4, !tbaa !12
  %15 = tail call float @llvm.fmuladd.f32(float %1, float %13, float %14)
  store float %15, ptr addrspace(1) %11, align 4, !tbaa !12
  br label %16

16:                                               ; preds = %8, %4
  ret void
}

; Function Attrs: convergent nofree noinline norecurse nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @rowsum(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef writeonly align 4 captures(none) %3) local_unnamed_addr #2 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !11 {
  tail call void @__clang_ocl_kern_imp_rowsum(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef align 4 %3) #7
  ret void
}

; Function Attrs: convergent nofree noinline norecurse nounwind memory(argmem: readwrite)
define dso_local void @__clang_ocl_kern_imp_rowsum(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef writeonly align 4 captures(none) %3) local_unnamed_addr #3 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !11 {
  %5 = tail call i64 @_Z13get_global_idj(i32 noundef 0) #8
  %6 = trunc i64 %5 to i32
  %7 = icmp sgt i32 %0, %6
  br i1 %7, label %8, label %93

8:                                                ; preds = %4
  %9 = icmp sgt i32 %1, 0
  br i1 %9, label %10, label %34

10:                                               ; preds = %8
  %11 = mul nsw i32 %1, %6
  %12 = and i32 %1, 7
  %13 = icmp ult i32 %1, 8
  br i1 %13, label %18, label %14

14:                                               ; preds = %10
  %15 = and i32 %1, 2147483640
  br label %39

16:                                               ; preds = %39
  %17 = icmp eq i32 %12, 0
  br i1 %17, label %34, label %18

18:                                               ; preds = %16, %10
  %19 = phi i32 [ 0, %10 ], [ %90, %16 ]
  %20 = phi float [ 0.000000e+00, %10 ], [ %89, %16 ]
  %21 = icmp ne i32 %12, 0
  tail call void @llvm.assume(i1 %21)
  br label %22

22:                                               ; preds = %22, %18
  %23 = phi i32 [ %19, %18 ], [ %31, %22 ]
  %24 = phi float [ %20, %18 ], [ %30, %22 ]
  %25 = phi i32 [ 0, %18 ], [ %32, %22 ]
  %26 = add nsw i32 %23, %11
  %27 = sext i32 %26 to i64
  %28 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %27
  %29 = load float, ptr addrspace(1) %28, align 4, !tbaa !12
  %30 = fadd float %24, %29
  %31 = add nuw nsw i32 %23, 1
  %32 = add i32 %25, 1
  %33 = icmp eq i32 %32, %12
  br i1 %33, label %34, label %22, !llvm.loop !15

34:                                               ; preds = %16, %22, %8
  %35 = phi float [ 0.000000e+00, %8 ], [ %89, %16 ], [ %30, %22 ]
  %36 = shl i64 %5, 32
  %37 = ashr exact i64 %36, 30
  %38 = getelementptr inbounds i8, ptr addrspace(1) %3, i64 %37
  store float %35, ptr addrspace(1) %38, align 4, !tbaa !12
  br label %93

39:                                               ; preds = %39, %14
  %40 = phi i32 [ 0, %14 ], [ %90, %39 ]
  %41 = phi float [ 0.000000e+00, %14 ], [ %89, %39 ]
  %42 = phi i32 [ 0, %14 ], [ %91, %39 ]
  %43 = add nsw i32 %40, %11
  %44 = sext i32 %43 to i64
  %45 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %44
  %46 = load float, ptr addrspace(1) %45, align 4, !tbaa !12
  %47 = fadd float %41, %46
  %48 = or disjoint i32 %40, 1
  %49 = add nsw i32 %48, %11
  %50 = sext i32 %49 to i64
  %51 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %50
  %52 = load float, ptr addrspace(1) %51, align 4, !tbaa !12
  %53 = fadd float %47, %52
  %54 = or disjoint i32 %40, 2
  %55 = add nsw i32 %54, %11
  %56 = sext i32 %55 to i64
  %57 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %56
  %58 = load float, ptr addrspace(1) %57, align 4, !tbaa !12
  %59 = fadd float %53, %58
  %60 = or disjoint i32 %40, 3
  %61 = add nsw i32 %60, %11
  %62 = sext i32 %61 to i64
  %63 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %62
  %64 = load float, ptr addrspace(1) %63, align 4, !tbaa !12
  %65 = fadd float %59, %64
  %66 = or disjoint i32 %40, 4
  %67 = add nsw i32 %66, %11
  %68 = sext i32 %67 to i64
  %69 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %68
  %70 = load float, ptr addrspace(1) %69, align 4, !tbaa !12
  %71 = fadd float %65, %70
  %72 = or disjoint i32 %40, 5
  %73 = add nsw i32 %72, %11
  %74 = sext i32 %73 to i64
  %75 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %74
  %76 = load float, ptr addrspace(1) %75, align 4, !tbaa !12
  %77 = fadd float %71, %76
  %78 = or disjoint i32 %40, 6
  %79 = add nsw i32 %78, %11
  %80 = sext i32 %79 to i64
  %81 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %80
  %82 = load float, ptr addrspace(1) %81, align 4, !tbaa !12
  %83 = fadd float %77, %82
  %84 = or disjoint i32 %40, 7
  %85 = add nsw i32 %84, %11
  %86 = sext i32 %85 to i64
  %87 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %86
  %88 = load float, ptr addrspace(1) %87, align 4, !tbaa !12
  %89 = fadd float %83, %88
  %90 = add nuw nsw i32 %40, 8
  %91 = add i32 %42, 8
  %92 = icmp eq i32 %91, %15
  br i1 %92, label %16, label %39

93:                                               ; preds = %4, %34
  ret void
}

; Function Attrs: convergent nofree noinline norecurse nounwind memory(argmem: readwrite)
define dso_local ptx_kernel void @matvec(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef readonly align 4 captures(none) %3, ptr addrspace(1) noundef align 4 captures(none) %4) local_unnamed_addr #2 !kernel_arg_addr_space !17 !kernel_arg_access_qual !18 !kernel_arg_type !19 !kernel_arg_base_type !19 !kernel_arg_type_qual !20 {
  tail call void @__clang_ocl_kern_imp_matvec(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef align 4 %3, ptr addrspace(1) noundef align 4 %4) #7
  ret void
}

; Function Attrs: convergent nofree noinline norecurse nounwind memory(argmem: readwrite)
define dso_local void @__clang_ocl_kern_imp_matvec(i32 noundef %0, i32 noundef %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, ptr addrspace(1) noundef readonly align 4 captures(none) %3, ptr addrspace(1) noundef align 4 captures(none) %4) local_unnamed_addr #3 !kernel_arg_addr_space !17 !kernel_arg_access_qual !18 !kernel_arg_type !19 !kernel_arg_base_type !19 !kernel_arg_type_qual !20 {
  %6 = tail call i64 @_Z13get_global_idj(i32 noundef 0) #8
  %7 = trunc i64 %6 to i32
  %8 = icmp sgt i32 %0, %7
  %9 = icmp sgt i32 %1, 0
  %10 = and i1 %8, %9
  br i1 %10, label %11, label %84

11:                                               ; preds = %5
  %12 = mul nsw i32 %1, %7
  %13 = shl i64 %6, 32
  %14 = ashr exact i64 %13, 30
  %15 = getelementptr inbounds i8, ptr addrspace(1) %4, i64 %14
  %16 = load float, ptr addrspace(1) %15, align 4, !tbaa !12
  %17 = and i32 %1, 3
  %18 = icmp ult i32 %1, 4
  br i1 %18, label %65, label %19

19:                                               ; preds = %11
  %20 = and i32 %1, 2147483644
  br label %21

21:                                               ; preds = %21, %19
  %22 = phi float [ %16, %19 ], [ %59, %21 ]
  %23 = phi i32 [ 0, %19 ], [ %60, %21 ]
  %24 = phi i32 [ 0, %19 ], [ %61, %21 ]
  %25 = add nsw i32 %23, %12
  %26 = sext i32 %25 to i64
  %27 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %26
  %28 = load float, ptr addrspace(1) %27, align 4, !tbaa !12
  %29 = zext nneg i32 %23 to i64
  %30 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %29
  %31 = load float, ptr addrspace(1) %30, align 4, !tbaa !12
  %32 = tail call float @llvm.fmuladd.f32(float %28, float %31, float %22)
  store float %32, ptr addrspace(1) %15, align 4, !tbaa !12
  %33 = or disjoint i32 %23, 1
  %34 = add nsw i32 %33, %12
  %35 = sext i32 %34 to i64
  %36 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %35
  %37 = load float, ptr addrspace(1) %36, align 4, !tbaa !12
  %38 = zext nneg i32 %33 to i64
  %39 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %38
  %40 = load float, ptr addrspace(1) %39, align 4, !tbaa !12
  %41 = tail call float @llvm.fmuladd.f32(float %37, float %40, float %32)
  store float %41, ptr addrspace(1) %15, align 4, !tbaa !12
  %42 = or disjoint i32 %23, 2
  %43 = add nsw i32 %42, %12
  %44 = sext i32 %43 to i64
  %45 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %44
  %46 = load float, ptr addrspace(1) %45, align 4, !tbaa !12
  %47 = zext nneg i32 %42 to i64
  %48 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %47
  %49 = load float, ptr addrspace(1) %48, align 4, !tbaa !12
  %50 = tail call float @llvm.fmuladd.f32(float %46, float %49, float %41)
  store float %50, ptr addrspace(1) %15, align 4, !tbaa !12
  %51 = or disjoint i32 %23, 3
  %52 = add nsw i32 %51, %12
  %53 = sext i32 %52 to i64
  %54 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %53
  %55 = load float, ptr addrspace(1) %54, align 4, !tbaa !12
  %56 = zext nneg i32 %51 to i64
  %57 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %56
  %58 = load float, ptr addrspace(1) %57, align 4, !tbaa !12
  %59 = tail call float @llvm.fmuladd.f32(float %55, float %58, float %50)
  store float %59, ptr addrspace(1) %15, align 4, !tbaa !12
  %60 = add nuw nsw i32 %23, 4
  %61 = add i32 %24, 4
  %62 = icmp eq i32 %61, %20
  br i1 %62, label %63, label %21

63:                                               ; preds = %21
  %64 = icmp eq i32 %17, 0
  br i1 %64, label %84, label %65

65:                                               ; preds = %63, %11
  %66 = phi float [ %16, %11 ], [ %59, %63 ]
  %67 = phi i32 [ 0, %11 ], [ %60, %63 ]
  %68 = icmp ne i32 %17, 0
  tail call void @llvm.assume(i1 %68)
  br label %69

69:                                               ; preds = %69, %65
  %70 = phi float [ %66, %65 ], [ %80, %69 ]
  %71 = phi i32 [ %67, %65 ], [ %81, %69 ]
  %72 = phi i32 [ 0, %65 ], [ %82, %69 ]
  %73 = add nsw i32 %71, %12
  %74 = sext i32 %73 to i64
  %75 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %74
  %76 = load float, ptr addrspace(1) %75, align 4, !tbaa !12
  %77 = zext nneg i32 %71 to i64
  %78 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %77
  %79 = load float, ptr addrspace(1) %78, align 4, !tbaa !12
  %80 = tail call float @llvm.fmuladd.f32(float %76, float %79, float %70)
  store float %80, ptr addrspace(1) %15, align 4, !tbaa !12
  %81 = add nuw nsw i32 %71, 1
  %82 = add i32 %72, 1
  %83 = icmp eq i32 %82, %17
  br i1 %83, label %84, label %69, !llvm.loop !21

84:                                               ; preds = %63, %69, %5
  ret void
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local ptx_kernel void @adj4(i32 noundef %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2) local_unnamed_addr #0 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !24 !kernel_arg_base_type !24 !kernel_arg_type_qual !25 {
  tail call void @__clang_ocl_kern_imp_adj4(i32 noundef %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) noundef align 4 %2) #7
  ret void
}

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local void @__clang_ocl_kern_imp_adj4(i32 noundef %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2) local_unnamed_addr #1 !kernel_arg_addr_space !22 !kernel_arg_access_qual !23 !kernel_arg_type !24 !kernel_arg_base_type !24 !kernel_arg_type_qual !25 {
  %4 = tail call i64 @_Z13get_global_idj(i32 noundef 0) #8
  %5 = trunc i64 %4 to i32
  %6 = icmp sgt i32 %0, %5
  br i1 %6, label %7, label %24

7:                                                ; preds = %3
  %8 = shl nsw i32 %5, 2
  %9 = sext i32 %8 to i64
  %10 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %9
  %11 = load float, ptr addrspace(1) %10, align 4, !tbaa !12
  %12 = getelementptr i8, ptr addrspace(1) %10, i64 4
  %13 = load float, ptr addrspace(1) %12, align 4, !tbaa !12
  %14 = fadd float %11, %13
  %15 = getelementptr i8, ptr addrspace(1) %10, i64 8
  %16 = load float, ptr addrspace(1) %15, align 4, !tbaa !12
  %17 = fadd float %14, %16
  %18 = getelementptr i8, ptr addrspace(1) %10, i64 12
  %19 = load float, ptr addrspace(1) %18, align 4, !tbaa !12
  %20 = fadd float %17, %19
  %21 = shl i64 %4, 32
  %22 = ashr exact i64 %21, 30
  %23 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 %22
  store float %20, ptr addrspace(1) %23, align 4, !tbaa !12
  br label %24

24:                                               ; preds = %7, %3
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #2 = { convergent nofree noinline norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" "uniform-work-group-size"="true" }
attributes #3 = { convergent nofree noinline norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #4 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #7 = { convergent nounwind }
attributes #8 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 0, i32 0, i32 1, i32 1}
!9 = !{!"none", !"none", !"none", !"none"}
!10 = !{!"int", !"float", !"float*", !"float*"}
!11 = !{!"", !"", !"const", !""}
!12 = !{!13, !13, i64 0}
!13 = !{!"float", !6, i64 0}
!14 = !{!"int", !"int", !"float*", !"float*"}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.unroll.disable"}
!17 = !{i32 0, i32 0, i32 1, i32 1, i32 1}
!18 = !{!"none", !"none", !"none", !"none", !"none"}
!19 = !{!"int", !"int", !"float*", !"float*", !"float*"}
!20 = !{!"", !"", !"const", !"const", !""}
!21 = distinct !{!21, !16}
!22 = !{i32 0, i32 1, i32 1}
!23 = !{!"none", !"none", !"none"}
!24 = !{!"int", !"float*", !"float*"}
!25 = !{!"", !"const", !""}
