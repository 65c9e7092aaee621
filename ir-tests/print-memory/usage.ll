; The printer says what each function does with each pointer, calls included, and changes nothing.
;
; RUN: %opt -passes='print<ptx-memory>' -S %s -o %t.ll 2>&1 | FileCheck %s --match-full-lines
; RUN: %stock_opt -S %s | diff %t.ll -
;
; What it calls invariant is what gets `.nc`.
; RUN: %opt -passes=ptx-load-opt %s | %llc | %expect distinct=all-nc may_overlap=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK:      function copy: sees the writes of its own thread
; CHECK-NEXT:   from: read
; CHECK-NEXT:   to: written
define internal void @copy(ptr %from, ptr %to) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

; CHECK-NEXT: kernel distinct: sees the writes of its own thread
; CHECK-NEXT:   in: read, invariant (proof)
; CHECK-NEXT:   out: written
define ptx_kernel void @distinct(ptr %in, ptr noalias %out) {
  call void @copy(ptr %in, ptr %out)
  ret void
}

; CHECK-NEXT: kernel may_overlap: sees the writes of its own thread
; CHECK-NEXT:   in: read
; CHECK-NEXT:   out: written
define ptx_kernel void @may_overlap(ptr %in, ptr %out) {
  call void @copy(ptr %in, ptr %out)
  ret void
}

; CHECK-NEXT: kernel others: sees the writes of its own thread
; CHECK-NEXT:   both: read and written
; CHECK-NEXT:   kept: unused, escapes
; CHECK-NEXT:   argument 2: unused
; CHECK-NEXT:   pair+8: read
define ptx_kernel void @others(ptr %both, ptr %kept, ptr %0, { ptr, ptr } %pair) {
  %member = extractvalue { ptr, ptr } %pair, 1
  call void @copy(ptr %member, ptr %both)
  call void @copy(ptr %both, ptr %both)
  store ptr %kept, ptr %both
  ret void
}
