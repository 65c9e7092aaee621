// As much of the CUDA runtime and the C library as the tests call.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define NOINLINE __attribute__((noinline))
#define KERNEL(name) extern "C" __global__ void name(float *, float *) {}
#define LAUNCH(name, ...) name<<<1, 1>>>(__VA_ARGS__)

typedef __SIZE_TYPE__ size_t;
typedef __UINTPTR_TYPE__ uintptr_t;
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1) : x(x), y(1), z(1) {}
};

extern "C" {
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
int cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
int cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t, void *);
int cudaLaunchKernelExC(const void *, const void *, void **);
int cudaGraphAddKernelNode(void *, void *, void *, size_t, const void *);
int cudaGraphExecKernelNodeSetParams(void *, void *, const void *);
int cudaFuncSetCacheConfig(const void *, int);
int cudaMalloc(void *, size_t);
int cudaMallocManaged(void *, size_t, unsigned = 1);
int cudaMallocAsync(void *, size_t, void *);
int cudaMallocPitch(void *, size_t *, size_t, size_t);
int cudaMallocHost(void *, size_t);
int cudaFree(void *);
int cudaMemcpy(void *, const void *, size_t, int = 4);
int cudaMemcpyAsync(void *, const void *, size_t, int = 4, void * = 0);
int cudaMemcpyToSymbol(const void *, const void *, size_t, size_t = 0, int = 1);
int cudaMemcpyFromSymbol(void *, const void *, size_t, size_t = 0, int = 2);
int cudaMemset(void *, int, size_t);
int cudaGetSymbolAddress(void *, const void *);
int cudaStreamCreate(void *);
void *malloc(size_t);
void *calloc(size_t, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
int printf(const char *, ...);
int sscanf(const char *, const char *, ...);
size_t fread(void *, size_t, size_t, void *);
char *strcpy(char *, const char *);
[[noreturn]] void exit(int);
int pthread_create(void *, void *, void *(*)(void *), void *);
int _setjmp(void *);

// Code that the analysis cannot see.
int input();
float *foreign();
void unseen(const void *);
}

static inline float *fresh() {
  float *p;
  if (cudaMalloc(&p, 4096))
    exit(1);
  return p;
}

template <class T> void swap(T &a, T &b) {
  T old = a;
  a = b;
  b = old;
}

#ifdef __CUDA_ARCH__
static inline __device__ unsigned thread() { return __nvvm_read_ptx_sreg_tid_x(); }
#else
__device__ unsigned thread();
#endif
