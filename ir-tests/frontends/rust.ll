; rustc 1.95, from examples/rust: a slice arrives as [2 x i64] and inttoptr, and each index has a panic
; branch.
;
; RUN: %llc < %s | %expect rowsum=no-vector adj4=no-vector adj4_slice=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector adj4=some-vector adj4_slice=some-vector matvec=some-nc \
; RUN:   saxpy=keeps-plain matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector adj4=some-vector adj4_slice=some-vector matvec=some-nc \
; RUN:   saxpy=keeps-plain matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}
; RUN: FileCheck %s < %t.ll
;
; The bounds checks survive.
; CHECK-LABEL: define {{.*}} @adj4_slice(
; CHECK-COUNT-4: call {{.*}}out_of_range
; CHECK-LABEL: define {{.*}} @matvec(

source_filename = "kernels"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; kernels::out_of_range
; Function Attrs: cold noinline noreturn nounwind memory(inaccessiblemem: write)
define void @_RNvCs1rSj9lpybjo_7kernels12out_of_range(i64 %_1, i64 %_2, ptr nonnull readnone align 8 captures(none) %0) unnamed_addr #0 {
start:
  tail call void @llvm.trap()
  unreachable
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define ptx_kernel void @adj4(i64 noundef %n, ptr noundef readonly captures(none) %a, ptr noundef writeonly captures(none) %out) unnamed_addr #1 {
start:
  %_23 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_22 = zext nneg i32 %_23 to i64
  %_25 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_24 = zext nneg i32 %_25 to i64
  %_21 = mul nuw nsw i64 %_22, %_24
  %_27 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_26 = zext nneg i32 %_27 to i64
  %i = add nuw nsw i64 %_21, %_26
  %_5 = icmp ult i64 %i, %n
  br i1 %_5, label %bb1, label %bb2

bb2:                                              ; preds = %bb1, %start
  ret void

bb1:                                              ; preds = %start
  %_9.idx = shl nuw nsw i64 %i, 4
  %_9 = getelementptr inbounds nuw i8, ptr %a, i64 %_9.idx
  %_8 = load float, ptr %_9, align 4, !noundef !2
  %_12 = getelementptr inbounds nuw i8, ptr %_9, i64 4
  %_11 = load float, ptr %_12, align 4, !noundef !2
  %_7 = fadd float %_8, %_11
  %_15 = getelementptr inbounds nuw i8, ptr %_9, i64 8
  %_14 = load float, ptr %_15, align 4, !noundef !2
  %_6 = fadd float %_7, %_14
  %_18 = getelementptr inbounds nuw i8, ptr %_9, i64 12
  %_17 = load float, ptr %_18, align 4, !noundef !2
  %_20 = getelementptr inbounds nuw float, ptr %out, i64 %i
  %0 = fadd float %_6, %_17
  store float %0, ptr %_20, align 4
  br label %bb2
}

; Function Attrs: nounwind memory(read, argmem: readwrite, inaccessiblemem: write, target_mem0: none, target_mem1: none)
define ptx_kernel void @adj4_slice(i64 noundef %n, [2 x i64] %0, ptr noundef writeonly captures(none) %out) unnamed_addr #2 {
start:
  %.fca.0.extract = extractvalue [2 x i64] %0, 0
  %.fca.1.extract = extractvalue [2 x i64] %0, 1
  %1 = inttoptr i64 %.fca.0.extract to ptr
  %_24 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_23 = zext nneg i32 %_24 to i64
  %_26 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_25 = zext nneg i32 %_26 to i64
  %_22 = mul nuw nsw i64 %_23, %_25
  %_28 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_27 = zext nneg i32 %_28 to i64
  %i = add nuw nsw i64 %_22, %_27
  %_5 = icmp ult i64 %i, %n
  br i1 %_5, label %bb1, label %bb6

bb6:                                              ; preds = %bb5, %start
  ret void

bb1:                                              ; preds = %start
  %_9 = shl nuw nsw i64 %i, 2
  %2 = icmp ne i64 %.fca.0.extract, 0
  tail call void @llvm.assume(i1 %2)
  %_11 = icmp ult i64 %_9, %.fca.1.extract
  br i1 %_11, label %bb2, label %panic

bb2:                                              ; preds = %bb1
  %_13 = or disjoint i64 %_9, 1
  %_14 = icmp ult i64 %_13, %.fca.1.extract
  br i1 %_14, label %bb3, label %panic1

panic:                                            ; preds = %bb1
; call kernels::out_of_range
  tail call void @_RNvCs1rSj9lpybjo_7kernels12out_of_range(i64 poison, i64 poison, ptr nonnull align 8 poison) #7
  unreachable

bb3:                                              ; preds = %bb2
  %_16 = or disjoint i64 %_9, 2
  %_17 = icmp ult i64 %_16, %.fca.1.extract
  br i1 %_17, label %bb4, label %panic2

panic1:                                           ; preds = %bb2
; call kernels::out_of_range
  tail call void @_RNvCs1rSj9lpybjo_7kernels12out_of_range(i64 poison, i64 poison, ptr nonnull align 8 poison) #7
  unreachable

bb4:                                              ; preds = %bb3
  %_19 = or disjoint i64 %_9, 3
  %_20 = icmp ult i64 %_19, %.fca.1.extract
  br i1 %_20, label %bb5, label %panic3

panic2:                                           ; preds = %bb3
; call kernels::out_of_range
  tail call void @_RNvCs1rSj9lpybjo_7kernels12out_of_range(i64 poison, i64 poison, ptr nonnull align 8 poison) #7
  unreachable

bb5:                                              ; preds = %bb4
  %3 = getelementptr inbounds nuw float, ptr %1, i64 %_9
  %_8 = load float, ptr %3, align 4, !noundef !2
  %4 = getelementptr inbounds nuw float, ptr %1, i64 %_13
  %_12 = load float, ptr %4, align 4, !noundef !2
  %_7 = fadd float %_8, %_12
  %5 = getelementptr inbounds nuw float, ptr %1, i64 %_16
  %_15 = load float, ptr %5, align 4, !noundef !2
  %_6 = fadd float %_7, %_15
  %6 = getelementptr inbounds nuw float, ptr %1, i64 %_19
  %_18 = load float, ptr %6, align 4, !noundef !2
  %_21 = getelementptr inbounds nuw float, ptr %out, i64 %i
  %7 = fadd float %_6, %_18
  store float %7, ptr %_21, align 4
  br label %bb6

panic3:                                           ; preds = %bb4
; call kernels::out_of_range
  tail call void @_RNvCs1rSj9lpybjo_7kernels12out_of_range(i64 poison, i64 poison, ptr nonnull align 8 poison) #7
  unreachable
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define ptx_kernel void @matvec(i64 noundef %m, i64 noundef %n, ptr noundef readonly captures(none) %a, ptr noundef readonly captures(none) %x, ptr noundef captures(none) %y) unnamed_addr #3 {
start:
  %_25 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_24 = zext nneg i32 %_25 to i64
  %_27 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_26 = zext nneg i32 %_27 to i64
  %_23 = mul nuw nsw i64 %_24, %_26
  %_29 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_28 = zext nneg i32 %_29 to i64
  %i = add nuw nsw i64 %_23, %_28
  %_8 = icmp ult i64 %i, %m
  %_9 = icmp ne i64 %n, 0
  %or.cond = and i1 %_8, %_9
  br i1 %or.cond, label %bb2.preheader, label %bb4

bb2.preheader:                                    ; preds = %start
  %_12 = getelementptr inbounds nuw float, ptr %y, i64 %i
  %_17 = mul i64 %i, %n
  %0 = getelementptr float, ptr %a, i64 %_17
  %_12.promoted = load float, ptr %_12, align 4
  %xtraiter = and i64 %n, 7
  %1 = icmp ult i64 %n, 8
  br i1 %1, label %bb2.epil.preheader, label %bb2.preheader.new

bb2.preheader.new:                                ; preds = %bb2.preheader
  %unroll_iter = and i64 %n, -8
  br label %bb2

bb4.loopexit.unr-lcssa:                           ; preds = %bb2
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br i1 %lcmp.mod.not, label %bb4, label %bb2.epil.preheader

bb2.epil.preheader:                               ; preds = %bb4.loopexit.unr-lcssa, %bb2.preheader
  %.epil.init = phi float [ %_12.promoted, %bb2.preheader ], [ %20, %bb4.loopexit.unr-lcssa ]
  %j.sroa.0.0.epil.init = phi i64 [ 0, %bb2.preheader ], [ %21, %bb4.loopexit.unr-lcssa ]
  %lcmp.mod5 = icmp ne i64 %xtraiter, 0
  tail call void @llvm.assume(i1 %lcmp.mod5)
  br label %bb2.epil

bb2.epil:                                         ; preds = %bb2.epil, %bb2.epil.preheader
  %2 = phi float [ %3, %bb2.epil ], [ %.epil.init, %bb2.epil.preheader ]
  %j.sroa.0.0.epil = phi i64 [ %4, %bb2.epil ], [ %j.sroa.0.0.epil.init, %bb2.epil.preheader ]
  %epil.iter = phi i64 [ %epil.iter.next, %bb2.epil ], [ 0, %bb2.epil.preheader ]
  %_15.epil = getelementptr float, ptr %0, i64 %j.sroa.0.0.epil
  %_14.epil = load float, ptr %_15.epil, align 4, !noundef !2
  %_20.epil = getelementptr inbounds nuw float, ptr %x, i64 %j.sroa.0.0.epil
  %_19.epil = load float, ptr %_20.epil, align 4, !noundef !2
  %_13.epil = fmul float %_14.epil, %_19.epil
  %3 = fadd float %2, %_13.epil
  store float %3, ptr %_12, align 4
  %4 = add nuw i64 %j.sroa.0.0.epil, 1
  %epil.iter.next = add i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %bb4, label %bb2.epil, !llvm.loop !3

bb4:                                              ; preds = %bb4.loopexit.unr-lcssa, %bb2.epil, %start
  ret void

bb2:                                              ; preds = %bb2, %bb2.preheader.new
  %5 = phi float [ %_12.promoted, %bb2.preheader.new ], [ %20, %bb2 ]
  %j.sroa.0.0 = phi i64 [ 0, %bb2.preheader.new ], [ %21, %bb2 ]
  %niter = phi i64 [ 0, %bb2.preheader.new ], [ %niter.next.7, %bb2 ]
  %_15 = getelementptr float, ptr %0, i64 %j.sroa.0.0
  %_14 = load float, ptr %_15, align 4, !noundef !2
  %_20 = getelementptr inbounds nuw float, ptr %x, i64 %j.sroa.0.0
  %_19 = load float, ptr %_20, align 4, !noundef !2
  %_13 = fmul float %_14, %_19
  %6 = fadd float %5, %_13
  store float %6, ptr %_12, align 4
  %7 = or disjoint i64 %j.sroa.0.0, 1
  %_15.1 = getelementptr float, ptr %0, i64 %7
  %_14.1 = load float, ptr %_15.1, align 4, !noundef !2
  %_20.1 = getelementptr inbounds nuw float, ptr %x, i64 %7
  %_19.1 = load float, ptr %_20.1, align 4, !noundef !2
  %_13.1 = fmul float %_14.1, %_19.1
  %8 = fadd float %6, %_13.1
  store float %8, ptr %_12, align 4
  %9 = or disjoint i64 %j.sroa.0.0, 2
  %_15.2 = getelementptr float, ptr %0, i64 %9
  %_14.2 = load float, ptr %_15.2, align 4, !noundef !2
  %_20.2 = getelementptr inbounds nuw float, ptr %x, i64 %9
  %_19.2 = load float, ptr %_20.2, align 4, !noundef !2
  %_13.2 = fmul float %_14.2, %_19.2
  %10 = fadd float %8, %_13.2
  store float %10, ptr %_12, align 4
  %11 = or disjoint i64 %j.sroa.0.0, 3
  %_15.3 = getelementptr float, ptr %0, i64 %11
  %_14.3 = load float, ptr %_15.3, align 4, !noundef !2
  %_20.3 = getelementptr inbounds nuw float, ptr %x, i64 %11
  %_19.3 = load float, ptr %_20.3, align 4, !noundef !2
  %_13.3 = fmul float %_14.3, %_19.3
  %12 = fadd float %10, %_13.3
  store float %12, ptr %_12, align 4
  %13 = or disjoint i64 %j.sroa.0.0, 4
  %_15.4 = getelementptr float, ptr %0, i64 %13
  %_14.4 = load float, ptr %_15.4, align 4, !noundef !2
  %_20.4 = getelementptr inbounds nuw float, ptr %x, i64 %13
  %_19.4 = load float, ptr %_20.4, align 4, !noundef !2
  %_13.4 = fmul float %_14.4, %_19.4
  %14 = fadd float %12, %_13.4
  store float %14, ptr %_12, align 4
  %15 = or disjoint i64 %j.sroa.0.0, 5
  %_15.5 = getelementptr float, ptr %0, i64 %15
  %_14.5 = load float, ptr %_15.5, align 4, !noundef !2
  %_20.5 = getelementptr inbounds nuw float, ptr %x, i64 %15
  %_19.5 = load float, ptr %_20.5, align 4, !noundef !2
  %_13.5 = fmul float %_14.5, %_19.5
  %16 = fadd float %14, %_13.5
  store float %16, ptr %_12, align 4
  %17 = or disjoint i64 %j.sroa.0.0, 6
  %_15.6 = getelementptr float, ptr %0, i64 %17
  %_14.6 = load float, ptr %_15.6, align 4, !noundef !2
  %_20.6 = getelementptr inbounds nuw float, ptr %x, i64 %17
  %_19.6 = load float, ptr %_20.6, align 4, !noundef !2
  %_13.6 = fmul float %_14.6, %_19.6
  %18 = fadd float %16, %_13.6
  store float %18, ptr %_12, align 4
  %19 = or disjoint i64 %j.sroa.0.0, 7
  %_15.7 = getelementptr float, ptr %0, i64 %19
  %_14.7 = load float, ptr %_15.7, align 4, !noundef !2
  %_20.7 = getelementptr inbounds nuw float, ptr %x, i64 %19
  %_19.7 = load float, ptr %_20.7, align 4, !noundef !2
  %_13.7 = fmul float %_14.7, %_19.7
  %20 = fadd float %18, %_13.7
  store float %20, ptr %_12, align 4
  %21 = add nuw i64 %j.sroa.0.0, 8
  %niter.next.7 = add i64 %niter, 8
  %niter.ncmp.7 = icmp eq i64 %niter.next.7, %unroll_iter
  br i1 %niter.ncmp.7, label %bb4.loopexit.unr-lcssa, label %bb2
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define ptx_kernel void @rowsum(i64 noundef %m, i64 noundef %n, ptr noundef readonly captures(none) %a, ptr noundef writeonly captures(none) %out) unnamed_addr #3 {
start:
  %_21 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_20 = zext nneg i32 %_21 to i64
  %_23 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_22 = zext nneg i32 %_23 to i64
  %_19 = mul nuw nsw i64 %_20, %_22
  %_25 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_24 = zext nneg i32 %_25 to i64
  %i = add nuw nsw i64 %_19, %_24
  %_8 = icmp ult i64 %i, %m
  br i1 %_8, label %bb1.preheader, label %bb4

bb1.preheader:                                    ; preds = %start
  %_93.not = icmp eq i64 %n, 0
  br i1 %_93.not, label %bb3, label %bb2.lr.ph

bb2.lr.ph:                                        ; preds = %bb1.preheader
  %_15 = mul i64 %i, %n
  %0 = getelementptr float, ptr %a, i64 %_15
  %xtraiter = and i64 %n, 7
  %1 = icmp ult i64 %n, 8
  br i1 %1, label %bb2.epil.preheader, label %bb2.lr.ph.new

bb2.lr.ph.new:                                    ; preds = %bb2.lr.ph
  %unroll_iter = and i64 %n, -8
  br label %bb2

bb4:                                              ; preds = %bb3, %start
  ret void

bb3.loopexit.unr-lcssa:                           ; preds = %bb2
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br i1 %lcmp.mod.not, label %bb3, label %bb2.epil.preheader

bb2.epil.preheader:                               ; preds = %bb3.loopexit.unr-lcssa, %bb2.lr.ph
  %j.sroa.0.05.epil.init = phi i64 [ 0, %bb2.lr.ph ], [ %19, %bb3.loopexit.unr-lcssa ]
  %s.sroa.0.04.epil.init = phi float [ 0.000000e+00, %bb2.lr.ph ], [ %18, %bb3.loopexit.unr-lcssa ]
  %lcmp.mod7 = icmp ne i64 %xtraiter, 0
  tail call void @llvm.assume(i1 %lcmp.mod7)
  br label %bb2.epil

bb2.epil:                                         ; preds = %bb2.epil, %bb2.epil.preheader
  %j.sroa.0.05.epil = phi i64 [ %j.sroa.0.05.epil.init, %bb2.epil.preheader ], [ %3, %bb2.epil ]
  %s.sroa.0.04.epil = phi float [ %s.sroa.0.04.epil.init, %bb2.epil.preheader ], [ %2, %bb2.epil ]
  %epil.iter = phi i64 [ 0, %bb2.epil.preheader ], [ %epil.iter.next, %bb2.epil ]
  %_13.epil = getelementptr float, ptr %0, i64 %j.sroa.0.05.epil
  %_12.epil = load float, ptr %_13.epil, align 4, !noundef !2
  %2 = fadd float %s.sroa.0.04.epil, %_12.epil
  %3 = add nuw i64 %j.sroa.0.05.epil, 1
  %epil.iter.next = add i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %bb3, label %bb2.epil, !llvm.loop !5

bb3:                                              ; preds = %bb3.loopexit.unr-lcssa, %bb2.epil, %bb1.preheader
  %s.sroa.0.0.lcssa = phi float [ 0.000000e+00, %bb1.preheader ], [ %18, %bb3.loopexit.unr-lcssa ], [ %2, %bb2.epil ]
  %_18 = getelementptr inbounds nuw float, ptr %out, i64 %i
  store float %s.sroa.0.0.lcssa, ptr %_18, align 4
  br label %bb4

bb2:                                              ; preds = %bb2, %bb2.lr.ph.new
  %j.sroa.0.05 = phi i64 [ 0, %bb2.lr.ph.new ], [ %19, %bb2 ]
  %s.sroa.0.04 = phi float [ 0.000000e+00, %bb2.lr.ph.new ], [ %18, %bb2 ]
  %niter = phi i64 [ 0, %bb2.lr.ph.new ], [ %niter.next.7, %bb2 ]
  %_13 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_12 = load float, ptr %_13, align 4, !noundef !2
  %4 = fadd float %s.sroa.0.04, %_12
  %5 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.1 = getelementptr i8, ptr %5, i64 4
  %_12.1 = load float, ptr %_13.1, align 4, !noundef !2
  %6 = fadd float %4, %_12.1
  %7 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.2 = getelementptr i8, ptr %7, i64 8
  %_12.2 = load float, ptr %_13.2, align 4, !noundef !2
  %8 = fadd float %6, %_12.2
  %9 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.3 = getelementptr i8, ptr %9, i64 12
  %_12.3 = load float, ptr %_13.3, align 4, !noundef !2
  %10 = fadd float %8, %_12.3
  %11 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.4 = getelementptr i8, ptr %11, i64 16
  %_12.4 = load float, ptr %_13.4, align 4, !noundef !2
  %12 = fadd float %10, %_12.4
  %13 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.5 = getelementptr i8, ptr %13, i64 20
  %_12.5 = load float, ptr %_13.5, align 4, !noundef !2
  %14 = fadd float %12, %_12.5
  %15 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.6 = getelementptr i8, ptr %15, i64 24
  %_12.6 = load float, ptr %_13.6, align 4, !noundef !2
  %16 = fadd float %14, %_12.6
  %17 = getelementptr float, ptr %0, i64 %j.sroa.0.05
  %_13.7 = getelementptr i8, ptr %17, i64 28
  %_12.7 = load float, ptr %_13.7, align 4, !noundef !2
  %18 = fadd float %16, %_12.7
  %19 = add nuw i64 %j.sroa.0.05, 8
  %niter.next.7 = add i64 %niter, 8
  %niter.ncmp.7 = icmp eq i64 %niter.next.7, %unroll_iter
  br i1 %niter.ncmp.7, label %bb3.loopexit.unr-lcssa, label %bb2
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define ptx_kernel void @saxpy(i64 noundef %n, float noundef %s, ptr noundef readonly captures(none) %x, ptr noundef captures(none) %y) unnamed_addr #1 {
start:
  %_14 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_13 = zext nneg i32 %_14 to i64
  %_16 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_15 = zext nneg i32 %_16 to i64
  %_12 = mul nuw nsw i64 %_13, %_15
  %_18 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_17 = zext nneg i32 %_18 to i64
  %i = add nuw nsw i64 %_12, %_17
  %_6 = icmp ult i64 %i, %n
  br i1 %_6, label %bb1, label %bb2

bb2:                                              ; preds = %bb1, %start
  ret void

bb1:                                              ; preds = %start
  %_9 = getelementptr inbounds nuw float, ptr %x, i64 %i
  %_8 = load float, ptr %_9, align 4, !noundef !2
  %_7 = fmul float %s, %_8
  %_11 = getelementptr inbounds nuw float, ptr %y, i64 %i
  %_10 = load float, ptr %_11, align 4, !noundef !2
  %0 = fadd float %_7, %_10
  store float %0, ptr %_11, align 4
  br label %bb2
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() unnamed_addr #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { cold noinline noreturn nounwind memory(inaccessiblemem: write) "target-cpu"="sm_90" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "target-cpu"="sm_90" }
attributes #2 = { nounwind memory(read, argmem: readwrite, inaccessiblemem: write, target_mem0: none, target_mem1: none) "target-cpu"="sm_90" }
attributes #3 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "target-cpu"="sm_90" }
attributes #4 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #5 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #7 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0}
!llvm.ident = !{!1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!2 = !{}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.disable"}
!5 = distinct !{!5, !4}
