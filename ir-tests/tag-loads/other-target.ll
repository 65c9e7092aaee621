; A module for another target comes out as it went in, from every pass.
;
; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes=ptx-load-opt -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc < %t.ll | %expect all-nc
;
; DEFINE: %{all} = -passes=ptx-infer-args,ptx-tag-loads,ptx-widen-loads,ptx-guard,ptx-load-opt
; RUN: %stock_opt -mtriple=x86_64-unknown-linux-gnu -S %s -o %t.host.ll
; RUN: %opt -mtriple=x86_64-unknown-linux-gnu %{all} -S %s | diff %t.host.ll -
; RUN: %stock_opt -mtriple=nvptx-nvidia-cuda -S %s -o %t.32.ll
; RUN: %opt -mtriple=nvptx-nvidia-cuda %{all} -S %s | diff %t.32.ll -

; CHECK: !invariant.load
define void @kernel(ptr %in, ptr noalias %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
