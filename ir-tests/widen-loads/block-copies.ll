; A copy of run-time length moves vectors. A volatile one does not, nor one under `guards=never`, and a
; second run finds nothing more to do.
;
; RUN: %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -S %s -o %t.ll 2>&1 | FileCheck %s
; RUN: %llc < %t.ll | %expect plain=some-vector plain=keeps-scalar volatile=no-vector
; RUN: %opt -passes='ptx-load-opt<guards=never>' -S %s | %llc | %expect plain=no-vector
; RUN: %opt -passes=ptx-load-opt -S %t.ll | grep -c 'call void @llvm.memcpy' | grep -x 3

; CHECK: widened the copy or fill of `out` to 128 bits (source: run-time guard); the guard tests: it is long enough

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @plain(ptr %out, ptr %in, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 %n, i1 false)
  ret void
}

define ptx_kernel void @volatile(ptr %out, ptr %in, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 %n, i1 true)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
