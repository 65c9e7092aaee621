; MLIR's runtime for CUDA, in terms of the calls that the analysis of launch sites follows.
; Any function of it that is not here counts as unseen code.

target datalayout = "e-i64:64-i128:128-n8:16:32:64-S128"

define linkonce_odr ptr @mgpuMemAlloc(i64 %bytes, ptr %stream, i8 %is_managed) {
  %slot = alloca ptr
  call i32 @cudaMalloc(ptr %slot, i64 %bytes)
  %buffer = load ptr, ptr %slot
  ret ptr %buffer
}

define linkonce_odr void @mgpuMemFree(ptr %buffer, ptr %stream) {
  call i32 @cudaFree(ptr %buffer)
  ret void
}

define linkonce_odr void @mgpuMemcpy(ptr %to, ptr %from, i64 %bytes, ptr %stream) {
  call i32 @cudaMemcpyAsync(ptr %to, ptr %from, i64 %bytes, i32 4, ptr %stream)
  ret void
}

define linkonce_odr void @mgpuMemset32(ptr %to, i32 %value, i64 %count, ptr %stream) {
  %bytes = mul i64 %count, 4
  call i32 @cudaMemsetAsync(ptr %to, i32 %value, i64 %bytes, ptr %stream)
  ret void
}

define linkonce_odr void @mgpuMemset16(ptr %to, i16 %half, i64 %count, ptr %stream) {
  %value = zext i16 %half to i32
  %bytes = mul i64 %count, 2
  call i32 @cudaMemsetAsync(ptr %to, i32 %value, i64 %bytes, ptr %stream)
  ret void
}

define linkonce_odr ptr @mgpuStreamCreate() {
  %slot = alloca ptr
  call i32 @cudaStreamCreate(ptr %slot)
  %stream = load ptr, ptr %slot
  ret ptr %stream
}

define linkonce_odr ptr @mgpuEventCreate() {
  %slot = alloca ptr
  call i32 @cudaEventCreate(ptr %slot)
  %event = load ptr, ptr %slot
  ret ptr %event
}

define linkonce_odr void @mgpuEventRecord(ptr %event, ptr %stream) {
  call i32 @cudaEventRecord(ptr %event, ptr %stream)
  ret void
}

define linkonce_odr void @mgpuStreamWaitEvent(ptr %stream, ptr %event) {
  call i32 @cudaStreamWaitEvent(ptr %stream, ptr %event, i32 0)
  ret void
}

define linkonce_odr void @mgpuStreamSynchronize(ptr %stream) { ret void }
define linkonce_odr void @mgpuStreamDestroy(ptr %stream) { ret void }
define linkonce_odr void @mgpuEventSynchronize(ptr %event) { ret void }
define linkonce_odr void @mgpuEventDestroy(ptr %event) { ret void }

; What `<<<…>>>` does before it calls a stub.
define linkonce_odr void @ptx_load_opt_configure(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, ptr %stream) {
  %gx = trunc i64 %a to i32
  %gy = trunc i64 %b to i32
  %gz = trunc i64 %c to i32
  %bx = trunc i64 %d to i32
  %by = trunc i64 %e to i32
  %bz = trunc i64 %f to i32
  call i32 @__cudaPushCallConfiguration(i32 %gx, i32 %gy, i32 %gz, i32 %bx, i32 %by, i32 %bz, i64 0, ptr %stream)
  ret void
}

declare i32 @__cudaPushCallConfiguration(i32, i32, i32, i32, i32, i32, i64, ptr)
declare i32 @cudaEventCreate(ptr)
declare i32 @cudaEventRecord(ptr, ptr)
declare i32 @cudaFree(ptr)
declare i32 @cudaMalloc(ptr, i64)
declare i32 @cudaMemcpyAsync(ptr, ptr, i64, i32, ptr)
declare i32 @cudaMemsetAsync(ptr, i32, i64, ptr)
declare i32 @cudaStreamCreate(ptr)
declare i32 @cudaStreamWaitEvent(ptr, ptr, i32)
