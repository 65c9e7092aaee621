; Numba, unoptimized: seven scalars an array, every variable on the stack, no inbounds and no TBAA.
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
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@llvm.used = appending global [4 x ptr] [ptr @_ZN8__main__5saxpyB2v1B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAEf5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE, ptr @_ZN8__main__6rowsumB2v2B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE, ptr @_ZN8__main__6matvecB2v3B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE, ptr @_ZN8__main__4adj4B2v4B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE], section "llvm.metadata"
@_ZN08NumbaEnv8__main__5saxpyB2v1B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAEf5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE = common global ptr null
@_ZN08NumbaEnv8__main__6rowsumB2v2B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE = common global ptr null
@_ZN08NumbaEnv8__main__6matvecB2v3B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE = common global ptr null
@_ZN08NumbaEnv8__main__4adj4B2v4B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE = common global ptr null

define ptx_kernel void @_ZN8__main__5saxpyB2v1B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAEf5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(float %s, ptr %x.0, ptr %x.1, i64 %x.2, i64 %x.3, ptr %x.4, i64 %x.5.0, i64 %x.6.0, ptr %y.0, ptr %y.1, i64 %y.2, i64 %y.3, ptr %y.4, i64 %y.5.0, i64 %y.6.0) {
entry:
  %inserted.meminfo = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %x.0, 0
  %inserted.parent = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo, ptr %x.1, 1
  %inserted.nitems = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent, i64 %x.2, 2
  %inserted.itemsize = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems, i64 %x.3, 3
  %inserted.data = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize, ptr %x.4, 4
  %.18 = insertvalue [1 x i64] undef, i64 %x.5.0, 0
  %inserted.shape = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data, [1 x i64] %.18, 5
  %.19 = insertvalue [1 x i64] undef, i64 %x.6.0, 0
  %inserted.strides = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape, [1 x i64] %.19, 6
  %inserted.meminfo.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %y.0, 0
  %inserted.parent.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo.1, ptr %y.1, 1
  %inserted.nitems.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent.1, i64 %y.2, 2
  %inserted.itemsize.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems.1, i64 %y.3, 3
  %inserted.data.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize.1, ptr %y.4, 4
  %.20 = insertvalue [1 x i64] undef, i64 %y.5.0, 0
  %inserted.shape.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data.1, [1 x i64] %.20, 5
  %.21 = insertvalue [1 x i64] undef, i64 %y.6.0, 0
  %inserted.strides.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape.1, [1 x i64] %.21, 6
  %s.1 = alloca float, align 4
  store float 0.000000e+00, ptr %s.1, align 4
  %x = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %y = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %i = alloca i64, align 8
  store i64 0, ptr %i, align 8
  %.41 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.41, align 8
  %"$64pred" = alloca i1, align 1
  store i1 false, ptr %"$64pred", align 1
  %.58 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.58, align 8
  %.95 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.95, align 8
  %.127 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.127, align 8
  br label %B0

B0:                                               ; preds = %entry
  store float %s, ptr %s.1, align 4
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides.1, ptr %y, align 8
  %.28 = trunc i64 1 to i32
  %.29 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %.30 = sext i32 %.29 to i64
  %.31 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %.32 = sext i32 %.31 to i64
  %.33 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %.34 = sext i32 %.33 to i64
  %.35 = mul i64 %.32, %.34
  %.36 = add i64 %.35, %.30
  %.38 = load i64, ptr %i, align 8
  store i64 %.36, ptr %i, align 8
  %.40 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.41, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.40, ptr %.41, align 8
  %.45 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.41, i32 0, i32 2
  %.46 = load i64, ptr %.45, align 8
  %.47 = load i64, ptr %i, align 8
  %.48 = icmp slt i64 %.47, %.46
  %.50 = load i1, ptr %"$64pred", align 1
  store i1 %.48, ptr %"$64pred", align 1
  %.52 = load i1, ptr %"$64pred", align 1
  br i1 %.52, label %B66, label %B116

B66:                                              ; preds = %B0
  %.54 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  %.56 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  %.57 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.58, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.56, ptr %.58, align 8
  %.62 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.58, i32 0, i32 5
  %.63 = getelementptr inbounds [1 x i64], ptr %.62, i32 0, i32 0
  %.64 = load i64, ptr %.63, align 8, !range !1
  %.65 = insertvalue [1 x i64] undef, i64 %.64, 0
  %.66 = extractvalue [1 x i64] %.65, 0
  %.67 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.58, i32 0, i32 6
  %.68 = load [1 x i64], ptr %.67, align 8
  %.69 = extractvalue [1 x i64] %.68, 0
  %.70 = icmp slt i64 %.57, 0
  %.71 = add i64 %.57, %.66
  %.72 = select i1 %.70, i64 %.71, i64 %.57
  %.73 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.58, i32 0, i32 5
  %.74 = getelementptr inbounds [1 x i64], ptr %.73, i32 0, i32 0
  %.75 = load i64, ptr %.74, align 8, !range !1
  %.76 = insertvalue [1 x i64] undef, i64 %.75, 0
  %.77 = extractvalue [1 x i64] %.76, 0
  %.78 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.58, i32 0, i32 6
  %.79 = load [1 x i64], ptr %.78, align 8
  %.80 = extractvalue [1 x i64] %.79, 0
  %.81 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.58, i32 0, i32 4
  %.82 = load ptr, ptr %.81, align 8
  %.83 = mul i64 %.72, 1
  %.84 = add i64 0, %.83
  %.85 = getelementptr float, ptr %.82, i64 %.84
  %.86 = load float, ptr %.85, align 4
  %.87 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %.89 = load float, ptr %s.1, align 4
  %.90 = fmul float %.89, %.86
  %.91 = load float, ptr %s.1, align 4
  store float 0.000000e+00, ptr %s.1, align 4
  %.93 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  %.94 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.95, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.93, ptr %.95, align 8
  %.99 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.95, i32 0, i32 5
  %.100 = getelementptr inbounds [1 x i64], ptr %.99, i32 0, i32 0
  %.101 = load i64, ptr %.100, align 8, !range !1
  %.102 = insertvalue [1 x i64] undef, i64 %.101, 0
  %.103 = extractvalue [1 x i64] %.102, 0
  %.104 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.95, i32 0, i32 6
  %.105 = load [1 x i64], ptr %.104, align 8
  %.106 = extractvalue [1 x i64] %.105, 0
  %.107 = icmp slt i64 %.94, 0
  %.108 = add i64 %.94, %.103
  %.109 = select i1 %.107, i64 %.108, i64 %.94
  %.110 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.95, i32 0, i32 5
  %.111 = getelementptr inbounds [1 x i64], ptr %.110, i32 0, i32 0
  %.112 = load i64, ptr %.111, align 8, !range !1
  %.113 = insertvalue [1 x i64] undef, i64 %.112, 0
  %.114 = extractvalue [1 x i64] %.113, 0
  %.115 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.95, i32 0, i32 6
  %.116 = load [1 x i64], ptr %.115, align 8
  %.117 = extractvalue [1 x i64] %.116, 0
  %.118 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.95, i32 0, i32 4
  %.119 = load ptr, ptr %.118, align 8
  %.120 = mul i64 %.109, 1
  %.121 = add i64 0, %.120
  %.122 = getelementptr float, ptr %.119, i64 %.121
  %.123 = load float, ptr %.122, align 4
  %.124 = fadd float %.90, %.123
  %.125 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  %.126 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.127, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.125, ptr %.127, align 8
  %.131 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.127, i32 0, i32 5
  %.132 = getelementptr inbounds [1 x i64], ptr %.131, i32 0, i32 0
  %.133 = load i64, ptr %.132, align 8, !range !1
  %.134 = insertvalue [1 x i64] undef, i64 %.133, 0
  %.135 = extractvalue [1 x i64] %.134, 0
  %.136 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.127, i32 0, i32 6
  %.137 = load [1 x i64], ptr %.136, align 8
  %.138 = extractvalue [1 x i64] %.137, 0
  %.139 = icmp slt i64 %.126, 0
  %.140 = add i64 %.126, %.135
  %.141 = select i1 %.139, i64 %.140, i64 %.126
  %.142 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.127, i32 0, i32 5
  %.143 = getelementptr inbounds [1 x i64], ptr %.142, i32 0, i32 0
  %.144 = load i64, ptr %.143, align 8, !range !1
  %.145 = insertvalue [1 x i64] undef, i64 %.144, 0
  %.146 = extractvalue [1 x i64] %.145, 0
  %.147 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.127, i32 0, i32 6
  %.148 = load [1 x i64], ptr %.147, align 8
  %.149 = extractvalue [1 x i64] %.148, 0
  %.150 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.127, i32 0, i32 4
  %.151 = load ptr, ptr %.150, align 8
  %.152 = mul i64 %.141, 1
  %.153 = add i64 0, %.152
  %.154 = getelementptr float, ptr %.151, i64 %.153
  store float %.124, ptr %.154, align 4
  %.156 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %.158 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  ret void

B116:                                             ; preds = %B0
  %.162 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %.164 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %.166 = load float, ptr %s.1, align 4
  store float 0.000000e+00, ptr %s.1, align 4
  %.168 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  %.170 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #0

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #0

define ptx_kernel void @_ZN8__main__6rowsumB2v2B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr %a.0, ptr %a.1, i64 %a.2, i64 %a.3, ptr %a.4, i64 %a.5.0, i64 %a.5.1, i64 %a.6.0, i64 %a.6.1, ptr %out.0, ptr %out.1, i64 %out.2, i64 %out.3, ptr %out.4, i64 %out.5.0, i64 %out.6.0) {
entry:
  %inserted.meminfo = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } undef, ptr %a.0, 0
  %inserted.parent = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.meminfo, ptr %a.1, 1
  %inserted.nitems = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.parent, i64 %a.2, 2
  %inserted.itemsize = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.nitems, i64 %a.3, 3
  %inserted.data = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.itemsize, ptr %a.4, 4
  %.19 = insertvalue [2 x i64] undef, i64 %a.5.0, 0
  %.20 = insertvalue [2 x i64] %.19, i64 %a.5.1, 1
  %inserted.shape = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.data, [2 x i64] %.20, 5
  %.21 = insertvalue [2 x i64] undef, i64 %a.6.0, 0
  %.22 = insertvalue [2 x i64] %.21, i64 %a.6.1, 1
  %inserted.strides = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.shape, [2 x i64] %.22, 6
  %inserted.meminfo.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %out.0, 0
  %inserted.parent.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo.1, ptr %out.1, 1
  %inserted.nitems.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent.1, i64 %out.2, 2
  %inserted.itemsize.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems.1, i64 %out.3, 3
  %inserted.data.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize.1, ptr %out.4, 4
  %.23 = insertvalue [1 x i64] undef, i64 %out.5.0, 0
  %inserted.shape.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data.1, [1 x i64] %.23, 5
  %.24 = insertvalue [1 x i64] undef, i64 %out.6.0, 0
  %inserted.strides.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape.1, [1 x i64] %.24, 6
  %a = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %out = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %i = alloca i64, align 8
  store i64 0, ptr %i, align 8
  %.42 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.42, align 8
  %"$64pred" = alloca i1, align 1
  store i1 false, ptr %"$64pred", align 1
  %s.2 = alloca float, align 4
  store float 0.000000e+00, ptr %s.2, align 4
  %.62 = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.62, align 8
  %.74 = alloca { i64, i64, i64 }, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.74, align 8
  %.84 = alloca { i64, i64, i64 }, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.84, align 8
  %.88 = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.88, align 8
  %.97 = alloca i64, align 8
  store i64 0, ptr %.97, align 8
  %.100 = alloca i64, align 8
  store i64 0, ptr %.100, align 8
  %"$phi148.0" = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %"$phi148.0", align 8
  %.139 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.139, align 8
  %.142 = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.142, align 8
  %.168 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.168, align 8
  %.174 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.174, align 8
  %"$148for_iter.3" = alloca i1, align 1
  store i1 false, ptr %"$148for_iter.3", align 1
  %"$phi150.1" = alloca i64, align 8
  store i64 0, ptr %"$phi150.1", align 8
  %.197 = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.197, align 8
  %.260 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.260, align 8
  br label %B0

