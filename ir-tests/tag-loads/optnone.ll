; An optnone kernel or callee is left as it is, whatever the options, beside a kernel that is changed.
;
; RUN: %opt -passes='ptx-load-opt<guards=always;assume-noalias;assume-align=16>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=invariant.load --implicit-check-not=define < %t.ll
; RUN: %llc < %t.ll | %expect ordinary=all-nc unoptimized=no-nc calls_unoptimized=no-nc

target triple = "nvptx64-nvidia-cuda"

; CHECK: define {{.*}} @ordinary(
; CHECK: !invariant.load
define ptx_kernel void @ordinary(ptr %in, ptr noalias %out) noinline {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK: define {{.*}} @unoptimized(ptr %in, ptr noalias %out)
; CHECK-NEXT: %v = load i32, ptr %in, align 4{{$}}
define ptx_kernel void @unoptimized(ptr %in, ptr noalias %out) noinline optnone {
  %v = load i32, ptr %in
  store i32 %v, ptr %out
  ret void
}

; CHECK: define {{.*}} @calls_unoptimized(
define ptx_kernel void @calls_unoptimized(ptr %in, ptr noalias %out) {
  %v = call i32 @get(ptr %in)
  store i32 %v, ptr %out
  ret void
}

; CHECK: define internal i32 @get(ptr %p)
; CHECK-NEXT: %v = load i32, ptr %p, align 4{{$}}
define internal i32 @get(ptr %p) noinline optnone {
  %v = load i32, ptr %p
  ret i32 %v
}
