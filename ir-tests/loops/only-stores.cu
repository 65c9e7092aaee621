// A batch that loads nothing is as deep as the words that it stores allow, and so does not spill.
//
// REQUIRES: cuda
// RUN: %unrolled_ir %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt %t.in.ll | llc -mcpu=sm_90 -mattr=+ptx78 -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas -v %t.ptx -o %t.cubin 2>&1 | FileCheck %s --check-prefix=SASS

// CHECK: st.global.v4
// SASS: {{ }}0 bytes spill stores
KERNEL ramp(float *out, int n) {
  int row = TID;
  for (int j = 0; j < n; j++) out[row * n + j] = j + row;
}
