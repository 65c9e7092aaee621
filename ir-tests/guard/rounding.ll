; A batch would put a product and the next iteration's sum in one block, where llc fuses them and
; rounds once. So the loop gets a fast copy only if the product may not be contracted.
;
; RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=. -S %s -o %t.ll 2> %t.remarks
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not='no fast copy' < %t.remarks
; RUN: %llc < %t.ll -o %t.ptx
; RUN: %expect strict=some-vector contracted=no-vector < %t.ptx
; RUN: not grep fma %t.ptx

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @strict(
; CHECK: {{^}}ptx.batch:
define ptx_kernel void @strict(ptr %out, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi float [ 1.0, %entry ], [ %product, %loop ]
  %from = getelementptr float, ptr %in, i64 %j
  %v = load float, ptr %from
  %sum = fadd contract float %carried, %v
  %product = fmul float %sum, %v
  %next = add nsw i64 %j, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %product, ptr %out
  ret void
}

; CHECK-LABEL: @contracted(
; CHECK-NOT: ptx.batch
; REMARK: no fast copy of this loop: it might change how a sum is rounded; write the fused operations with fma(), or use -ffp-contract=on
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
  br i1 %more, label %loop, label %done
done:
  store float %product, ptr %out
  ret void
}
