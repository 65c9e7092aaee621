// Before it selects instructions, llc hoists, merges and drops arithmetic by what it knows of memory.
// A kernel is left alone if its changes would make that end in another way, and then has no other remark.
//
// DEFINE: %{flags} =
// DEFINE: %{same} = %device %s %{flags} -o %t.stock.ptx && %device %s %{flags} -fpass-plugin=%plugin -o %t.ptx \
// DEFINE:   && %same_bits %t.stock.ptx %t.ptx --may-refuse overwritten neighbours conditional hoisted carried
// RUN: %{same}
// RUN: env PTX_LOAD_OPT=guards=always %{same}
// RUN: env 'PTX_LOAD_OPT=assume-noalias;assume-align=16' %{same}
// REDEFINE: %{flags} = -O2
// RUN: env 'PTX_LOAD_OPT=assume-noalias;assume-align=16' %{same}
//
// RUN: env 'PTX_LOAD_OPT=assume-noalias;assume-align=16' %device %s -DONLY_ONE -fpass-plugin=%plugin -Rpass=ptx-load-opt \
// RUN:   -Rpass-missed=ptx-load-opt -emit-llvm -o - 2> %t.remarks | not grep -F ptx.rounding
// RUN: FileCheck %s --implicit-check-not=remark: < %t.remarks
//
// The passes that try this out say nothing to the user.
// RUN: %device %s -emit-llvm -o - | %opt -passes=ptx-load-opt -disable-output -pass-remarks-output=%t.yaml
// RUN: grep 'Pass: *ptx-load-opt' %t.yaml
// RUN: not grep 'Pass: *gvn' %t.yaml

// Once `a` and `b` cannot see them, three stores go, and each product with `p` has one use.
// CHECK: remark: left the function alone: it might change how {{.*}} is rounded
KERNEL overwritten(float *r, const float *a, const float *b, float p) {
#pragma unroll
  for (int j = 0; j < 4; j++) r[TID] = (r[TID] + a[TID * 4 + j] * b[TID * 4 + j]) * p;
}

#ifndef ONLY_ONE
// The loop that runs when the guard fails has tagged loads too.
KERNEL neighbours(float *o, const float *a, const float *b, int n) {
  int t = TID;
#pragma unroll 3
  for (int j = 0; j < n - 1; j++) o[t * n + j] = a[t * n + j + 1] * b[t * n + j + 1] + a[t * n + j] * b[t * n + j];
}

KERNEL conditional(float *o, const float *a) {
  int t = TID;
  for (int j = 0; j < 8; j++)
    if (a[t * 8 + j] > 0.4f) o[t * 8 + j] = a[t * 8 + j] * a[t * 8 + j] + a[t * 8 + j + 1] * a[t * 8 + j + 1];
}

// llc computes the first product before the branch, and so fuses the second.
KERNEL hoisted(float *o, const float *a, float p, int n) {
#pragma clang fp contract(off)
  int t = TID;
#pragma unroll 1
  for (int j = 0; j < n - 1; j++)
    if (a[t * n + j] > 0.4f) o[t * n + j] = p * a[t * n + j + 1] + p * a[t * n + j];
}

// llc moves each sum up into the block of the product before it.
KERNEL carried(float *r, const float *a, const float *b, int n) {
  int t = TID;
  float sum = 0, last = b[t];
#pragma unroll
  for (int j = 0; j < 4; j++)
    if (t * 4 + j < 2 * n) sum += last, last = b[t * 4 + j] * a[t * 4 + j];
  r[t] = sum, r[t + 128] = last;
}

KERNEL plain(float *o, const float *a, const float *b, float p, int n) {
  for (int j = 0; j < n; j++) o[TID * n + j] = a[TID * n + j] * b[TID * n + j] + o[TID * n + j] * p;
}
#endif
