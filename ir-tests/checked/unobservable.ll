; Conditions whose breach the checker cannot see: it orders threads only by barriers, and follows
; neither poison through memory nor what a flag or a scope would let a later pass do.
; RUN: %opt -passes=ptx-load-opt -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; An atomic update may publish the store before it.
; CHECK-LABEL: @publishes_in_loop(
; CHECK-NOT: store <
define ptx_kernel void @publishes_in_loop(ptr noalias %in, ptr noalias %out, ptr noalias %count, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %in, i64 %i
  %to = getelementptr i32, ptr %out, i64 %i
  %x = load i32, ptr %from, align 4
  store i32 %x, ptr %to, align 4
  %unused = atomicrmw add ptr %count, i32 1 release, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A volatile store keeps its place among the loads.
; CHECK-LABEL: @signals_in_loop(
; CHECK-NOT: load <
define ptx_kernel void @signals_in_loop(ptr noalias %in, ptr noalias %progress, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %from, align 4
  store volatile i32 %x, ptr %progress, align 4
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Other threads write through `%out` too, so it is not `noalias`.
; CHECK-LABEL: @publishes_between_stores(ptr align 16 %out,
; CHECK-NOT: store <
define ptx_kernel void @publishes_between_stores(ptr align 16 %out, ptr noalias %count) {
  %second = getelementptr i32, ptr %out, i64 1
  store i32 1, ptr %out, align 16
  %unused = atomicrmw add ptr %count, i32 1 release, align 4
  store i32 2, ptr %second, align 4
  ret void
}

; CHECK-LABEL: @written_across_barrier(ptr %out)
define ptx_kernel void @written_across_barrier(ptr %out) {
  store i32 1, ptr %out, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; A scope speaks of one thread, and the barrier shows this one the stores of the others.
; CHECK-LABEL: @scope_across_barrier(
; CHECK-NOT: !invariant.load
define ptx_kernel void @scope_across_barrier(ptr %in, ptr %out) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr %in, align 4, !alias.scope !0
  store i32 %x, ptr %out, align 4, !noalias !0
  ret void
}

; A batch holds several iterations, each of which had a scope of its own. The guard computes the
; row's start before the loop is known to, so without its flag.
; CHECK-LABEL: @scope_in_each_iteration(
; CHECK-NOT: {{sdiv exact|!noalias}}
; CHECK: ptx.fast
; CHECK-NOT: {{sdiv exact|!noalias}}
; CHECK: {{^}}loop:
define ptx_kernel void @scope_in_each_iteration(ptr %in, ptr %out, i64 %n, i64 %bytes) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %start = sdiv exact i64 %bytes, 4
  %row = getelementptr i32, ptr %in, i64 %start
  %from = getelementptr i32, ptr %row, i64 %i
  %to = getelementptr [100 x i32], ptr %out, i64 %i
  %x = load i32, ptr %from, align 4, !alias.scope !0
  store i32 %x, ptr %to, align 4, !noalias !0
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Poison in one half of a word must not spoil the other.
; CHECK-LABEL: @packs_halves(
; CHECK-DAG: freeze i16 %a
; CHECK-DAG: freeze i16 %b
; CHECK: store i32
define ptx_kernel void @packs_halves(ptr align 4 %out, i16 %a, i16 %b) {
  %second = getelementptr i16, ptr %out, i64 1
  store i16 %a, ptr %out, align 4
  store i16 %b, ptr %second, align 2
  ret void
}

; CHECK-LABEL: @volatile_wholes(
; CHECK: call void @llvm.memcpy
; CHECK: load volatile [2 x i32]
define ptx_kernel void @volatile_wholes(ptr %in, ptr %out) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %in, i64 8, i1 true)
  %pair = load volatile [2 x i32], ptr %in, align 4
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
