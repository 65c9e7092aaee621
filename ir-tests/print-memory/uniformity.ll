; The printer says whether the lanes of a warp stay together in each loop.
;
; REQUIRES: llvm-ge-17
; RUN: %opt -passes='print<ptx-memory>' -disable-output %s 2>&1 | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: kernel by_argument:
; CHECK: loop 0: all lanes take the same branches
define ptx_kernel void @by_argument(ptr %lengths, i32 %n) {
entry:
  %end = call i32 @llvm.smin.i32(i32 %n, i32 64)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: function by_caller:
; CHECK: loop 0: lanes may diverge
define void @by_caller(ptr %lengths, i32 %n) {
entry:
  %end = call i32 @llvm.smin.i32(i32 %n, i32 64)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel row_of_block:
; CHECK: loop 0: all lanes take the same branches
define ptx_kernel void @row_of_block(ptr %lengths, i32 %n) {
entry:
  %row = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %at = getelementptr i32, ptr %lengths, i32 %row
  %end = load i32, ptr %at
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel row_of_thread:
; CHECK: loop 0: lanes may diverge
define ptx_kernel void @row_of_thread(ptr %lengths, i32 %n) {
entry:
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %lengths, i32 %row
  %end = load i32, ptr %at
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel from_the_stack:
; CHECK: loop 0: lanes may diverge
define ptx_kernel void @from_the_stack(ptr %lengths, i32 %n) {
entry:
  %own = alloca i32
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  store i32 %lane, ptr %own
  %end = load i32, ptr %own
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