B0:                                               ; preds = %entry
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.strides, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides.1, ptr %out, align 8
  %.29 = trunc i64 1 to i32
  %.30 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %.31 = sext i32 %.30 to i64
  %.32 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %.33 = sext i32 %.32 to i64
  %.34 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %.35 = sext i32 %.34 to i64
  %.36 = mul i64 %.33, %.35
  %.37 = add i64 %.36, %.31
  %.39 = load i64, ptr %i, align 8
  store i64 %.37, ptr %i, align 8
  %.41 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.42, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.41, ptr %.42, align 8
  %.46 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.42, i32 0, i32 2
  %.47 = load i64, ptr %.46, align 8
  %.48 = load i64, ptr %i, align 8
  %.49 = icmp slt i64 %.48, %.47
  %.51 = load i1, ptr %"$64pred", align 1
  store i1 %.49, ptr %"$64pred", align 1
  %.53 = load i1, ptr %"$64pred", align 1
  br i1 %.53, label %B66, label %B194

B66:                                              ; preds = %B0
  %.55 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  %.57 = sitofp i64 0 to float
  %.59 = load float, ptr %s.2, align 4
  store float %.57, ptr %s.2, align 4
  %.61 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.62, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %.61, ptr %.62, align 8
  %.66 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.62, i32 0, i32 5
  %.67 = getelementptr inbounds [2 x i64], ptr %.66, i32 0, i32 0
  %.68 = load i64, ptr %.67, align 8, !range !1
  %.69 = getelementptr inbounds [2 x i64], ptr %.66, i32 0, i32 1
  %.70 = load i64, ptr %.69, align 8, !range !1
  %.71 = insertvalue [2 x i64] undef, i64 %.68, 0
  %.72 = insertvalue [2 x i64] %.71, i64 %.70, 1
  %.73 = extractvalue [2 x i64] %.72, 1
  store { i64, i64, i64 } zeroinitializer, ptr %.74, align 8
  %.77 = getelementptr inbounds { i64, i64, i64 }, ptr %.74, i32 0, i32 0
  store i64 0, ptr %.77, align 8
  %.79 = getelementptr inbounds { i64, i64, i64 }, ptr %.74, i32 0, i32 1
  store i64 %.73, ptr %.79, align 8
  %.81 = getelementptr inbounds { i64, i64, i64 }, ptr %.74, i32 0, i32 2
  store i64 1, ptr %.81, align 8
  %.83 = load { i64, i64, i64 }, ptr %.74, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.84, align 8
  store { i64, i64, i64 } %.83, ptr %.84, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.88, align 8
  %.91 = getelementptr inbounds { i64, i64, i64 }, ptr %.84, i32 0, i32 0
  %.92 = load i64, ptr %.91, align 8
  %.93 = getelementptr inbounds { i64, i64, i64 }, ptr %.84, i32 0, i32 1
  %.94 = load i64, ptr %.93, align 8
  %.95 = getelementptr inbounds { i64, i64, i64 }, ptr %.84, i32 0, i32 2
  %.96 = load i64, ptr %.95, align 8
  store i64 %.92, ptr %.97, align 8
  %.102 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 0
  store ptr %.97, ptr %.102, align 8
  %.104 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 1
  store i64 %.94, ptr %.104, align 8
  %.106 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 2
  store i64 %.96, ptr %.106, align 8
  %.108 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 3
  store ptr %.100, ptr %.108, align 8
  %.110 = sub i64 %.94, %.92
  %.111 = icmp sgt i64 %.110, 0
  %.112 = icmp sgt i64 %.96, 0
  %.113 = xor i1 %.111, %.112
  %.114 = icmp eq i64 %.96, 0
  br i1 %.114, label %B66.if, label %B66.endif, !prof !2

