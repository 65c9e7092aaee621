; What is known of each pointer is an analysis remark. Without debug info it has no line.
;
; RUN: %opt -passes=ptx-load-opt -pass-remarks-analysis=ptx-load-opt -S %s -o %t.ll 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark:
; RUN: FileCheck %s --check-prefix=IR < %t.ll
; RUN: %llc < %t.ll | %expect no-nc
; RUN: %opt -passes='ptx-load-opt<assume-noalias;assume-align=16>' -pass-remarks-analysis=ptx-load-opt %s -o %t.bc 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ASSUMED
; RUN: %llc < %t.bc | %expect all-nc

; CHECK: remark: <unknown>:0:0: `in` is read{{$}}
; CHECK: remark: <unknown>:0:0: `out` is written
; CHECK: remark: <unknown>:0:0: inferred `readonly` for `in` (source: proof)
; ASSUMED: inferred `noalias` for `in` (source: the user's assertion)
; ASSUMED: inferred `align 16` for `in` (source: the user's assertion)

target triple = "nvptx64-nvidia-cuda"

; IR: @copy(ptr readonly %in, ptr %out)
define ptx_kernel void @copy(ptr %in, ptr %out) {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}
