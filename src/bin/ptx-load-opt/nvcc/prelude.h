// What CUDA source may rely on under nvcc, and clang lacks. It follows clang's own CUDA headers.
#pragma clang system_header

// Thrust and CUB put this list into the names of kernels, so every pass must see the same one.
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __PTX_LOAD_OPT_ARCH_LIST

// clang would only warn that it ignores these, and build another program.
#undef __managed__
#define __managed__ _Pragma("GCC error \"clang does not support __managed__ variables\"")
#if !__has_attribute(maxnreg)
#undef __maxnreg__
#define __maxnreg__(...) _Pragma("GCC error \"clang does not support __maxnreg__\"")
#endif
#if !__has_attribute(cluster_dims)
#undef __cluster_dims__
#define __cluster_dims__(...) _Pragma("GCC error \"clang does not support __cluster_dims__\"")
#endif
#if !__has_attribute(block_size)
#undef __block_size__
#define __block_size__(...) _Pragma("GCC error \"clang does not support __block_size__\"")
#endif
#if !__has_attribute(grid_constant)
#undef __grid_constant__
#define __grid_constant__ _Pragma("GCC error \"clang does not support __grid_constant__\"")
#endif

// nvcc includes these in every file.
#include <math.h>
#include <time.h>

// clang has min and max for the device only.
#define __HOST_EXTREMES(PREFIX, RESULT, A, B)                                                      \
  static inline RESULT PREFIX##min(A __a, B __b) { return (RESULT)__b < (RESULT)__a ? __b : __a; } \
  static inline RESULT PREFIX##max(A __a, B __b) { return (RESULT)__a < (RESULT)__b ? __b : __a; }
#define __HOST_INTEGERS(TYPE)                                                                      \
  __HOST_EXTREMES(, TYPE, TYPE, TYPE)                                                              \
  __HOST_EXTREMES(, unsigned TYPE, unsigned TYPE, unsigned TYPE)                                   \
  __HOST_EXTREMES(, unsigned TYPE, TYPE, unsigned TYPE)                                            \
  __HOST_EXTREMES(, unsigned TYPE, unsigned TYPE, TYPE)
#define __HOST_REALS(RESULT, A, B)                                                                 \
  static inline RESULT min(A __a, B __b) { return __builtin_fmin(__a, __b); }                      \
  static inline RESULT max(A __a, B __b) { return __builtin_fmax(__a, __b); }
__HOST_INTEGERS(int)
__HOST_INTEGERS(long)
__HOST_INTEGERS(long long)
__HOST_EXTREMES(u, unsigned, unsigned, unsigned)
__HOST_EXTREMES(ll, long long, long long, long long)
__HOST_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
__HOST_REALS(float, float, float)
__HOST_REALS(double, double, double)
__HOST_REALS(double, float, double)
__HOST_REALS(double, double, float)
#undef __HOST_REALS
#undef __HOST_INTEGERS
#undef __HOST_EXTREMES

// clang leaves out the toolkit's loads and stores with cache operators, and has only some of its
// own. These are templates, so that clang's win where they exist.
#if __cplusplus >= 201103L
#undef __SM_32_INTRINSICS_HPP__ // clang defines it to keep the header out.
namespace __toolkit {
#include <sm_32_intrinsics.hpp>
template <class __T> struct __same {
  using __type = __T;
};
} // namespace __toolkit
#define __LOAD(NAME)                                                                               \
  template <class __T> __device__ auto NAME(const __T *__p)->decltype(__toolkit::NAME(__p)) {      \
    return __toolkit::NAME(__p);                                                                   \
  }
#define __STORE(NAME)                                                                              \
  template <class __T>                                                                             \
  __device__ auto NAME(__T *__p, typename __toolkit::__same<__T>::__type __value)                  \
      ->decltype(__toolkit::NAME(__p, __value)) {                                                  \
    __toolkit::NAME(__p, __value);                                                                 \
  }
__LOAD(__ldca) __LOAD(__ldcg) __LOAD(__ldcs) __LOAD(__ldcv) __LOAD(__ldlu)
__STORE(__stcg) __STORE(__stcs) __STORE(__stwb) __STORE(__stwt)
#undef __STORE
#undef __LOAD
#endif
