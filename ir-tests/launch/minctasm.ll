; ptxas ignores `minnctapersm` until the block is bounded too. Eight blocks of 1,024 threads cannot be
; resident, so such a kernel gets a bound on its registers instead.
;
; RUN: %opt -passes=ptx-load-opt -S %s | %llc -o %t.ptx
; RUN: FileCheck %s --implicit-check-not=.maxn < %t.ptx
; RUN: %expect states_blocks=all-nc plain=all-nc < %t.ptx

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) global [32 x float] zeroinitializer
@result = addrspace(1) global [32 x float] zeroinitializer

; CHECK-LABEL: .entry states_blocks(
; CHECK: .maxnreg 64
define ptx_kernel void @states_blocks(i64 %i) {
  %from = getelementptr inbounds float, ptr addrspace(1) @table, i64 %i
  %v = load float, ptr addrspace(1) %from
  store float %v, ptr addrspace(1) @result
  ret void
}

; CHECK-LABEL: .entry plain(
; CHECK: .maxntid 1024
define ptx_kernel void @plain(i64 %i) {
  %from = getelementptr inbounds float, ptr addrspace(1) @table, i64 %i
  %v = load float, ptr addrspace(1) %from
  store float %v, ptr addrspace(1) @result
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @states_blocks, !"minctasm", i32 8}