B148:                                             ; preds = %B66.endif.endif, %B150
  %.138 = load { ptr, i64, i64, ptr }, ptr %"$phi148.0", align 8
  store { i64, i1 } zeroinitializer, ptr %.139, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.142, align 8
  store { ptr, i64, i64, ptr } %.138, ptr %.142, align 8
  %.146 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.142, i32 0, i32 3
  %.147 = load ptr, ptr %.146, align 8
  %.148 = load i64, ptr %.147, align 8
  %.149 = icmp sgt i64 %.148, 0
  %.150 = getelementptr inbounds { i64, i1 }, ptr %.139, i32 0, i32 1
  store i1 %.149, ptr %.150, align 1
  br i1 %.149, label %B148.if, label %B148.endif

B150:                                             ; preds = %B148.endif
  %.188 = load i1, ptr %"$148for_iter.3", align 1
  store i1 false, ptr %"$148for_iter.3", align 1
  %.190 = load i64, ptr %"$phi150.1", align 8
  %.191 = load i64, ptr %"$phi150.1", align 8
  store i64 0, ptr %"$phi150.1", align 8
  %.193 = load i64, ptr %i, align 8
  %.194 = insertvalue [2 x i64] undef, i64 %.193, 0
  %.195 = insertvalue [2 x i64] %.194, i64 %.190, 1
  %.196 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.197, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %.196, ptr %.197, align 8
  %.201 = extractvalue [2 x i64] %.195, 0
  %.202 = extractvalue [2 x i64] %.195, 1
  %.203 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.197, i32 0, i32 5
  %.204 = getelementptr inbounds [2 x i64], ptr %.203, i32 0, i32 0
  %.205 = load i64, ptr %.204, align 8, !range !1
  %.206 = getelementptr inbounds [2 x i64], ptr %.203, i32 0, i32 1
  %.207 = load i64, ptr %.206, align 8, !range !1
  %.208 = insertvalue [2 x i64] undef, i64 %.205, 0
  %.209 = insertvalue [2 x i64] %.208, i64 %.207, 1
  %.210 = extractvalue [2 x i64] %.209, 0
  %.211 = extractvalue [2 x i64] %.209, 1
  %.212 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.197, i32 0, i32 6
  %.213 = load [2 x i64], ptr %.212, align 8
  %.214 = extractvalue [2 x i64] %.213, 0
  %.215 = extractvalue [2 x i64] %.213, 1
  %.216 = icmp slt i64 %.201, 0
  %.217 = add i64 %.201, %.210
  %.218 = select i1 %.216, i64 %.217, i64 %.201
  %.219 = icmp slt i64 %.202, 0
  %.220 = add i64 %.202, %.211
  %.221 = select i1 %.219, i64 %.220, i64 %.202
  %.222 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.197, i32 0, i32 5
  %.223 = getelementptr inbounds [2 x i64], ptr %.222, i32 0, i32 0
  %.224 = load i64, ptr %.223, align 8, !range !1
  %.225 = getelementptr inbounds [2 x i64], ptr %.222, i32 0, i32 1
  %.226 = load i64, ptr %.225, align 8, !range !1
  %.227 = insertvalue [2 x i64] undef, i64 %.224, 0
  %.228 = insertvalue [2 x i64] %.227, i64 %.226, 1
  %.229 = extractvalue [2 x i64] %.228, 0
  %.230 = extractvalue [2 x i64] %.228, 1
  %.231 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.197, i32 0, i32 6
  %.232 = load [2 x i64], ptr %.231, align 8
  %.233 = extractvalue [2 x i64] %.232, 0
  %.234 = extractvalue [2 x i64] %.232, 1
  %.235 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.197, i32 0, i32 4
  %.236 = load ptr, ptr %.235, align 8
  %.237 = mul i64 1, %.230
  %.238 = mul i64 %.218, %.237
  %.239 = add i64 0, %.238
  %.240 = mul i64 %.221, 1
  %.241 = add i64 %.239, %.240
  %.242 = getelementptr float, ptr %.236, i64 %.241
  %.243 = load float, ptr %.242, align 4
  %.244 = load float, ptr %s.2, align 4
  %.245 = fadd float %.244, %.243
  %.246 = load float, ptr %s.2, align 4
  store float %.245, ptr %s.2, align 4
  br label %B148

B180:                                             ; preds = %B148.endif
  %.249 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %.251 = load i64, ptr %"$phi150.1", align 8
  store i64 0, ptr %"$phi150.1", align 8
  %.253 = load { ptr, i64, i64, ptr }, ptr %"$phi148.0", align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %"$phi148.0", align 8
  %.255 = load i1, ptr %"$148for_iter.3", align 1
  store i1 false, ptr %"$148for_iter.3", align 1
  %.257 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  %.258 = load float, ptr %s.2, align 4
  %.259 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.260, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.257, ptr %.260, align 8
  %.264 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.260, i32 0, i32 5
  %.265 = getelementptr inbounds [1 x i64], ptr %.264, i32 0, i32 0
  %.266 = load i64, ptr %.265, align 8, !range !1
  %.267 = insertvalue [1 x i64] undef, i64 %.266, 0
  %.268 = extractvalue [1 x i64] %.267, 0
  %.269 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.260, i32 0, i32 6
  %.270 = load [1 x i64], ptr %.269, align 8
  %.271 = extractvalue [1 x i64] %.270, 0
  %.272 = icmp slt i64 %.259, 0
  %.273 = add i64 %.259, %.268
  %.274 = select i1 %.272, i64 %.273, i64 %.259
  %.275 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.260, i32 0, i32 5
  %.276 = getelementptr inbounds [1 x i64], ptr %.275, i32 0, i32 0
  %.277 = load i64, ptr %.276, align 8, !range !1
  %.278 = insertvalue [1 x i64] undef, i64 %.277, 0
  %.279 = extractvalue [1 x i64] %.278, 0
  %.280 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.260, i32 0, i32 6
  %.281 = load [1 x i64], ptr %.280, align 8
  %.282 = extractvalue [1 x i64] %.281, 0
  %.283 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.260, i32 0, i32 4
  %.284 = load ptr, ptr %.283, align 8
  %.285 = mul i64 %.274, 1
  %.286 = add i64 0, %.285
  %.287 = getelementptr float, ptr %.284, i64 %.286
  store float %.258, ptr %.287, align 4
  %.289 = load float, ptr %s.2, align 4
  store float 0.000000e+00, ptr %s.2, align 4
  %.291 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %.293 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  ret void

