// Once equal loads merge, so do the products of them, and llc would then fuse the other product of a sum.
//
// RUN: %device %s -o %t.stock.ptx
// DEFINE: %{same} = %device %s -fpass-plugin=%plugin -o %t.ptx && %same_bits %t.stock.ptx %t.ptx
// RUN: %{same}
// RUN: env PTX_LOAD_OPT=guards=always %{same}
// RUN: env PTX_LOAD_OPT=assume-noalias %{same}
// RUN: env 'PTX_LOAD_OPT=assume-noalias;assume-align=16' %{same}
//
// With no copy, `noalias` alone would do it.
// RUN: env 'PTX_LOAD_OPT=assume-noalias;guards=never' %{same}
//
// RUN: printf 'version = 1\n[kernel]\nsmooth.depth = 3\nenergy.depth = 8\ndifferences.depth = 16\n' > %t.toml
// RUN: env PTX_LOAD_OPT=plan=%t.toml %{same}

KERNEL flux(float *o, const float *u, const float *r) {
  u += TID * 4, r += TID * 4, o += TID * 4;
  for (int j = 0; j < 4; j++) o[j] = r[j + 1] * u[j + 1] - r[j] * u[j];
}

KERNEL smooth(float *o, const float *x, int n) {
  x += TID * n, o += TID * n;
  for (int j = 1; j < n - 1; j++) o[j] = 0.3f * x[j - 1] + 0.4f * x[j] + 0.3f * x[j + 1];
}

KERNEL energy(float *o, const float *x, int n) {
  x += TID * n, o += TID * n;
  for (int j = 0; j < n - 1; j++) o[j] = x[j] * x[j] + x[j + 1] * x[j + 1];
}

// The equal products meet only in a batch.
KERNEL differences(float *o, const float *x, float s, int n) {
  x += TID * n, o += TID * n;
#pragma unroll 1
  for (int j = 0; j < n - 1; j++) o[j] = s * x[j + 1] - s * x[j];
}
