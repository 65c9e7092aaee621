; flang 22's bodies from examples/fortran, with kernel marks and thread indices patched in. Indices count from
; 1, and a(:) is a descriptor in memory with byte strides. `noalias readonly` describes the descriptor, not
; the data: the written y(:) carries both. Descriptors get .nc without the plugin, so the checks below look at
; the 32-bit data.
;
; RUN: %llc < %s | %expect Prowsum=no-vector Padj4=no-vector Pslice4=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx Prowsum=some-vector Padj4=some-vector Pslice4=some-vector Pmatvec=some-nc \
; RUN:   Psaxpy=keeps-plain Pmatvec=keeps-plain
; RUN: %expect < %t.O3.ptx Prowsum=some-vector Padj4=some-vector Pslice4=some-vector Pmatvec=some-nc \
; RUN:   Psaxpy=keeps-plain Pmatvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}
; RUN: FileCheck %s < %t.ptx
; RUN: FileCheck %s < %t.O3.ptx
;
; CHECK-LABEL: .entry _QMkernelsPmatvec(
; CHECK: ld.global.nc{{[^ ]*}}.{{[bfu]}}32
; CHECK-LABEL: .entry _QMkernelsPadj4(
; CHECK-LABEL: .entry _QMkernelsPslice4(
; CHECK: ld{{[^ ]*}}.v4.{{[bfu]}}32

source_filename = "kernels"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define ptx_kernel void @_QMkernelsPsaxpy(i32 %0, float %1, ptr noalias readonly captures(none) %2, ptr noalias captures(none) %3) local_unnamed_addr #0 {
  %sreg.5 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %5 = add i32 %sreg.5, 1
  %6 = add i32 %5, -1
  %sreg.7 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %7 = add i32 %sreg.7, 0
  %8 = mul i32 %6, %7
  %sreg.9 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %9 = add i32 %sreg.9, 1
  %10 = add i32 %8, %9
  %.not = icmp sgt i32 %10, %0
  br i1 %.not, label %20, label %11

11:                                               ; preds = %4
  %12 = sext i32 %10 to i64
  %13 = add nsw i64 %12, -1
  %14 = getelementptr float, ptr %2, i64 %13
  %15 = load float, ptr %14, align 4, !tbaa !2
  %16 = fmul contract float %1, %15
  %17 = getelementptr float, ptr %3, i64 %13
  %18 = load float, ptr %17, align 4, !tbaa !8
  %19 = fadd contract float %16, %18
  store float %19, ptr %17, align 4, !tbaa !8
  br label %20

20:                                               ; preds = %11, %4
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define ptx_kernel void @_QMkernelsProwsum(i32 %0, i32 %1, ptr noalias readonly captures(none) %2, ptr noalias writeonly captures(none) %3) local_unnamed_addr #1 {
  %5 = sext i32 %1 to i64
  %6 = tail call i64 @llvm.smax.i64(i64 %5, i64 0)
  %sreg.7 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %7 = add i32 %sreg.7, 1
  %8 = add i32 %7, -1
  %sreg.9 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %9 = add i32 %sreg.9, 0
  %10 = mul i32 %8, %9
  %sreg.11 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %11 = add i32 %sreg.11, 1
  %12 = add i32 %10, %11
  %13 = icmp sgt i32 %12, %0
  br i1 %13, label %74, label %.preheader

.preheader:                                       ; preds = %4
  %14 = icmp sgt i32 %1, 0
  %15 = sext i32 %12 to i64
  br i1 %14, label %.lr.ph, label %._crit_edge

.lr.ph:                                           ; preds = %.preheader
  %16 = add nsw i64 %15, -1
  %17 = mul nsw i64 %16, %6
  %18 = getelementptr float, ptr %2, i64 %17
  %xtraiter = and i64 %5, 7
  %19 = icmp ult i32 %1, 8
  br i1 %19, label %.epil.preheader, label %.lr.ph.new

.lr.ph.new:                                       ; preds = %.lr.ph
  %unroll_iter = and i64 %5, 2147483640
  br label %20

20:                                               ; preds = %20, %.lr.ph.new
  %21 = phi i32 [ 1, %.lr.ph.new ], [ %61, %20 ]
  %.012 = phi float [ 0.000000e+00, %.lr.ph.new ], [ %60, %20 ]
  %niter = phi i64 [ 0, %.lr.ph.new ], [ %niter.next.7, %20 ]
  %22 = zext nneg i32 %21 to i64
  %23 = getelementptr float, ptr %18, i64 %22
  %24 = getelementptr i8, ptr %23, i64 -4
  %25 = load float, ptr %24, align 4, !tbaa !10
  %26 = fadd contract float %.012, %25
  %27 = zext nneg i32 %21 to i64
  %28 = getelementptr float, ptr %18, i64 %27
  %29 = load float, ptr %28, align 4, !tbaa !10
  %30 = fadd contract float %26, %29
  %31 = zext nneg i32 %21 to i64
  %32 = getelementptr float, ptr %18, i64 %31
  %33 = getelementptr i8, ptr %32, i64 4
  %34 = load float, ptr %33, align 4, !tbaa !10
  %35 = fadd contract float %30, %34
  %36 = zext nneg i32 %21 to i64
  %37 = getelementptr float, ptr %18, i64 %36
  %38 = getelementptr i8, ptr %37, i64 8
  %39 = load float, ptr %38, align 4, !tbaa !10
  %40 = fadd contract float %35, %39
  %41 = zext nneg i32 %21 to i64
  %42 = getelementptr float, ptr %18, i64 %41
  %43 = getelementptr i8, ptr %42, i64 12
  %44 = load float, ptr %43, align 4, !tbaa !10
  %45 = fadd contract float %40, %44
  %46 = zext nneg i32 %21 to i64
  %47 = getelementptr float, ptr %18, i64 %46
  %48 = getelementptr i8, ptr %47, i64 16
  %49 = load float, ptr %48, align 4, !tbaa !10
  %50 = fadd contract float %45, %49
  %51 = zext nneg i32 %21 to i64
  %52 = getelementptr float, ptr %18, i64 %51
  %53 = getelementptr i8, ptr %52, i64 20
  %54 = load float, ptr %53, align 4, !tbaa !10
  %55 = fadd contract float %50, %54
  %56 = zext nneg i32 %21 to i64
  %57 = getelementptr float, ptr %18, i64 %56
  %58 = getelementptr i8, ptr %57, i64 24
  %59 = load float, ptr %58, align 4, !tbaa !10
  %60 = fadd contract float %55, %59
  %61 = add nuw nsw i32 %21, 8
  %niter.next.7 = add i64 %niter, 8
  %niter.ncmp.7.not = icmp eq i64 %niter.next.7, %unroll_iter
  br i1 %niter.ncmp.7.not, label %._crit_edge.loopexit.unr-lcssa, label %20

._crit_edge.loopexit.unr-lcssa:                   ; preds = %20
  %62 = and i32 %1, 7
  %lcmp.mod.not = icmp eq i32 %62, 0
  br i1 %lcmp.mod.not, label %._crit_edge, label %.epil.preheader

.epil.preheader:                                  ; preds = %._crit_edge.loopexit.unr-lcssa, %.lr.ph
  %.epil.init14 = phi i32 [ 1, %.lr.ph ], [ %61, %._crit_edge.loopexit.unr-lcssa ]
  %.012.epil.init = phi float [ 0.000000e+00, %.lr.ph ], [ %60, %._crit_edge.loopexit.unr-lcssa ]
  %63 = and i32 %1, 7
  %lcmp.mod16 = icmp ne i32 %63, 0
  tail call void @llvm.assume(i1 %lcmp.mod16)
  br label %64

64:                                               ; preds = %64, %.epil.preheader
  %65 = phi i32 [ %.epil.init14, %.epil.preheader ], [ %71, %64 ]
  %.012.epil = phi float [ %.012.epil.init, %.epil.preheader ], [ %70, %64 ]
  %epil.iter = phi i64 [ 0, %.epil.preheader ], [ %epil.iter.next, %64 ]
  %66 = zext nneg i32 %65 to i64
  %67 = getelementptr float, ptr %18, i64 %66
  %68 = getelementptr i8, ptr %67, i64 -4
  %69 = load float, ptr %68, align 4, !tbaa !10
  %70 = fadd contract float %.012.epil, %69
  %71 = add nuw nsw i32 %65, 1
  %epil.iter.next = add i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %._crit_edge, label %64, !llvm.loop !16

._crit_edge:                                      ; preds = %64, %._crit_edge.loopexit.unr-lcssa, %.preheader
  %.0.lcssa = phi float [ 0.000000e+00, %.preheader ], [ %60, %._crit_edge.loopexit.unr-lcssa ], [ %70, %64 ]
  %72 = getelementptr float, ptr %3, i64 %15
  %73 = getelementptr i8, ptr %72, i64 -4
  store float %.0.lcssa, ptr %73, align 4, !tbaa !18
  br label %74

74:                                               ; preds = %._crit_edge, %4
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define ptx_kernel void @_QMkernelsPmatvec(i32 %0, i32 %1, ptr noalias readonly captures(none) %2, ptr noalias readonly captures(none) %3, ptr noalias readonly captures(none) %4) local_unnamed_addr #2 {
  %sreg.6 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = add i32 %sreg.6, 1
  %7 = add i32 %6, -1
  %sreg.8 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %8 = add i32 %sreg.8, 0
  %9 = mul i32 %7, %8
  %sreg.10 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %10 = add i32 %sreg.10, 1
  %11 = add i32 %9, %10
  %12 = icmp sle i32 %11, %0
  %13 = icmp sgt i32 %1, 0
  %or.cond = select i1 %12, i1 %13, i1 false
  br i1 %or.cond, label %.lr.ph, label %.loopexit

.lr.ph:                                           ; preds = %5
  %14 = zext nneg i32 %1 to i64
  %15 = sext i32 %11 to i64
  %16 = add nsw i64 %15, -1
  %17 = getelementptr i8, ptr %4, i64 40
  %18 = load i64, ptr %17, align 8, !tbaa !20
  %19 = mul nsw i64 %18, %16
  %20 = load ptr, ptr %4, align 8, !tbaa !20
  %21 = getelementptr i8, ptr %20, i64 %19
  %22 = getelementptr i8, ptr %2, i64 40
  %23 = load i64, ptr %22, align 8, !tbaa !20
  %24 = getelementptr i8, ptr %2, i64 64
  %25 = load i64, ptr %24, align 8, !tbaa !20
  %26 = mul nsw i64 %25, %16
  %27 = load ptr, ptr %2, align 8, !tbaa !20
  %28 = getelementptr i8, ptr %27, i64 %26
  %29 = getelementptr i8, ptr %3, i64 40
  %30 = load i64, ptr %29, align 8, !tbaa !20
  %31 = load ptr, ptr %3, align 8, !tbaa !20
  %.promoted = load float, ptr %21, align 4, !tbaa !24
  %xtraiter = and i64 %14, 3
  %32 = icmp ult i32 %1, 4
  br i1 %32, label %.epil.preheader, label %.lr.ph.new

.lr.ph.new:                                       ; preds = %.lr.ph
  %unroll_iter = and i64 %14, 2147483644
  br label %33

33:                                               ; preds = %33, %.lr.ph.new
  %34 = phi float [ %.promoted, %.lr.ph.new ], [ %74, %33 ]
  %35 = phi i32 [ 1, %.lr.ph.new ], [ %75, %33 ]
  %niter = phi i64 [ 0, %.lr.ph.new ], [ %niter.next.3, %33 ]
  %36 = zext nneg i32 %35 to i64
  %37 = add nsw i64 %36, -1
  %38 = mul nsw i64 %23, %37
  %39 = getelementptr i8, ptr %28, i64 %38
  %40 = load float, ptr %39, align 4, !tbaa !28
  %41 = mul nsw i64 %30, %37
  %42 = getelementptr i8, ptr %31, i64 %41
  %43 = load float, ptr %42, align 4, !tbaa !30
  %44 = fmul contract float %40, %43
  %45 = fadd contract float %34, %44
  %46 = zext nneg i32 %35 to i64
  %47 = mul nsw i64 %23, %46
  %48 = getelementptr i8, ptr %28, i64 %47
  %49 = load float, ptr %48, align 4, !tbaa !28
  %50 = mul nsw i64 %30, %46
  %51 = getelementptr i8, ptr %31, i64 %50
  %52 = load float, ptr %51, align 4, !tbaa !30
  %53 = fmul contract float %49, %52
  %54 = fadd contract float %45, %53
  %55 = add nuw i32 %35, 1
  %56 = zext i32 %55 to i64
  %57 = mul nsw i64 %23, %56
  %58 = getelementptr i8, ptr %28, i64 %57
  %59 = load float, ptr %58, align 4, !tbaa !28
  %60 = mul nsw i64 %30, %56
  %61 = getelementptr i8, ptr %31, i64 %60
  %62 = load float, ptr %61, align 4, !tbaa !30
  %63 = fmul contract float %59, %62
  %64 = fadd contract float %54, %63
  %65 = add nuw i32 %35, 2
  %66 = zext i32 %65 to i64
  %67 = mul nsw i64 %23, %66
  %68 = getelementptr i8, ptr %28, i64 %67
  %69 = load float, ptr %68, align 4, !tbaa !28
  %70 = mul nsw i64 %30, %66
  %71 = getelementptr i8, ptr %31, i64 %70
  %72 = load float, ptr %71, align 4, !tbaa !30
  %73 = fmul contract float %69, %72
  %74 = fadd contract float %64, %73
  %75 = add nuw nsw i32 %35, 4
  %niter.next.3 = add i64 %niter, 4
  %niter.ncmp.3.not = icmp eq i64 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3.not, label %..loopexit_crit_edge.unr-lcssa, label %33

..loopexit_crit_edge.unr-lcssa:                   ; preds = %33
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br i1 %lcmp.mod.not, label %..loopexit_crit_edge, label %.epil.preheader

.epil.preheader:                                  ; preds = %..loopexit_crit_edge.unr-lcssa, %.lr.ph
  %.epil.init = phi float [ %.promoted, %.lr.ph ], [ %74, %..loopexit_crit_edge.unr-lcssa ]
  %.epil.init11 = phi i32 [ 1, %.lr.ph ], [ %75, %..loopexit_crit_edge.unr-lcssa ]
  %lcmp.mod13 = icmp ne i64 %xtraiter, 0
  tail call void @llvm.assume(i1 %lcmp.mod13)
  br label %76

76:                                               ; preds = %76, %.epil.preheader
  %77 = phi float [ %.epil.init, %.epil.preheader ], [ %88, %76 ]
  %78 = phi i32 [ %.epil.init11, %.epil.preheader ], [ %89, %76 ]
  %epil.iter = phi i64 [ 0, %.epil.preheader ], [ %epil.iter.next, %76 ]
  %79 = zext nneg i32 %78 to i64
  %80 = add nsw i64 %79, -1
  %81 = mul nsw i64 %23, %80
  %82 = getelementptr i8, ptr %28, i64 %81
  %83 = load float, ptr %82, align 4, !tbaa !28
  %84 = mul nsw i64 %30, %80
  %85 = getelementptr i8, ptr %31, i64 %84
  %86 = load float, ptr %85, align 4, !tbaa !30
  %87 = fmul contract float %83, %86
  %88 = fadd contract float %77, %87
  %89 = add nuw nsw i32 %78, 1
  %epil.iter.next = add i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %..loopexit_crit_edge, label %76, !llvm.loop !32

..loopexit_crit_edge:                             ; preds = %76, %..loopexit_crit_edge.unr-lcssa
  %.lcssa = phi float [ %74, %..loopexit_crit_edge.unr-lcssa ], [ %88, %76 ]
  store float %.lcssa, ptr %21, align 4, !tbaa !24
  br label %.loopexit

.loopexit:                                        ; preds = %..loopexit_crit_edge, %5
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define ptx_kernel void @_QMkernelsPadj4(i32 %0, ptr noalias readonly captures(none) %1, ptr noalias writeonly captures(none) %2) local_unnamed_addr #0 {
  %sreg.4 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = add i32 %sreg.4, 1
  %5 = add i32 %4, -1
  %sreg.6 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = add i32 %sreg.6, 0
  %7 = mul i32 %5, %6
  %sreg.8 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %sreg.8, 1
  %9 = add i32 %7, %8
  %.not = icmp sgt i32 %9, %0
  br i1 %.not, label %28, label %10

10:                                               ; preds = %3
  %11 = shl nsw i32 %9, 2
  %12 = sext i32 %11 to i64
  %13 = getelementptr float, ptr %1, i64 %12
  %14 = getelementptr i8, ptr %13, i64 -16
  %15 = load float, ptr %14, align 4, !tbaa !33
  %16 = getelementptr i8, ptr %13, i64 -12
  %17 = load float, ptr %16, align 4, !tbaa !33
  %18 = fadd contract float %15, %17
  %19 = getelementptr i8, ptr %13, i64 -8
  %20 = load float, ptr %19, align 4, !tbaa !33
  %21 = fadd contract float %18, %20
  %22 = getelementptr i8, ptr %13, i64 -4
  %23 = load float, ptr %22, align 4, !tbaa !33
  %24 = fadd contract float %21, %23
  %25 = sext i32 %9 to i64
  %26 = getelementptr float, ptr %2, i64 %25
  %27 = getelementptr i8, ptr %26, i64 -4
  store float %24, ptr %27, align 4, !tbaa !39
  br label %28

28:                                               ; preds = %10, %3
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define ptx_kernel void @_QMkernelsPslice4(i32 %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2) local_unnamed_addr #3 {
  %sreg.4 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = add i32 %sreg.4, 1
  %5 = add i32 %4, -1
  %sreg.6 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = add i32 %sreg.6, 0
  %7 = mul i32 %5, %6
  %sreg.8 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %sreg.8, 1
  %9 = add i32 %7, %8
  %10 = icmp sgt i32 %9, %0
  br i1 %10, label %43, label %11

11:                                               ; preds = %3
  %12 = shl nsw i32 %9, 2
  %13 = sext i32 %12 to i64
  %14 = add nsw i64 %13, -4
  %15 = getelementptr i8, ptr %1, i64 40
  %16 = load i64, ptr %15, align 8, !tbaa !41
  %17 = load ptr, ptr %1, align 8, !tbaa !41
  %18 = mul nsw i64 %16, %14
  %19 = getelementptr i8, ptr %17, i64 %18
  %20 = load float, ptr %19, align 4, !tbaa !45
  %21 = add nsw i64 %13, -3
  %22 = mul nsw i64 %16, %21
  %23 = getelementptr i8, ptr %17, i64 %22
  %24 = load float, ptr %23, align 4, !tbaa !45
  %25 = add nsw i64 %13, -2
  %26 = mul nsw i64 %16, %25
  %27 = getelementptr i8, ptr %17, i64 %26
  %28 = load float, ptr %27, align 4, !tbaa !45
  %29 = add nsw i64 %13, -1
  %30 = mul nsw i64 %16, %29
  %31 = getelementptr i8, ptr %17, i64 %30
  %32 = load float, ptr %31, align 4, !tbaa !45
  %33 = fadd contract float %20, %24
  %34 = fadd contract float %33, %28
  %35 = fadd contract float %34, %32
  %36 = sext i32 %9 to i64
  %37 = add nsw i64 %36, -1
  %38 = getelementptr i8, ptr %2, i64 40
  %39 = load i64, ptr %38, align 8, !tbaa !41
  %40 = mul nsw i64 %39, %37
  %41 = load ptr, ptr %2, align 8, !tbaa !41
  %42 = getelementptr i8, ptr %41, i64 %40
  store float %35, ptr %42, align 4, !tbaa !49
  br label %43

43:                                               ; preds = %11, %3
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #5

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #1 = { nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #2 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #3 = { mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="sm_90" "target-features"="+ptx80,+sm_90" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #6 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.ident = !{!0}
!llvm.module.flags = !{!1}

!0 = !{!"Debian flang version 22.1.8"}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{!3, !3, i64 0}
!3 = !{!"dummy arg data/_QMkernelsFsaxpyEx", !4, i64 0}
!4 = !{!"dummy arg data", !5, i64 0}
!5 = !{!"any data access", !6, i64 0}
!6 = !{!"any access", !7, i64 0}
!7 = !{!"Flang function root _QMkernelsPsaxpy"}
!8 = !{!9, !9, i64 0}
!9 = !{!"dummy arg data/_QMkernelsFsaxpyEy", !4, i64 0}
!10 = !{!11, !11, i64 0}
!11 = !{!"dummy arg data/_QMkernelsFrowsumEa", !12, i64 0}
!12 = !{!"dummy arg data", !13, i64 0}
!13 = !{!"any data access", !14, i64 0}
!14 = !{!"any access", !15, i64 0}
!15 = !{!"Flang function root _QMkernelsProwsum"}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.unroll.disable"}
!18 = !{!19, !19, i64 0}
!19 = !{!"dummy arg data/_QMkernelsFrowsumEr", !12, i64 0}
!20 = !{!21, !21, i64 0}
!21 = !{!"descriptor member", !22, i64 0}
!22 = !{!"any access", !23, i64 0}
!23 = !{!"Flang function root _QMkernelsPmatvec"}
!24 = !{!25, !25, i64 0}
!25 = !{!"dummy arg data/_QMkernelsFmatvecEy", !26, i64 0}
!26 = !{!"dummy arg data", !27, i64 0}
!27 = !{!"any data access", !22, i64 0}
!28 = !{!29, !29, i64 0}
!29 = !{!"dummy arg data/_QMkernelsFmatvecEa", !26, i64 0}
!30 = !{!31, !31, i64 0}
!31 = !{!"dummy arg data/_QMkernelsFmatvecEx", !26, i64 0}
!32 = distinct !{!32, !17}
!33 = !{!34, !34, i64 0}
!34 = !{!"dummy arg data/_QMkernelsFadj4Ea", !35, i64 0}
!35 = !{!"dummy arg data", !36, i64 0}
!36 = !{!"any data access", !37, i64 0}
!37 = !{!"any access", !38, i64 0}
!38 = !{!"Flang function root _QMkernelsPadj4"}
!39 = !{!40, !40, i64 0}
!40 = !{!"dummy arg data/_QMkernelsFadj4Er", !35, i64 0}
!41 = !{!42, !42, i64 0}
!42 = !{!"descriptor member", !43, i64 0}
!43 = !{!"any access", !44, i64 0}
!44 = !{!"Flang function root _QMkernelsPslice4"}
!45 = !{!46, !46, i64 0}
!46 = !{!"dummy arg data/_QMkernelsFslice4Ea", !47, i64 0}
!47 = !{!"dummy arg data", !48, i64 0}
!48 = !{!"any data access", !43, i64 0}
!49 = !{!50, !50, i64 0}
!50 = !{!"dummy arg data/_QMkernelsFslice4Er", !47, i64 0}