B194:                                             ; preds = %B0
  %.297 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %.299 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  %.301 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %.303 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  ret void

B66.if:                                           ; preds = %B66
  ret void

B66.endif:                                        ; preds = %B66
  br i1 %.113, label %B66.endif.if, label %B66.endif.else

B66.endif.if:                                     ; preds = %B66.endif
  %.118 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 3
  %.119 = load ptr, ptr %.118, align 8
  store i64 0, ptr %.119, align 8
  br label %B66.endif.endif

B66.endif.else:                                   ; preds = %B66.endif
  %.122 = srem i64 %.110, %.96
  %.123 = sub i64 0, %.122
  %.124 = select i1 %.111, i64 %.122, i64 %.123
  %.125 = icmp sgt i64 %.124, 0
  %.126 = sdiv i64 %.110, %.96
  %.127 = select i1 %.125, i64 1, i64 0
  %.128 = add i64 %.126, %.127
  %.129 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.88, i32 0, i32 3
  %.130 = load ptr, ptr %.129, align 8
  store i64 %.128, ptr %.130, align 8
  br label %B66.endif.endif

B66.endif.endif:                                  ; preds = %B66.endif.else, %B66.endif.if
  %.133 = load { ptr, i64, i64, ptr }, ptr %.88, align 8
  %.135 = load { ptr, i64, i64, ptr }, ptr %"$phi148.0", align 8
  store { ptr, i64, i64, ptr } %.133, ptr %"$phi148.0", align 8
  br label %B148

B148.if:                                          ; preds = %B148
  %.153 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.142, i32 0, i32 0
  %.154 = load ptr, ptr %.153, align 8
  %.155 = load i64, ptr %.154, align 8
  %.156 = getelementptr inbounds { i64, i1 }, ptr %.139, i32 0, i32 0
  store i64 %.155, ptr %.156, align 8
  %.158 = sub nsw i64 %.148, 1
  store i64 %.158, ptr %.147, align 8
  %.160 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.142, i32 0, i32 2
  %.161 = load i64, ptr %.160, align 8
  %.162 = add i64 %.155, %.161
  %.163 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.142, i32 0, i32 0
  %.164 = load ptr, ptr %.163, align 8
  store i64 %.162, ptr %.164, align 8
  br label %B148.endif

B148.endif:                                       ; preds = %B148.if, %B148
  %.167 = load { i64, i1 }, ptr %.139, align 8
  store { i64, i1 } zeroinitializer, ptr %.168, align 8
  store { i64, i1 } %.167, ptr %.168, align 8
  %.172 = getelementptr inbounds { i64, i1 }, ptr %.168, i32 0, i32 0
  %.173 = load i64, ptr %.172, align 8
  store { i64, i1 } zeroinitializer, ptr %.174, align 8
  store { i64, i1 } %.167, ptr %.174, align 8
  %.178 = getelementptr inbounds { i64, i1 }, ptr %.174, i32 0, i32 1
  %.179 = load i1, ptr %.178, align 1
  %.181 = load i1, ptr %"$148for_iter.3", align 1
  store i1 %.179, ptr %"$148for_iter.3", align 1
  %.184 = load i64, ptr %"$phi150.1", align 8
  store i64 %.173, ptr %"$phi150.1", align 8
  %.186 = load i1, ptr %"$148for_iter.3", align 1
  br i1 %.186, label %B150, label %B180
}

