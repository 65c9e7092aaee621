// A bound in the PTX overrides ptxas's -maxrregcount, so the plugin's must not be above it.
//
// REQUIRES: cuda
// RUN: %device %s -o %t.stock.ptx && %usage -maxrregcount=32 %t.stock.ptx 2> %t.stock
// DEFINE: %{build} = %device %s -fpass-plugin=%plugin -o %t.ptx
// DEFINE: %{check} = %usage -maxrregcount=32 %t.ptx 2> %t.changed && %expect matvec=some-nc row_sums=some-nc < %t.ptx
//
// RUN: env PTX_LOAD_OPT=max-registers=32 %{build} && %{check}
// RUN: %fits %t.stock %t.changed --most 32
// RUN: FileCheck %s --implicit-check-not=.maxn < %t.ptx
// CHECK-COUNT-2: .maxnreg 32
//
// RUN: env "PTX_LOAD_OPT=max-registers=32;%ask" %{build} && %{check}
// RUN: %fits %t.stock %t.changed --most 32 --spills
//
// A limit above 64 does not lift the bound that the largest block needs.
// RUN: env PTX_LOAD_OPT=max-registers=128 %{build}
// RUN: FileCheck %s --check-prefix=HIGH < %t.ptx
// HIGH: .maxnreg 64
// HIGH: .maxnreg 32
//
// RUN: not env PTX_LOAD_OPT=max-registers=256 %{build} 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: {{.*}}invalid value '256' for option 'max-registers': expected a number from 16 to 255

KERNEL matvec(const float *a, const float *x, float *y, int n) {
  int i = TID;
  if (i < n)
    for (int j = 0; j < n; j++) y[i] += a[i * n + j] * x[j];
}

#include "Inputs/row_sums.cu"
