; Kernels that are harder to run again. Each has the parameters that app.c passes.

target triple = "nvptx64-nvidia-cuda"

@bias = addrspace(4) externally_initialized global i32 0
@calls = addrspace(1) externally_initialized global i32 0

declare i32 @vprintf(ptr, ptr)
declare void @elsewhere(ptr)
declare i32 @cudaLaunchDeviceV2(ptr, ptr)
declare void @llvm.nvvm.sust.b.1d.i32.trap(i64, i32, i32)

define ptx_kernel void @variables(ptr %out, ptr %in, i64 %length) {
  %x = load i32, ptr addrspace(4) @bias
  store i32 %x, ptr %out
  %old = atomicrmw add ptr addrspace(1) @calls, i32 1 monotonic
  ret void
}

define ptx_kernel void @prints(ptr %out, ptr %in, i64 %length) {
  %count = call i32 @vprintf(ptr %in, ptr null)
  ret void
}

define ptx_kernel void @calls_out(ptr %out, ptr %in, i64 %length) {
  call void @elsewhere(ptr %out)
  ret void
}

define ptx_kernel void @spawns(ptr %out, ptr %in, i64 %length) {
  %status = call i32 @cudaLaunchDeviceV2(ptr %in, ptr null)
  ret void
}

define ptx_kernel void @dispatches(ptr %out, ptr %in, i64 %length) {
  %function = load ptr, ptr %in
  call void %function(ptr %out)
  ret void
}

define ptx_kernel void @paints(ptr %out, ptr %in, i64 %surface) {
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %surface, i32 0, i32 0)
  ret void
}

define ptx_kernel void @chases(ptr %out, ptr %in, i64 %length) {
  %target = load ptr, ptr %in
  store i32 0, ptr %target
  ret void
}
