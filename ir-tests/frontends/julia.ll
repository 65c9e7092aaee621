; Julia 1.12's bodies over a stand-in for CUDA.jl's array and entry: first-class aggregates, 1-based indices,
; and bounds checks that split adjacent loads across blocks and call a function that never returns.
;
; RUN: %llc < %s | %expect rowsum=no-vector rowsum_checked=no-vector adj4=no-vector adj4_checked=no-vector
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %opt -passes='default<O3>' %s | %llc -o %t.O3.ptx
; RUN: %expect < %t.ptx rowsum=some-vector rowsum_checked=some-vector adj4=some-vector \
; RUN:   adj4_checked=some-vector matvec=some-nc saxpy=keeps-plain matvec=keeps-plain
; RUN: %expect < %t.O3.ptx rowsum=some-vector rowsum_checked=some-vector adj4=some-vector \
; RUN:   adj4_checked=some-vector matvec=some-nc saxpy=keeps-plain matvec=keeps-plain
; RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}
; RUN: FileCheck %s < %t.ll
; RUN: %if llvm-22 %{ llvm-as %s -o %t.bc %}
; RUN: %if llvm-22 %{ %root/examples/julia/llc %t.bc -mcpu=sm_90 -o - | %expect rowsum=some-vector %}
;
; The bounds checks survive.
; CHECK-LABEL: define {{.*}} @adj4_checked(
; CHECK-COUNT-5: call {{.*}} @out_of_bounds
; CHECK-LABEL: define {{.*}} @matvec(
; CHECK-LABEL: define {{.*}} @rowsum_checked(
; CHECK: call {{.*}} @out_of_bounds

source_filename = "kernels"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @adj4([1 x i64] %state, { ptr addrspace(1), i64, [1 x i64], i64 } %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1) {
  %arg1.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg1.fca.3.extract
  br i1 %.not.i, label %julia_adj4_264.exit, label %L15.i

L15.i:                                            ; preds = %0
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %arg0.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg0, 0
  %.idx = shl nuw nsw i64 %9, 4
  %10 = getelementptr i8, ptr addrspace(1) %arg0.fca.0.extract, i64 %.idx
  %q.i.i = getelementptr i8, ptr addrspace(1) %10, i64 -16
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %q.i19.i = getelementptr i8, ptr addrspace(1) %10, i64 -12
  %v.i20.i = load float, ptr addrspace(1) %q.i19.i, align 4
  %q.i21.i = getelementptr i8, ptr addrspace(1) %10, i64 -8
  %v.i22.i = load float, ptr addrspace(1) %q.i21.i, align 4
  %q.i23.i = getelementptr i8, ptr addrspace(1) %10, i64 -4
  %v.i24.i = load float, ptr addrspace(1) %q.i23.i, align 4
  %11 = fadd float %v.i.i, %v.i20.i
  %12 = fadd float %11, %v.i22.i
  %13 = fadd float %12, %v.i24.i
  %14 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %9
  %q.i25.i = getelementptr i8, ptr addrspace(1) %14, i64 -4
  store float %13, ptr addrspace(1) %q.i25.i, align 4
  br label %julia_adj4_264.exit

julia_adj4_264.exit:                              ; preds = %L15.i, %0
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #0

define ptx_kernel void @adj4_checked([1 x i64] %state, { ptr addrspace(1), i64, [1 x i64], i64 } %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1) {
  %arg0.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg0, 0
  %arg0.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg0, 2, 0
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %arg1.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 2, 0
  %arg1.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg1.fca.3.extract
  br i1 %.not.i, label %julia_adj4_checked_286.exit, label %L15.i

L15.i:                                            ; preds = %0
  %10 = shl nuw nsw i64 %9, 2
  %11 = add nsw i64 %10, -4
  %.not26.i = icmp ult i64 %11, %arg0.fca.2.0.extract
  br i1 %.not26.i, label %L32.i, label %L29.i

L29.i:                                            ; preds = %L15.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L32.i:                                            ; preds = %L15.i
  %12 = add nsw i64 %10, -3
  %13 = getelementptr float, ptr addrspace(1) %arg0.fca.0.extract, i64 %10
  %q.i.i = getelementptr i8, ptr addrspace(1) %13, i64 -16
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %.not27.i = icmp ult i64 %12, %arg0.fca.2.0.extract
  br i1 %.not27.i, label %L53.i, label %L50.i

L50.i:                                            ; preds = %L32.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L53.i:                                            ; preds = %L32.i
  %14 = add nsw i64 %10, -2
  %q.i19.i = getelementptr i8, ptr addrspace(1) %13, i64 -12
  %v.i20.i = load float, ptr addrspace(1) %q.i19.i, align 4
  %.not28.i = icmp ult i64 %14, %arg0.fca.2.0.extract
  br i1 %.not28.i, label %L74.i, label %L71.i

L71.i:                                            ; preds = %L53.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L74.i:                                            ; preds = %L53.i
  %15 = add nsw i64 %10, -1
  %q.i21.i = getelementptr i8, ptr addrspace(1) %13, i64 -8
  %v.i22.i = load float, ptr addrspace(1) %q.i21.i, align 4
  %.not29.i = icmp ult i64 %15, %arg0.fca.2.0.extract
  br i1 %.not29.i, label %L94.i, label %L91.i

L91.i:                                            ; preds = %L74.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L94.i:                                            ; preds = %L74.i
  %16 = add nsw i64 %9, -1
  %.not30.i = icmp ult i64 %16, %arg1.fca.2.0.extract
  br i1 %.not30.i, label %L116.i, label %L113.i

L113.i:                                           ; preds = %L94.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L116.i:                                           ; preds = %L94.i
  %q.i23.i = getelementptr i8, ptr addrspace(1) %13, i64 -4
  %v.i24.i = load float, ptr addrspace(1) %q.i23.i, align 4
  %17 = fadd float %v.i.i, %v.i20.i
  %18 = fadd float %17, %v.i22.i
  %19 = fadd float %18, %v.i24.i
  %20 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %9
  %q.i25.i = getelementptr i8, ptr addrspace(1) %20, i64 -4
  store float %19, ptr addrspace(1) %q.i25.i, align 4
  br label %julia_adj4_checked_286.exit

julia_adj4_checked_286.exit:                      ; preds = %L116.i, %0
  ret void
}

; Function Attrs: noinline noreturn
define internal void @out_of_bounds([1 x i64] %state) #1 {
  %address = extractvalue [1 x i64] %state, 0
  %flag = inttoptr i64 %address to ptr
  store i32 1, ptr %flag, align 4
  call void @llvm.nvvm.membar.sys()
  call void asm sideeffect "exit;", ""()
  unreachable
}

define ptx_kernel void @matvec([1 x i64] %state, { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, { ptr addrspace(1), i64, [1 x i64], i64 } %arg2) {
  %arg0.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 0
  %arg0.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 2, 0
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %arg2.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg2, 0
  %arg2.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg2, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg2.fca.3.extract
  br i1 %.not.i, label %julia_matvec_241.exit, label %L15.i

L15.i:                                            ; preds = %0
  %value_phi.i = call i64 @llvm.smax.i64(i64 %arg0.fca.2.0.extract, i64 0)
  %10 = icmp slt i64 %arg0.fca.2.0.extract, 1
  br i1 %10, label %julia_matvec_241.exit, label %L37.i

L37.i:                                            ; preds = %L37.i, %L15.i
  %value_phi4.i = phi i64 [ %19, %L37.i ], [ 1, %L15.i ]
  %11 = getelementptr float, ptr addrspace(1) %arg2.fca.0.extract, i64 %9
  %q.i.i = getelementptr i8, ptr addrspace(1) %11, i64 -4
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %12 = add nsw i64 %9, -1
  %13 = mul i64 %12, %arg0.fca.2.0.extract
  %14 = getelementptr float, ptr addrspace(1) %arg0.fca.0.extract, i64 %value_phi4.i
  %15 = getelementptr float, ptr addrspace(1) %14, i64 %13
  %q.i31.i = getelementptr i8, ptr addrspace(1) %15, i64 -4
  %v.i32.i = load float, ptr addrspace(1) %q.i31.i, align 4
  %16 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %value_phi4.i
  %q.i33.i = getelementptr i8, ptr addrspace(1) %16, i64 -4
  %v.i34.i = load float, ptr addrspace(1) %q.i33.i, align 4
  %17 = fmul float %v.i32.i, %v.i34.i
  %18 = fadd float %v.i.i, %17
  store float %18, ptr addrspace(1) %q.i.i, align 4
  %.not37.not.i = icmp eq i64 %value_phi4.i, %value_phi.i
  %19 = add i64 %value_phi4.i, 1
  br i1 %.not37.not.i, label %julia_matvec_241.exit, label %L37.i

julia_matvec_241.exit:                            ; preds = %L37.i, %L15.i, %0
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #2

define ptx_kernel void @rowsum([1 x i64] %state, { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1) {
  %arg0.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 0
  %arg0.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 2, 0
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %arg1.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg1.fca.3.extract
  br i1 %.not.i, label %julia_rowsum_220.exit, label %L15.i

L15.i:                                            ; preds = %0
  %value_phi.i = call i64 @llvm.smax.i64(i64 %arg0.fca.2.0.extract, i64 0)
  %10 = icmp slt i64 %arg0.fca.2.0.extract, 1
  br i1 %10, label %L127.i, label %L37.i

L37.i:                                            ; preds = %L37.i, %L15.i
  %value_phi4.i = phi i64 [ %16, %L37.i ], [ 1, %L15.i ]
  %value_phi6.i = phi float [ %15, %L37.i ], [ 0.000000e+00, %L15.i ]
  %11 = add nsw i64 %9, -1
  %12 = mul i64 %11, %arg0.fca.2.0.extract
  %13 = getelementptr float, ptr addrspace(1) %arg0.fca.0.extract, i64 %value_phi4.i
  %14 = getelementptr float, ptr addrspace(1) %13, i64 %12
  %q.i.i = getelementptr i8, ptr addrspace(1) %14, i64 -4
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %15 = fadd float %value_phi6.i, %v.i.i
  %.not27.not.i = icmp eq i64 %value_phi4.i, %value_phi.i
  %16 = add i64 %value_phi4.i, 1
  br i1 %.not27.not.i, label %L127.i, label %L37.i

L127.i:                                           ; preds = %L37.i, %L15.i
  %value_phi15.i = phi float [ 0.000000e+00, %L15.i ], [ %15, %L37.i ]
  %17 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %9
  %q.i25.i = getelementptr i8, ptr addrspace(1) %17, i64 -4
  store float %value_phi15.i, ptr addrspace(1) %q.i25.i, align 4
  br label %julia_rowsum_220.exit

julia_rowsum_220.exit:                            ; preds = %L127.i, %0
  ret void
}

define ptx_kernel void @rowsum_checked([1 x i64] %state, { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1) {
  %arg0.fca.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 0
  %arg0.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 2, 0
  %arg0.fca.2.1.extract = extractvalue { ptr addrspace(1), i64, [2 x i64], i64 } %arg0, 2, 1
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %arg1.fca.2.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 2, 0
  %arg1.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg1.fca.3.extract
  br i1 %.not.i, label %julia_rowsum_checked_308.exit, label %L15.i

L15.i:                                            ; preds = %0
  %value_phi.i = call i64 @llvm.smax.i64(i64 %arg0.fca.2.0.extract, i64 0)
  %10 = icmp slt i64 %arg0.fca.2.0.extract, 1
  br i1 %10, label %L114.i, label %L37.i

L37.i:                                            ; preds = %L68.i, %L15.i
  %value_phi4.i = phi i64 [ %19, %L68.i ], [ 1, %L15.i ]
  %value_phi6.i = phi float [ %18, %L68.i ], [ 0.000000e+00, %L15.i ]
  %11 = add i64 %value_phi4.i, -1
  %12 = icmp uge i64 %11, %arg0.fca.2.0.extract
  %13 = add nsw i64 %9, -1
  %14 = icmp uge i64 %13, %arg0.fca.2.1.extract
  %.not29.i = or i1 %12, %14
  br i1 %.not29.i, label %L65.i, label %L68.i

L65.i:                                            ; preds = %L37.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L68.i:                                            ; preds = %L37.i
  %15 = mul i64 %13, %arg0.fca.2.0.extract
  %16 = getelementptr float, ptr addrspace(1) %arg0.fca.0.extract, i64 %value_phi4.i
  %17 = getelementptr float, ptr addrspace(1) %16, i64 %15
  %q.i.i = getelementptr i8, ptr addrspace(1) %17, i64 -4
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %18 = fadd float %value_phi6.i, %v.i.i
  %.not30.not.i = icmp eq i64 %value_phi4.i, %value_phi.i
  %19 = add i64 %value_phi4.i, 1
  br i1 %.not30.not.i, label %L114.i, label %L37.i

L114.i:                                           ; preds = %L68.i, %L15.i
  %value_phi15.i = phi float [ 0.000000e+00, %L15.i ], [ %18, %L68.i ]
  %20 = add nsw i64 %9, -1
  %.not31.i = icmp ult i64 %20, %arg1.fca.2.0.extract
  br i1 %.not31.i, label %L127.i, label %L124.i

L124.i:                                           ; preds = %L114.i
  call void @out_of_bounds([1 x i64] %state)
  unreachable

L127.i:                                           ; preds = %L114.i
  %21 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %9
  %q.i25.i = getelementptr i8, ptr addrspace(1) %21, i64 -4
  store float %value_phi15.i, ptr addrspace(1) %q.i25.i, align 4
  br label %julia_rowsum_checked_308.exit

julia_rowsum_checked_308.exit:                    ; preds = %L127.i, %0
  ret void
}

define ptx_kernel void @saxpy([1 x i64] %state, float %arg0, { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, { ptr addrspace(1), i64, [1 x i64], i64 } %arg2) {
  %arg2.fca.3.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg2, 3
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = add nuw nsw i32 %1, 1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = zext nneg i32 %3 to i64
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = zext nneg i32 %5 to i64
  %7 = mul nuw nsw i64 %4, %6
  %8 = zext nneg i32 %2 to i64
  %9 = add nuw nsw i64 %7, %8
  %.not.i = icmp sgt i64 %9, %arg2.fca.3.extract
  br i1 %.not.i, label %julia_saxpy_200.exit, label %L30.i

L30.i:                                            ; preds = %0
  %arg2.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg2, 0
  %arg1.fca.0.extract = extractvalue { ptr addrspace(1), i64, [1 x i64], i64 } %arg1, 0
  %10 = getelementptr float, ptr addrspace(1) %arg1.fca.0.extract, i64 %9
  %q.i.i = getelementptr i8, ptr addrspace(1) %10, i64 -4
  %v.i.i = load float, ptr addrspace(1) %q.i.i, align 4
  %11 = fmul float %v.i.i, %arg0
  %12 = getelementptr float, ptr addrspace(1) %arg2.fca.0.extract, i64 %9
  %q.i9.i = getelementptr i8, ptr addrspace(1) %12, i64 -4
  %v.i10.i = load float, ptr addrspace(1) %q.i9.i, align 4
  %13 = fadd float %11, %v.i10.i
  store float %13, ptr addrspace(1) %q.i9.i, align 4
  br label %julia_saxpy_200.exit

julia_saxpy_200.exit:                             ; preds = %L30.i, %0
  ret void
}

; Function Attrs: nocallback nounwind
declare void @llvm.nvvm.membar.sys() #3

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { noinline noreturn }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 2, !"Dwarf Version", i32 4}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 1, !"stack-protector-guard", !""}
!3 = !{i32 1, !"override-stack-alignment", i32 0}
