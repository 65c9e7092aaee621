; One kernel takes memory from the device's heap, and another may write to that.

target triple = "nvptx64-nvidia-cuda"

declare ptr @malloc(i64)

define ptx_kernel void @allocates(ptr %out, ptr %in, i64 %length) {
  %block = call ptr @malloc(i64 %length)
  store ptr %block, ptr %in
  ret void
}

define ptx_kernel void @fills(ptr %out, ptr %in, i64 %length) {
  %block = load ptr, ptr %in
  store i32 0, ptr %block
  ret void
}
