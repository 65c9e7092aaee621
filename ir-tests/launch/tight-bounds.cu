// These bounds leave 40 registers, and a division calls a subroutine that needs most of them.
// Wider bounds have room for a copy.
//
// REQUIRES: cuda
// RUN: %device %s -o %t.stock.ptx && %usage %t.stock.ptx 2> %t.stock
// DEFINE: %{check} = %usage %t.ptx 2> %t.changed && %fits %t.stock %t.changed --spills && %expect wide=some-vector < %t.ptx
// RUN: %device %s -fpass-plugin=%plugin -o %t.ptx && %{check}
// RUN: env PTX_LOAD_OPT=%ask %device %s -fpass-plugin=%plugin -o %t.ptx && %{check}

#define QUOTIENTS(name, ...)                                                                                          \
  KERNEL __launch_bounds__(__VA_ARGS__) name(double *o, const double *x, const double *y, int n) {                    \
    int t = TID;                                                                                                      \
    for (int j = 0; j < n; j++) o[t * n + j] = x[t * n + j] / y[t * n + j];                                           \
  }

QUOTIENTS(tight, 256, 6)
QUOTIENTS(wide, 1024)
