; Accesses are traced to their arguments through GEPs and address-space casts.
;
; RUN: %opt -passes=ptx-infer-args -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load < %t.ll
; RUN: %llc < %t.ll | %expect reads=all-nc writes_back=no-nc may_overlap=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: @reads(ptr noalias readonly %in, ptr noalias %out, i64 %i)
define ptx_kernel void @reads(ptr %in, ptr noalias %out, i64 %i) {
  %row = getelementptr [4 x i32], ptr %in, i64 %i
  %global = addrspacecast ptr %row to ptr addrspace(1)
  %cell = getelementptr i32, ptr addrspace(1) %global, i64 1
  %v = load i32, ptr addrspace(1) %cell
  store i32 %v, ptr %out
  ret void
}

; CHECK: @writes_back(ptr noalias %in, ptr noalias %out, i64 %i)
define ptx_kernel void @writes_back(ptr %in, ptr noalias %out, i64 %i) {
  %row = getelementptr [4 x i32], ptr %in, i64 %i
  %global = addrspacecast ptr %row to ptr addrspace(1)
  %cell = getelementptr i32, ptr addrspace(1) %global, i64 1
  %v = load i32, ptr addrspace(1) %cell
  store i32 %v, ptr %out
  store i32 0, ptr addrspace(1) %cell
  ret void
}

; `noalias` is never assumed.
; CHECK: @may_overlap(ptr readonly %in, ptr %out, i64 %i)
define ptx_kernel void @may_overlap(ptr %in, ptr %out, i64 %i) {
  %row = getelementptr [4 x i32], ptr %in, i64 %i
  %global = addrspacecast ptr %row to ptr addrspace(1)
  %cell = getelementptr i32, ptr addrspace(1) %global, i64 1
  %v = load i32, ptr addrspace(1) %cell
  store i32 %v, ptr %out
  ret void
}
