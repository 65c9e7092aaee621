; Julia and Numba put no `contract` flag on their arithmetic, and then tell llc to fuse all that it can.
;
; DEFINE: %{flag} = -fp-contract=fast
; DEFINE: %{same} = %llc %{flag} %s -o %t.stock.ptx && %llc %{flag} %t.ll -o %t.ptx && %same_bits %t.stock.ptx %t.ptx
; RUN: %opt -passes=ptx-load-opt -S %s -o %t.ll
; RUN: %{same}
; RUN: %if nvdisasm %{ %sass %t.ptx | FileCheck %s --implicit-check-not=FFMA %}
; REDEFINE: %{flag} = -nvptx-fma-level=1
; RUN: %{same}
; RUN: %if nvdisasm %{ %sass %t.ptx | FileCheck %s --implicit-check-not=FFMA %}

; CHECK: FMUL

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @recurrence(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %length) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %t to i64
  %n = sext i32 %length to i64
  %start = mul nsw i64 %i, %n
  %row = getelementptr inbounds float, ptr addrspace(1) %in, i64 %start
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi float [ 1.0, %entry ], [ %product, %loop ]
  %from = getelementptr inbounds float, ptr addrspace(1) %row, i64 %j
  %v = load float, ptr addrspace(1) %from, align 4
  %sum = fadd float %carried, %v
  %product = fmul float %sum, %v
  %next = add nsw i64 %j, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %result = phi float [ 1.0, %entry ], [ %product, %loop ]
  %to = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %result, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