define ptx_kernel void @_ZN8__main__6matvecB2v3B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi2E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr %a.0, ptr %a.1, i64 %a.2, i64 %a.3, ptr %a.4, i64 %a.5.0, i64 %a.5.1, i64 %a.6.0, i64 %a.6.1, ptr %x.0, ptr %x.1, i64 %x.2, i64 %x.3, ptr %x.4, i64 %x.5.0, i64 %x.6.0, ptr %y.0, ptr %y.1, i64 %y.2, i64 %y.3, ptr %y.4, i64 %y.5.0, i64 %y.6.0) {
entry:
  %inserted.meminfo = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } undef, ptr %a.0, 0
  %inserted.parent = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.meminfo, ptr %a.1, 1
  %inserted.nitems = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.parent, i64 %a.2, 2
  %inserted.itemsize = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.nitems, i64 %a.3, 3
  %inserted.data = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.itemsize, ptr %a.4, 4
  %.26 = insertvalue [2 x i64] undef, i64 %a.5.0, 0
  %.27 = insertvalue [2 x i64] %.26, i64 %a.5.1, 1
  %inserted.shape = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.data, [2 x i64] %.27, 5
  %.28 = insertvalue [2 x i64] undef, i64 %a.6.0, 0
  %.29 = insertvalue [2 x i64] %.28, i64 %a.6.1, 1
  %inserted.strides = insertvalue { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.shape, [2 x i64] %.29, 6
  %inserted.meminfo.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %x.0, 0
  %inserted.parent.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo.1, ptr %x.1, 1
  %inserted.nitems.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent.1, i64 %x.2, 2
  %inserted.itemsize.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems.1, i64 %x.3, 3
  %inserted.data.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize.1, ptr %x.4, 4
  %.30 = insertvalue [1 x i64] undef, i64 %x.5.0, 0
  %inserted.shape.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data.1, [1 x i64] %.30, 5
  %.31 = insertvalue [1 x i64] undef, i64 %x.6.0, 0
  %inserted.strides.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape.1, [1 x i64] %.31, 6
  %inserted.meminfo.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %y.0, 0
  %inserted.parent.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo.2, ptr %y.1, 1
  %inserted.nitems.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent.2, i64 %y.2, 2
  %inserted.itemsize.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems.2, i64 %y.3, 3
  %inserted.data.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize.2, ptr %y.4, 4
  %.32 = insertvalue [1 x i64] undef, i64 %y.5.0, 0
  %inserted.shape.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data.2, [1 x i64] %.32, 5
  %.33 = insertvalue [1 x i64] undef, i64 %y.6.0, 0
  %inserted.strides.2 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape.2, [1 x i64] %.33, 6
  %a = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %x = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %y = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %i = alloca i64, align 8
  store i64 0, ptr %i, align 8
  %.53 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.53, align 8
  %"$64pred" = alloca i1, align 1
  store i1 false, ptr %"$64pred", align 1
  %.69 = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.69, align 8
  %.81 = alloca { i64, i64, i64 }, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.81, align 8
  %.91 = alloca { i64, i64, i64 }, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.91, align 8
  %.95 = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.95, align 8
  %.104 = alloca i64, align 8
  store i64 0, ptr %.104, align 8
  %.107 = alloca i64, align 8
  store i64 0, ptr %.107, align 8
  %"$phi118.0" = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %"$phi118.0", align 8
  %.146 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.146, align 8
  %.149 = alloca { ptr, i64, i64, ptr }, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.149, align 8
  %.175 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.175, align 8
  %.181 = alloca { i64, i1 }, align 8
  store { i64, i1 } zeroinitializer, ptr %.181, align 8
  %"$118for_iter.3" = alloca i1, align 1
  store i1 false, ptr %"$118for_iter.3", align 1
  %"$phi120.1" = alloca i64, align 8
  store i64 0, ptr %"$phi120.1", align 8
  %.202 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.202, align 8
  %.235 = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.235, align 8
  %.283 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.283, align 8
  %.316 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.316, align 8
  br label %B0

B0:                                               ; preds = %entry
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %inserted.strides, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides.1, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides.2, ptr %y, align 8
  %.40 = trunc i64 1 to i32
  %.41 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %.42 = sext i32 %.41 to i64
  %.43 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %.44 = sext i32 %.43 to i64
  %.45 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %.46 = sext i32 %.45 to i64
  %.47 = mul i64 %.44, %.46
  %.48 = add i64 %.47, %.42
  %.50 = load i64, ptr %i, align 8
  store i64 %.48, ptr %i, align 8
  %.52 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.53, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.52, ptr %.53, align 8
  %.57 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.53, i32 0, i32 2
  %.58 = load i64, ptr %.57, align 8
  %.59 = load i64, ptr %i, align 8
  %.60 = icmp slt i64 %.59, %.58
  %.62 = load i1, ptr %"$64pred", align 1
  store i1 %.60, ptr %"$64pred", align 1
  %.64 = load i1, ptr %"$64pred", align 1
  br i1 %.64, label %B66, label %B190

B66:                                              ; preds = %B0
  %.66 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  %.68 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.69, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %.68, ptr %.69, align 8
  %.73 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.69, i32 0, i32 5
  %.74 = getelementptr inbounds [2 x i64], ptr %.73, i32 0, i32 0
  %.75 = load i64, ptr %.74, align 8, !range !1
  %.76 = getelementptr inbounds [2 x i64], ptr %.73, i32 0, i32 1
  %.77 = load i64, ptr %.76, align 8, !range !1
  %.78 = insertvalue [2 x i64] undef, i64 %.75, 0
  %.79 = insertvalue [2 x i64] %.78, i64 %.77, 1
  %.80 = extractvalue [2 x i64] %.79, 1
  store { i64, i64, i64 } zeroinitializer, ptr %.81, align 8
  %.84 = getelementptr inbounds { i64, i64, i64 }, ptr %.81, i32 0, i32 0
  store i64 0, ptr %.84, align 8
  %.86 = getelementptr inbounds { i64, i64, i64 }, ptr %.81, i32 0, i32 1
  store i64 %.80, ptr %.86, align 8
  %.88 = getelementptr inbounds { i64, i64, i64 }, ptr %.81, i32 0, i32 2
  store i64 1, ptr %.88, align 8
  %.90 = load { i64, i64, i64 }, ptr %.81, align 8
  store { i64, i64, i64 } zeroinitializer, ptr %.91, align 8
  store { i64, i64, i64 } %.90, ptr %.91, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.95, align 8
  %.98 = getelementptr inbounds { i64, i64, i64 }, ptr %.91, i32 0, i32 0
  %.99 = load i64, ptr %.98, align 8
  %.100 = getelementptr inbounds { i64, i64, i64 }, ptr %.91, i32 0, i32 1
  %.101 = load i64, ptr %.100, align 8
  %.102 = getelementptr inbounds { i64, i64, i64 }, ptr %.91, i32 0, i32 2
  %.103 = load i64, ptr %.102, align 8
  store i64 %.99, ptr %.104, align 8
  %.109 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 0
  store ptr %.104, ptr %.109, align 8
  %.111 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 1
  store i64 %.101, ptr %.111, align 8
  %.113 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 2
  store i64 %.103, ptr %.113, align 8
  %.115 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 3
  store ptr %.107, ptr %.115, align 8
  %.117 = sub i64 %.101, %.99
  %.118 = icmp sgt i64 %.117, 0
  %.119 = icmp sgt i64 %.103, 0
  %.120 = xor i1 %.118, %.119
  %.121 = icmp eq i64 %.103, 0
  br i1 %.121, label %B66.if, label %B66.endif, !prof !2

B118:                                             ; preds = %B66.endif.endif, %B120
  %.145 = load { ptr, i64, i64, ptr }, ptr %"$phi118.0", align 8
  store { i64, i1 } zeroinitializer, ptr %.146, align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %.149, align 8
  store { ptr, i64, i64, ptr } %.145, ptr %.149, align 8
  %.153 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.149, i32 0, i32 3
  %.154 = load ptr, ptr %.153, align 8
  %.155 = load i64, ptr %.154, align 8
  %.156 = icmp sgt i64 %.155, 0
  %.157 = getelementptr inbounds { i64, i1 }, ptr %.146, i32 0, i32 1
  store i1 %.156, ptr %.157, align 1
  br i1 %.156, label %B118.if, label %B118.endif

B120:                                             ; preds = %B118.endif
  %.195 = load i1, ptr %"$118for_iter.3", align 1
  store i1 false, ptr %"$118for_iter.3", align 1
  %.197 = load i64, ptr %"$phi120.1", align 8
  %.198 = load i64, ptr %"$phi120.1", align 8
  store i64 0, ptr %"$phi120.1", align 8
  %.200 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  %.201 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.202, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.200, ptr %.202, align 8
  %.206 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.202, i32 0, i32 5
  %.207 = getelementptr inbounds [1 x i64], ptr %.206, i32 0, i32 0
  %.208 = load i64, ptr %.207, align 8, !range !1
  %.209 = insertvalue [1 x i64] undef, i64 %.208, 0
  %.210 = extractvalue [1 x i64] %.209, 0
  %.211 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.202, i32 0, i32 6
  %.212 = load [1 x i64], ptr %.211, align 8
  %.213 = extractvalue [1 x i64] %.212, 0
  %.214 = icmp slt i64 %.201, 0
  %.215 = add i64 %.201, %.210
  %.216 = select i1 %.214, i64 %.215, i64 %.201
  %.217 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.202, i32 0, i32 5
  %.218 = getelementptr inbounds [1 x i64], ptr %.217, i32 0, i32 0
  %.219 = load i64, ptr %.218, align 8, !range !1
  %.220 = insertvalue [1 x i64] undef, i64 %.219, 0
  %.221 = extractvalue [1 x i64] %.220, 0
  %.222 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.202, i32 0, i32 6
  %.223 = load [1 x i64], ptr %.222, align 8
  %.224 = extractvalue [1 x i64] %.223, 0
  %.225 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.202, i32 0, i32 4
  %.226 = load ptr, ptr %.225, align 8
  %.227 = mul i64 %.216, 1
  %.228 = add i64 0, %.227
  %.229 = getelementptr float, ptr %.226, i64 %.228
  %.230 = load float, ptr %.229, align 4
  %.231 = load i64, ptr %i, align 8
  %.232 = insertvalue [2 x i64] undef, i64 %.231, 0
  %.233 = insertvalue [2 x i64] %.232, i64 %.197, 1
  %.234 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %.235, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } %.234, ptr %.235, align 8
  %.239 = extractvalue [2 x i64] %.233, 0
  %.240 = extractvalue [2 x i64] %.233, 1
  %.241 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.235, i32 0, i32 5
  %.242 = getelementptr inbounds [2 x i64], ptr %.241, i32 0, i32 0
  %.243 = load i64, ptr %.242, align 8, !range !1
  %.244 = getelementptr inbounds [2 x i64], ptr %.241, i32 0, i32 1
  %.245 = load i64, ptr %.244, align 8, !range !1
  %.246 = insertvalue [2 x i64] undef, i64 %.243, 0
  %.247 = insertvalue [2 x i64] %.246, i64 %.245, 1
  %.248 = extractvalue [2 x i64] %.247, 0
  %.249 = extractvalue [2 x i64] %.247, 1
  %.250 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.235, i32 0, i32 6
  %.251 = load [2 x i64], ptr %.250, align 8
  %.252 = extractvalue [2 x i64] %.251, 0
  %.253 = extractvalue [2 x i64] %.251, 1
  %.254 = icmp slt i64 %.239, 0
  %.255 = add i64 %.239, %.248
  %.256 = select i1 %.254, i64 %.255, i64 %.239
  %.257 = icmp slt i64 %.240, 0
  %.258 = add i64 %.240, %.249
  %.259 = select i1 %.257, i64 %.258, i64 %.240
  %.260 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.235, i32 0, i32 5
  %.261 = getelementptr inbounds [2 x i64], ptr %.260, i32 0, i32 0
  %.262 = load i64, ptr %.261, align 8, !range !1
  %.263 = getelementptr inbounds [2 x i64], ptr %.260, i32 0, i32 1
  %.264 = load i64, ptr %.263, align 8, !range !1
  %.265 = insertvalue [2 x i64] undef, i64 %.262, 0
  %.266 = insertvalue [2 x i64] %.265, i64 %.264, 1
  %.267 = extractvalue [2 x i64] %.266, 0
  %.268 = extractvalue [2 x i64] %.266, 1
  %.269 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.235, i32 0, i32 6
  %.270 = load [2 x i64], ptr %.269, align 8
  %.271 = extractvalue [2 x i64] %.270, 0
  %.272 = extractvalue [2 x i64] %.270, 1
  %.273 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %.235, i32 0, i32 4
  %.274 = load ptr, ptr %.273, align 8
  %.275 = mul i64 1, %.268
  %.276 = mul i64 %.256, %.275
  %.277 = add i64 0, %.276
  %.278 = mul i64 %.259, 1
  %.279 = add i64 %.277, %.278
  %.280 = getelementptr float, ptr %.274, i64 %.279
  %.281 = load float, ptr %.280, align 4
  %.282 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.283, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.282, ptr %.283, align 8
  %.287 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.283, i32 0, i32 5
  %.288 = getelementptr inbounds [1 x i64], ptr %.287, i32 0, i32 0
  %.289 = load i64, ptr %.288, align 8, !range !1
  %.290 = insertvalue [1 x i64] undef, i64 %.289, 0
  %.291 = extractvalue [1 x i64] %.290, 0
  %.292 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.283, i32 0, i32 6
  %.293 = load [1 x i64], ptr %.292, align 8
  %.294 = extractvalue [1 x i64] %.293, 0
  %.295 = icmp slt i64 %.197, 0
  %.296 = add i64 %.197, %.291
  %.297 = select i1 %.295, i64 %.296, i64 %.197
  %.298 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.283, i32 0, i32 5
  %.299 = getelementptr inbounds [1 x i64], ptr %.298, i32 0, i32 0
  %.300 = load i64, ptr %.299, align 8, !range !1
  %.301 = insertvalue [1 x i64] undef, i64 %.300, 0
  %.302 = extractvalue [1 x i64] %.301, 0
  %.303 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.283, i32 0, i32 6
  %.304 = load [1 x i64], ptr %.303, align 8
  %.305 = extractvalue [1 x i64] %.304, 0
  %.306 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.283, i32 0, i32 4
  %.307 = load ptr, ptr %.306, align 8
  %.308 = mul i64 %.297, 1
  %.309 = add i64 0, %.308
  %.310 = getelementptr float, ptr %.307, i64 %.309
  %.311 = load float, ptr %.310, align 4
  %.312 = fmul float %.281, %.311
  %.313 = fadd float %.230, %.312
  %.314 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  %.315 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.316, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.314, ptr %.316, align 8
  %.320 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.316, i32 0, i32 5
  %.321 = getelementptr inbounds [1 x i64], ptr %.320, i32 0, i32 0
  %.322 = load i64, ptr %.321, align 8, !range !1
  %.323 = insertvalue [1 x i64] undef, i64 %.322, 0
  %.324 = extractvalue [1 x i64] %.323, 0
  %.325 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.316, i32 0, i32 6
  %.326 = load [1 x i64], ptr %.325, align 8
  %.327 = extractvalue [1 x i64] %.326, 0
  %.328 = icmp slt i64 %.315, 0
  %.329 = add i64 %.315, %.324
  %.330 = select i1 %.328, i64 %.329, i64 %.315
  %.331 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.316, i32 0, i32 5
  %.332 = getelementptr inbounds [1 x i64], ptr %.331, i32 0, i32 0
  %.333 = load i64, ptr %.332, align 8, !range !1
  %.334 = insertvalue [1 x i64] undef, i64 %.333, 0
  %.335 = extractvalue [1 x i64] %.334, 0
  %.336 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.316, i32 0, i32 6
  %.337 = load [1 x i64], ptr %.336, align 8
  %.338 = extractvalue [1 x i64] %.337, 0
  %.339 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.316, i32 0, i32 4
  %.340 = load ptr, ptr %.339, align 8
  %.341 = mul i64 %.330, 1
  %.342 = add i64 0, %.341
  %.343 = getelementptr float, ptr %.340, i64 %.342
  store float %.313, ptr %.343, align 4
  br label %B118

