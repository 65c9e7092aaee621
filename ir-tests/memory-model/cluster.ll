; Other blocks of a cluster can reach this block's shared memory. Synchronizing with them there may
; reveal their writes, or let them overwrite what was loaded.
;
; RUN: %opt -passes=ptx-load-opt -S %s | FileCheck %s --implicit-check-not=!invariant.load

target triple = "nvptx64-nvidia-cuda"

@slot = addrspace(1) global float 0.0
@flag = addrspace(3) global i32 undef
@result = addrspace(3) global float undef

define ptx_kernel void @acquires_in_cluster() {
  %seen = load atomic i32, ptr addrspace(3) @flag syncscope("cluster") acquire, align 4
  %v = load float, ptr addrspace(1) @slot
  store float %v, ptr addrspace(3) @result
  ret void
}

define ptx_kernel void @releases_in_cluster() {
  %v = load float, ptr addrspace(1) @slot
  store atomic i32 1, ptr addrspace(3) @flag syncscope("cluster") release, align 4
  store float %v, ptr addrspace(3) @result
  ret void
}

define ptx_kernel void @maps(i32 %block) {
  %v = load float, ptr addrspace(1) @slot
  %theirs = call ptr @llvm.nvvm.mapa(ptr addrspacecast (ptr addrspace(3) @flag to ptr), i32 %block)
  %shared = addrspacecast ptr %theirs to ptr addrspace(3)
  store atomic i32 1, ptr addrspace(3) %shared release, align 4
  store float %v, ptr addrspace(3) @result
  ret void
}

define ptx_kernel void @in_cluster_space(i32 %offset) {
  %theirs = getelementptr i8, ptr addrspace(7) addrspacecast (ptr addrspace(3) @flag to ptr addrspace(7)), i32 %offset
  %seen = load atomic i32, ptr addrspace(7) %theirs acquire, align 4
  %v = load float, ptr addrspace(1) @slot
  store float %v, ptr addrspace(3) @result
  ret void
}

; CHECK-LABEL: @in_block(
; CHECK: load float, {{.*}} !invariant.load
define ptx_kernel void @in_block() {
  %seen = load atomic i32, ptr addrspace(3) @flag syncscope("block") acquire, align 4
  %v = load float, ptr addrspace(1) @slot
  store atomic i32 1, ptr addrspace(3) @flag syncscope("block") release, align 4
  store float %v, ptr addrspace(3) @result
  ret void
}

declare ptr @llvm.nvvm.mapa(ptr, i32) speculatable nounwind willreturn memory(none)
