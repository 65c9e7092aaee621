; A batch puts a product and the next iteration's sum in one block, where the back end would fuse
; them, whatever their flags. So the copy seals the product. If ptxas is free to unroll the original,
; only ptxas knows how stock rounds, and the kernel is left alone.
;
; RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=. -S %s -o %t.ll 2> %t.remarks
; RUN: FileCheck %s --implicit-check-not='left the function' < %t.remarks
; RUN: %llc -fp-contract=fast < %t.ll -o %t.ptx
; RUN: %expect strict=some-vector contracted=some-vector may_unroll=no-vector < %t.ptx
; RUN: not grep fma %t.ptx
; RUN: %if nvdisasm %{ %ptxas %t.ptx -o %t.cubin && %cuda_path/bin/cuobjdump -sass -fun strict,contracted %t.cubin > %t.sass %}
; RUN: %if nvdisasm %{ grep FMUL %t.sass && not grep FFMA %t.sass %}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @strict(ptr %out, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi float [ 1.0, %entry ], [ %product, %loop ]
  %from = getelementptr float, ptr %in, i64 %j
  %v = load float, ptr %from
  %sum = fadd float %carried, %v
  %product = fmul float %sum, %v
  %next = add nsw i64 %j, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  store float %product, ptr %out
  ret void
}

define ptx_kernel void @contracted(ptr %out, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi float [ 1.0, %entry ], [ %product, %loop ]
  %from = getelementptr float, ptr %in, i64 %j
  %v = load float, ptr %from
  %sum = fadd contract float %carried, %v
  %product = fmul contract float %sum, %v
  %next = add nsw i64 %j, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  store float %product, ptr %out
  ret void
}

; CHECK: left the function alone: how a sum is rounded depends on whether ptxas unrolls its loop{{$}}
define ptx_kernel void @may_unroll(ptr %out, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi float [ 1.0, %entry ], [ %product, %loop ]
  %from = getelementptr float, ptr %in, i64 %j
  %v = load float, ptr %from
  %sum = fadd float %carried, %v
  %product = fmul float %sum, %v
  %next = add nsw i64 %j, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %product, ptr %out
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
