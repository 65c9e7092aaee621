// The little of CUDA that the stage tests use, so that they need no toolkit.
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define KERNEL extern "C" __attribute__((global)) void
#define CALLEE extern "C" __device__ __attribute__((noinline))

#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define TID (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + THREAD)
#define GRID (__nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x())

typedef unsigned long size_t;