B190:                                             ; preds = %B0
  %.346 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %.348 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %.350 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  %.352 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %.354 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  ret void

B194:                                             ; preds = %B118.endif
  %.358 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %y, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %y, align 8
  %.360 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %x, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %x, align 8
  %.362 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  %.364 = load { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] } zeroinitializer, ptr %a, align 8
  %.366 = load i64, ptr %"$phi120.1", align 8
  store i64 0, ptr %"$phi120.1", align 8
  %.368 = load { ptr, i64, i64, ptr }, ptr %"$phi118.0", align 8
  store { ptr, i64, i64, ptr } zeroinitializer, ptr %"$phi118.0", align 8
  %.370 = load i1, ptr %"$118for_iter.3", align 1
  store i1 false, ptr %"$118for_iter.3", align 1
  ret void

B66.if:                                           ; preds = %B66
  ret void

B66.endif:                                        ; preds = %B66
  br i1 %.120, label %B66.endif.if, label %B66.endif.else

B66.endif.if:                                     ; preds = %B66.endif
  %.125 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 3
  %.126 = load ptr, ptr %.125, align 8
  store i64 0, ptr %.126, align 8
  br label %B66.endif.endif

B66.endif.else:                                   ; preds = %B66.endif
  %.129 = srem i64 %.117, %.103
  %.130 = sub i64 0, %.129
  %.131 = select i1 %.118, i64 %.129, i64 %.130
  %.132 = icmp sgt i64 %.131, 0
  %.133 = sdiv i64 %.117, %.103
  %.134 = select i1 %.132, i64 1, i64 0
  %.135 = add i64 %.133, %.134
  %.136 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.95, i32 0, i32 3
  %.137 = load ptr, ptr %.136, align 8
  store i64 %.135, ptr %.137, align 8
  br label %B66.endif.endif

