; Written in the shape of Triton's output, whose loads and stores are all inline assembly. There is nothing
; to gain, and the PTX must be what it was.
;
; RUN: %stock_opt %s -o %t.stock.bc
; RUN: %llc %t.stock.bc -o %t.stock.ptx
; RUN: %opt -passes=ptx-load-opt %s | %llc | diff %t.stock.ptx -
; RUN: %opt -passes='ptx-load-opt<guards=always>' %s -o %t.bc
; RUN: %llc %t.bc -o - | diff %t.stock.ptx -
; RUN: llvm-dis %t.bc -o - | FileCheck %s --implicit-check-not=noalias --implicit-check-not=ptx.fast
; RUN: %if cuda %{ %ptxas %t.stock.ptx -o %t.cubin %}
;
; The assembly writes through %out, although no store instruction does.
; CHECK-LABEL: define {{.*}} @add(
; CHECK-NOT: {{readonly|readnone}}{{[^,]*}} %out
; CHECK-COUNT-2: asm sideeffect "{{.*}}ld.global.v4.b32
; CHECK: asm sideeffect "{{.*}}st.global.v4.b32
; CHECK-LABEL: define {{.*}} @block_sum(
; CHECK-NOT: {{readonly|readnone}}{{[^,]*}} %out
; CHECK: asm sideeffect "{{.*}}atom.global

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@global_smem = external addrspace(3) global [0 x i8], align 16

define ptx_kernel void @add(ptr addrspace(1) %x, ptr addrspace(1) %y, ptr addrspace(1) %out, i32 %n) {
  %block = call i32 asm "mov.u32 $0, %ctaid.x;", "=r"()
  %start = shl i32 %block, 9
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %times4 = shl i32 %tid, 2
  %lane = and i32 %times4, 508
  %index = or disjoint i32 %start, %lane
  %mask = icmp slt i32 %index, %n
  %i = sext i32 %index to i64
  %x.addr = getelementptr i32, ptr addrspace(1) %x, i64 %i
  %a = call { i32, i32, i32, i32 } asm sideeffect "@$5 ld.global.v4.b32 { $0, $1, $2, $3 }, [ $4 + 0 ];", "=r,=r,=r,=r,l,b"(ptr addrspace(1) %x.addr, i1 %mask)
  %y.addr = getelementptr i32, ptr addrspace(1) %y, i64 %i
  %b = call { i32, i32, i32, i32 } asm sideeffect "@$5 ld.global.v4.b32 { $0, $1, $2, $3 }, [ $4 + 0 ];", "=r,=r,=r,=r,l,b"(ptr addrspace(1) %y.addr, i1 %mask)
  %a0 = extractvalue { i32, i32, i32, i32 } %a, 0
  %a1 = extractvalue { i32, i32, i32, i32 } %a, 1
  %a2 = extractvalue { i32, i32, i32, i32 } %a, 2
  %a3 = extractvalue { i32, i32, i32, i32 } %a, 3
  %b0 = extractvalue { i32, i32, i32, i32 } %b, 0
  %b1 = extractvalue { i32, i32, i32, i32 } %b, 1
  %b2 = extractvalue { i32, i32, i32, i32 } %b, 2
  %b3 = extractvalue { i32, i32, i32, i32 } %b, 3
  %s0 = add i32 %a0, %b0
  %s1 = add i32 %a1, %b1
  %s2 = add i32 %a2, %b2
  %s3 = add i32 %a3, %b3
  %out.addr = getelementptr i32, ptr addrspace(1) %out, i64 %i
  call void asm sideeffect "@$5 st.global.v4.b32 [ $4 + 0 ], { $0, $1, $2, $3 };", "r,r,r,r,l,b"(i32 %s0, i32 %s1, i32 %s2, i32 %s3, ptr addrspace(1) %out.addr, i1 %mask)
  ret void
}

define ptx_kernel void @block_sum(ptr addrspace(1) %x, ptr addrspace(1) %out, i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = add i32 %k, %tid
  %mask = icmp slt i32 %index, %n
  %i = sext i32 %index to i64
  %x.addr = getelementptr i32, ptr addrspace(1) %x, i64 %i
  %v = call i32 asm sideeffect "mov.u32 $0, 0x0;\0A\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %x.addr, i1 %mask)
  %more = add i32 %sum, %v
  %next = add i32 %k, 64
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %reduce
reduce:
  %mine = getelementptr i32, ptr addrspace(3) @global_smem, i32 %tid
  call void asm sideeffect "@$2 st.shared.b32 [ $0 + 0 ], $1;", "l,r,b"(ptr addrspace(3) %mine, i32 %more, i1 true)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %partner = xor i32 %tid, 32
  %theirs = getelementptr i32, ptr addrspace(3) @global_smem, i32 %partner
  %other = load i32, ptr addrspace(3) %theirs, align 4
  %pair = add i32 %more, %other
  %low = icmp ult i32 %tid, 32
  %old = call i32 asm sideeffect "mov.u32 $0, 0x0;\0A\09@$3 atom.global.gpu.acq_rel.add.u32 $0, [ $1 + 0 ], $2;", "=r,l,r,b"(ptr addrspace(1) %out, i32 %pair, i1 %low)
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
