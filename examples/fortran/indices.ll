
; CUDA Fortran's threadIdx%x, blockIdx%x and blockDim%x. The first two count from 1.
define internal i32 @threadidx() {
  %from_zero = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from_one = add nuw nsw i32 %from_zero, 1
  ret i32 %from_one
}

define internal i32 @blockidx() {
  %from_zero = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %from_one = add nuw nsw i32 %from_zero, 1
  ret i32 %from_one
}

define internal i32 @blockdim() {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %size
}
