// With -freciprocal-math, llc turns divisions by one value into a reciprocal and products. Stock
// loads the divisor anew for each, so a copy that loads it once must still divide.
//
// RUN: %device %s -freciprocal-math -o %t.stock.ptx
// DEFINE: %{same} = %device %s -freciprocal-math -fpass-plugin=%plugin -o %t.ptx && %same_bits %t.stock.ptx %t.ptx
// RUN: %{same}
// RUN: env PTX_LOAD_OPT=guards=always %{same}
// RUN: env 'PTX_LOAD_OPT=assume-noalias;guards=never' %{same}

KERNEL reloads(float *o, const float *a, const float *b) {
  for (int j = 0; j < 4; j++) o[THREAD * 4 + j] = a[THREAD * 4 + j] / b[THREAD];
}

// Here stock has the reciprocal, and the copy must too.
KERNEL loads_once(float *o, const float *a, const float *b) {
  float divisor = b[THREAD];
  for (int j = 0; j < 4; j++) o[THREAD * 4 + j] = a[THREAD * 4 + j] / divisor;
}

KERNEL in_a_loop(float *o, const float *a, const float *b, int n) {
#pragma unroll 1
  for (int j = 0; j < n; j++) o[THREAD * n + j] = a[THREAD * n + j] / b[THREAD];
}
