// A remark on code from a header is at the call in the user's own file, and so are the lines that it names.
//
// RUN: split-file --leading-lines %s %t && cd %t/src
// RUN: %clang -x cuda --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx78 -nocudainc -nocudalib -O3 -S -o /dev/null \
// RUN:   -fno-discard-value-names -fpass-plugin=%plugin -Rpass-missed=ptx-load-opt -I../library main.cu 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='library.h:' --implicit-check-not=remark:

//--- library/library.h
__attribute__((device)) inline float get(const float *from, int i) { return from[i] + from[3 * i]; }
__attribute__((device)) inline void put(float *to, int i, float value) { to[i] = value; }

//--- src/kernels.h
#include <library.h>
__attribute__((global)) void in_own_header(float *out, const float *in) {
  // CHECK: kernels.h:[[@LINE+1]]:{{.*}} remark: load of `in` {{.*}} `out` at line [[@LINE+2]]
  float value = get(in, __nvvm_read_ptx_sreg_tid_x());
  put(out, __nvvm_read_ptx_sreg_tid_x(), value);
}

//--- src/main.cu
#include "kernels.h"
__attribute__((global)) void in_main_file(float *out, const float *in) {
  // CHECK: main.cu:[[@LINE+1]]:{{.*}} remark: load of `in` {{.*}} `out` at line [[@LINE+2]]
  float value = get(in, __nvvm_read_ptx_sreg_tid_x());
  put(out, __nvvm_read_ptx_sreg_tid_x(), value);
}
