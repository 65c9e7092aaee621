// ptxas fuses products and sums that lack `.rn`, as in cuda_fp16.h and libdevice, across the iterations
// that it unrolls. Without ptxas such a kernel is left alone, unless its loop is marked to stay rolled.
// With ptxas it is seen to stay rolled. Each copy rounds in every iteration, as stock does.
//
// REQUIRES: nvdisasm
// RUN: %cuda -O3 -S %s -fpass-plugin=%plugin -o %t.ptx
// RUN: %expect half_ema=no-vector exp_free=no-vector log_free=no-vector \
// RUN:   half_rolled=some-vector exp_rolled=some-vector log_rolled=some-vector < %t.ptx
// RUN: %sass %t.ptx -e half_rolled,log_rolled | FileCheck %s --implicit-check-not='{{FFMA|HFMA2}}'
//
// expf ends in a product, which stays one.
// RUN: %sass %t.ptx -e exp_rolled > %t.sass
// RUN: grep -c MUFU.EX2 %t.sass > %t.calls && grep -c FMUL %t.sass | diff %t.calls -
//
// RUN: env PTX_LOAD_OPT=%ask %cuda -O3 -S %s -DONLY_FREE -fpass-plugin=%plugin -o %t.ptx
// RUN: %expect half_ema=some-vector exp_free=some-vector log_free=some-vector < %t.ptx
// RUN: %sass %t.ptx -e half_ema | FileCheck %s --implicit-check-not=HFMA2

// CHECK: HMUL2

#include <cuda_fp16.h>

#define RECURRENCE(name, Number, pragma, next)                                                                        \
  extern "C" __global__ void name(Number *o, const Number *a, Number d, int n) {                                      \
    int t = blockIdx.x * blockDim.x + threadIdx.x;                                                                    \
    Number s = o[t];                                                                                                  \
    pragma for (int j = 0; j < n; j++) s = next;                                                                      \
    o[t] = s;                                                                                                         \
  }

RECURRENCE(half_ema, __half, , (s + a[t * n + j]) * d)
RECURRENCE(exp_free, float, , expf(-a[t * n + j] - s))
RECURRENCE(log_free, float, , __logf(a[t * n + j] + s + 1.f))

#ifndef ONLY_FREE
RECURRENCE(half_rolled, __half, _Pragma("unroll 1"), (s + a[t * n + j]) * d)
RECURRENCE(exp_rolled, float, _Pragma("unroll 1"), expf(-a[t * n + j] - s))
RECURRENCE(log_rolled, float, _Pragma("unroll 1"), __logf(a[t * n + j] + s + 1.f))
#endif
