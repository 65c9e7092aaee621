; Merging equal values turns the integer back into %data, which then no longer seems to escape, while the
; function's summary still has the store down as one through an unknown pointer.
; RUN: %checker %s

; launch: kernel=folded args=A
; launch: kernel=twin args=A
target triple = "nvptx64-nvidia-cuda"

; checker-expect: folded no-tag
define ptx_kernel void @folded(ptr %data) {
  %old = load float, ptr %data, align 4
  %new = fadd float %old, 1.0
  %bits = ptrtoint ptr %data to i64
  %again = inttoptr i64 %bits to ptr
  store float %new, ptr %again, align 4
  ret void
}

; checker-expect: twin tag
define ptx_kernel void @twin(ptr %data) {
  %old = load float, ptr %data, align 4
  store float %old, ptr addrspace(3) @copy, align 4
  ret void
}

@copy = addrspace(3) global float poison, align 4