B66.endif.endif:                                  ; preds = %B66.endif.else, %B66.endif.if
  %.140 = load { ptr, i64, i64, ptr }, ptr %.95, align 8
  %.142 = load { ptr, i64, i64, ptr }, ptr %"$phi118.0", align 8
  store { ptr, i64, i64, ptr } %.140, ptr %"$phi118.0", align 8
  br label %B118

B118.if:                                          ; preds = %B118
  %.160 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.149, i32 0, i32 0
  %.161 = load ptr, ptr %.160, align 8
  %.162 = load i64, ptr %.161, align 8
  %.163 = getelementptr inbounds { i64, i1 }, ptr %.146, i32 0, i32 0
  store i64 %.162, ptr %.163, align 8
  %.165 = sub nsw i64 %.155, 1
  store i64 %.165, ptr %.154, align 8
  %.167 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.149, i32 0, i32 2
  %.168 = load i64, ptr %.167, align 8
  %.169 = add i64 %.162, %.168
  %.170 = getelementptr inbounds { ptr, i64, i64, ptr }, ptr %.149, i32 0, i32 0
  %.171 = load ptr, ptr %.170, align 8
  store i64 %.169, ptr %.171, align 8
  br label %B118.endif

B118.endif:                                       ; preds = %B118.if, %B118
  %.174 = load { i64, i1 }, ptr %.146, align 8
  store { i64, i1 } zeroinitializer, ptr %.175, align 8
  store { i64, i1 } %.174, ptr %.175, align 8
  %.179 = getelementptr inbounds { i64, i1 }, ptr %.175, i32 0, i32 0
  %.180 = load i64, ptr %.179, align 8
  store { i64, i1 } zeroinitializer, ptr %.181, align 8
  store { i64, i1 } %.174, ptr %.181, align 8
  %.185 = getelementptr inbounds { i64, i1 }, ptr %.181, i32 0, i32 1
  %.186 = load i1, ptr %.185, align 1
  %.188 = load i1, ptr %"$118for_iter.3", align 1
  store i1 %.186, ptr %"$118for_iter.3", align 1
  %.191 = load i64, ptr %"$phi120.1", align 8
  store i64 %.180, ptr %"$phi120.1", align 8
  %.193 = load i1, ptr %"$118for_iter.3", align 1
  br i1 %.193, label %B120, label %B194
}

