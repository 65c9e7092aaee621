// A product that stock computes before a loop is rounded there, and one that it computes in the loop
// is fused there. A copy may hoist the loads of the second kind, and must move neither's rounding.
// The same goes for arithmetic that a guard or an index needs.
//
// RUN: %device %s -o %t.stock.ptx
// DEFINE: %{same} = %device %s -fpass-plugin=%plugin -o %t.ptx && %same_bits %t.stock.ptx %t.ptx
// RUN: %{same}
// RUN: env PTX_LOAD_OPT=guards=always %{same}
// RUN: env PTX_LOAD_OPT=assume-noalias %{same}
// RUN: printf 'version = 1\n[kernel]\nbefore.depth = 8\nreloaded.depth = 8\nseeds.depth = 4\n' > %t.toml
// RUN: env PTX_LOAD_OPT=plan=%t.toml %{same}

KERNEL before(float *o, const float *x, float a, float b, int n) {
  for (int j = 0; j < n; j++) o[TID * n + j] = x[TID * n + j] + a * b;
}

KERNEL reloaded(float *o, const float *x, const float *a, float b, int n) {
  for (int j = 0; j < n; j++) o[TID * n + j] = x[TID * n + j] + a[TID] * b;
}

KERNEL seeds(float *o, const float *x, float a, int n) {
  float sum = o[TID] * a;
  for (int j = 0; j < n; j++) o[GRID + TID * n + j] = sum += x[TID * n + j];
}

KERNEL used_after(float *o, const float *x, float a, int n) {
  float last = 0;
  for (int j = 0; j < n; j++) o[GRID + TID * n + j] = last = x[TID * n + j] * a;
  o[TID] = last + a;
}

KERNEL in_index(float *o, const float *x, const float *a, float b, int n) {
  float start = a[TID] * b + 4096 * b;
  for (int j = 0; j < n; j++) o[TID * n + j] = x[int(start * 64) + j] * start + b;
}

KERNEL in_bound(float *o, const float *x, const float *a, float b, int n) {
  float share = a[TID] * b + 0.2f;
  for (int j = 0; j < int(share * n); j++) o[TID * n + j] = x[TID * n + j] + share;
}