define ptx_kernel void @_ZN8__main__4adj4B2v4B92cw51cXTLSUwv1sDUaKthqaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr %a.0, ptr %a.1, i64 %a.2, i64 %a.3, ptr %a.4, i64 %a.5.0, i64 %a.6.0, ptr %out.0, ptr %out.1, i64 %out.2, i64 %out.3, ptr %out.4, i64 %out.5.0, i64 %out.6.0) {
entry:
  %inserted.meminfo = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %a.0, 0
  %inserted.parent = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo, ptr %a.1, 1
  %inserted.nitems = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent, i64 %a.2, 2
  %inserted.itemsize = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems, i64 %a.3, 3
  %inserted.data = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize, ptr %a.4, 4
  %.17 = insertvalue [1 x i64] undef, i64 %a.5.0, 0
  %inserted.shape = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data, [1 x i64] %.17, 5
  %.18 = insertvalue [1 x i64] undef, i64 %a.6.0, 0
  %inserted.strides = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape, [1 x i64] %.18, 6
  %inserted.meminfo.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } undef, ptr %out.0, 0
  %inserted.parent.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.meminfo.1, ptr %out.1, 1
  %inserted.nitems.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.parent.1, i64 %out.2, 2
  %inserted.itemsize.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.nitems.1, i64 %out.3, 3
  %inserted.data.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.itemsize.1, ptr %out.4, 4
  %.19 = insertvalue [1 x i64] undef, i64 %out.5.0, 0
  %inserted.shape.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.data.1, [1 x i64] %.19, 5
  %.20 = insertvalue [1 x i64] undef, i64 %out.6.0, 0
  %inserted.strides.1 = insertvalue { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.shape.1, [1 x i64] %.20, 6
  %a = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %a, align 8
  %out = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %i = alloca i64, align 8
  store i64 0, ptr %i, align 8
  %.38 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.38, align 8
  %"$64pred" = alloca i1, align 1
  store i1 false, ptr %"$64pred", align 1
  %.56 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.56, align 8
  %.89 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.89, align 8
  %.123 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.123, align 8
  %.157 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.157, align 8
  %.191 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.191, align 8
  br label %B0

B0:                                               ; preds = %entry
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %inserted.strides.1, ptr %out, align 8
  %.25 = trunc i64 1 to i32
  %.26 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %.27 = sext i32 %.26 to i64
  %.28 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %.29 = sext i32 %.28 to i64
  %.30 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %.31 = sext i32 %.30 to i64
  %.32 = mul i64 %.29, %.31
  %.33 = add i64 %.32, %.27
  %.35 = load i64, ptr %i, align 8
  store i64 %.33, ptr %i, align 8
  %.37 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.38, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.37, ptr %.38, align 8
  %.42 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.38, i32 0, i32 2
  %.43 = load i64, ptr %.42, align 8
  %.44 = load i64, ptr %i, align 8
  %.45 = icmp slt i64 %.44, %.43
  %.47 = load i1, ptr %"$64pred", align 1
  store i1 %.45, ptr %"$64pred", align 1
  %.49 = load i1, ptr %"$64pred", align 1
  br i1 %.49, label %B66, label %B188

B66:                                              ; preds = %B0
  %.51 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  %.53 = load i64, ptr %i, align 8
  %.54 = mul nsw i64 4, %.53
  %.55 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.56, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.55, ptr %.56, align 8
  %.60 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.56, i32 0, i32 5
  %.61 = getelementptr inbounds [1 x i64], ptr %.60, i32 0, i32 0
  %.62 = load i64, ptr %.61, align 8, !range !1
  %.63 = insertvalue [1 x i64] undef, i64 %.62, 0
  %.64 = extractvalue [1 x i64] %.63, 0
  %.65 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.56, i32 0, i32 6
  %.66 = load [1 x i64], ptr %.65, align 8
  %.67 = extractvalue [1 x i64] %.66, 0
  %.68 = icmp slt i64 %.54, 0
  %.69 = add i64 %.54, %.64
  %.70 = select i1 %.68, i64 %.69, i64 %.54
  %.71 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.56, i32 0, i32 5
  %.72 = getelementptr inbounds [1 x i64], ptr %.71, i32 0, i32 0
  %.73 = load i64, ptr %.72, align 8, !range !1
  %.74 = insertvalue [1 x i64] undef, i64 %.73, 0
  %.75 = extractvalue [1 x i64] %.74, 0
  %.76 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.56, i32 0, i32 6
  %.77 = load [1 x i64], ptr %.76, align 8
  %.78 = extractvalue [1 x i64] %.77, 0
  %.79 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.56, i32 0, i32 4
  %.80 = load ptr, ptr %.79, align 8
  %.81 = mul i64 %.70, 1
  %.82 = add i64 0, %.81
  %.83 = getelementptr float, ptr %.80, i64 %.82
  %.84 = load float, ptr %.83, align 4
  %.85 = load i64, ptr %i, align 8
  %.86 = mul nsw i64 4, %.85
  %.87 = add nsw i64 %.86, 1
  %.88 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.89, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.88, ptr %.89, align 8
  %.93 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.89, i32 0, i32 5
  %.94 = getelementptr inbounds [1 x i64], ptr %.93, i32 0, i32 0
  %.95 = load i64, ptr %.94, align 8, !range !1
  %.96 = insertvalue [1 x i64] undef, i64 %.95, 0
  %.97 = extractvalue [1 x i64] %.96, 0
  %.98 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.89, i32 0, i32 6
  %.99 = load [1 x i64], ptr %.98, align 8
  %.100 = extractvalue [1 x i64] %.99, 0
  %.101 = icmp slt i64 %.87, 0
  %.102 = add i64 %.87, %.97
  %.103 = select i1 %.101, i64 %.102, i64 %.87
  %.104 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.89, i32 0, i32 5
  %.105 = getelementptr inbounds [1 x i64], ptr %.104, i32 0, i32 0
  %.106 = load i64, ptr %.105, align 8, !range !1
  %.107 = insertvalue [1 x i64] undef, i64 %.106, 0
  %.108 = extractvalue [1 x i64] %.107, 0
  %.109 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.89, i32 0, i32 6
  %.110 = load [1 x i64], ptr %.109, align 8
  %.111 = extractvalue [1 x i64] %.110, 0
  %.112 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.89, i32 0, i32 4
  %.113 = load ptr, ptr %.112, align 8
  %.114 = mul i64 %.103, 1
  %.115 = add i64 0, %.114
  %.116 = getelementptr float, ptr %.113, i64 %.115
  %.117 = load float, ptr %.116, align 4
  %.118 = fadd float %.84, %.117
  %.119 = load i64, ptr %i, align 8
  %.120 = mul nsw i64 4, %.119
  %.121 = add nsw i64 %.120, 2
  %.122 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.123, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.122, ptr %.123, align 8
  %.127 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.123, i32 0, i32 5
  %.128 = getelementptr inbounds [1 x i64], ptr %.127, i32 0, i32 0
  %.129 = load i64, ptr %.128, align 8, !range !1
  %.130 = insertvalue [1 x i64] undef, i64 %.129, 0
  %.131 = extractvalue [1 x i64] %.130, 0
  %.132 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.123, i32 0, i32 6
  %.133 = load [1 x i64], ptr %.132, align 8
  %.134 = extractvalue [1 x i64] %.133, 0
  %.135 = icmp slt i64 %.121, 0
  %.136 = add i64 %.121, %.131
  %.137 = select i1 %.135, i64 %.136, i64 %.121
  %.138 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.123, i32 0, i32 5
  %.139 = getelementptr inbounds [1 x i64], ptr %.138, i32 0, i32 0
  %.140 = load i64, ptr %.139, align 8, !range !1
  %.141 = insertvalue [1 x i64] undef, i64 %.140, 0
  %.142 = extractvalue [1 x i64] %.141, 0
  %.143 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.123, i32 0, i32 6
  %.144 = load [1 x i64], ptr %.143, align 8
  %.145 = extractvalue [1 x i64] %.144, 0
  %.146 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.123, i32 0, i32 4
  %.147 = load ptr, ptr %.146, align 8
  %.148 = mul i64 %.137, 1
  %.149 = add i64 0, %.148
  %.150 = getelementptr float, ptr %.147, i64 %.149
  %.151 = load float, ptr %.150, align 4
  %.152 = fadd float %.118, %.151
  %.153 = load i64, ptr %i, align 8
  %.154 = mul nsw i64 4, %.153
  %.155 = add nsw i64 %.154, 3
  %.156 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.157, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.156, ptr %.157, align 8
  %.161 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.157, i32 0, i32 5
  %.162 = getelementptr inbounds [1 x i64], ptr %.161, i32 0, i32 0
  %.163 = load i64, ptr %.162, align 8, !range !1
  %.164 = insertvalue [1 x i64] undef, i64 %.163, 0
  %.165 = extractvalue [1 x i64] %.164, 0
  %.166 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.157, i32 0, i32 6
  %.167 = load [1 x i64], ptr %.166, align 8
  %.168 = extractvalue [1 x i64] %.167, 0
  %.169 = icmp slt i64 %.155, 0
  %.170 = add i64 %.155, %.165
  %.171 = select i1 %.169, i64 %.170, i64 %.155
  %.172 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.157, i32 0, i32 5
  %.173 = getelementptr inbounds [1 x i64], ptr %.172, i32 0, i32 0
  %.174 = load i64, ptr %.173, align 8, !range !1
  %.175 = insertvalue [1 x i64] undef, i64 %.174, 0
  %.176 = extractvalue [1 x i64] %.175, 0
  %.177 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.157, i32 0, i32 6
  %.178 = load [1 x i64], ptr %.177, align 8
  %.179 = extractvalue [1 x i64] %.178, 0
  %.180 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.157, i32 0, i32 4
  %.181 = load ptr, ptr %.180, align 8
  %.182 = mul i64 %.171, 1
  %.183 = add i64 0, %.182
  %.184 = getelementptr float, ptr %.181, i64 %.183
  %.185 = load float, ptr %.184, align 4
  %.186 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %a, align 8
  %.188 = fadd float %.152, %.185
  %.189 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  %.190 = load i64, ptr %i, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %.191, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } %.189, ptr %.191, align 8
  %.195 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.191, i32 0, i32 5
  %.196 = getelementptr inbounds [1 x i64], ptr %.195, i32 0, i32 0
  %.197 = load i64, ptr %.196, align 8, !range !1
  %.198 = insertvalue [1 x i64] undef, i64 %.197, 0
  %.199 = extractvalue [1 x i64] %.198, 0
  %.200 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.191, i32 0, i32 6
  %.201 = load [1 x i64], ptr %.200, align 8
  %.202 = extractvalue [1 x i64] %.201, 0
  %.203 = icmp slt i64 %.190, 0
  %.204 = add i64 %.190, %.199
  %.205 = select i1 %.203, i64 %.204, i64 %.190
  %.206 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.191, i32 0, i32 5
  %.207 = getelementptr inbounds [1 x i64], ptr %.206, i32 0, i32 0
  %.208 = load i64, ptr %.207, align 8, !range !1
  %.209 = insertvalue [1 x i64] undef, i64 %.208, 0
  %.210 = extractvalue [1 x i64] %.209, 0
  %.211 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.191, i32 0, i32 6
  %.212 = load [1 x i64], ptr %.211, align 8
  %.213 = extractvalue [1 x i64] %.212, 0
  %.214 = getelementptr inbounds { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %.191, i32 0, i32 4
  %.215 = load ptr, ptr %.214, align 8
  %.216 = mul i64 %.205, 1
  %.217 = add i64 0, %.216
  %.218 = getelementptr float, ptr %.215, i64 %.217
  store float %.188, ptr %.218, align 4
  %.220 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %.222 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  ret void

B188:                                             ; preds = %B0
  %.226 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %out, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %out, align 8
  %.228 = load i64, ptr %i, align 8
  store i64 0, ptr %i, align 8
  %.230 = load { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, ptr %a, align 8
  store { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] } zeroinitializer, ptr %a, align 8
  %.232 = load i1, ptr %"$64pred", align 1
  store i1 false, ptr %"$64pred", align 1
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!nvvmir.version = !{!0}
!nvvm.annotations = !{}

!0 = !{i32 2, i32 0, i32 3, i32 2}
!1 = !{i64 0, i64 9223372036854775807}
!2 = !{!"branch_weights", i32 1, i32 99}
