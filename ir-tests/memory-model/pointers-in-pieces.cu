// `a` and `b` never overlap, as asserted. But a copy of `a` that was made in pieces is written through,
// so the load of `a` must not be tagged.
//
// RUN: %unrolled_ir -fno-strict-aliasing %s -o - | %opt -passes='ptx-load-opt<assume-noalias>' -S | %llc \
// RUN:   | %expect in_words=no-nc in_words_unrolled=no-nc in_bytes=no-nc in_doubles=no-nc in_floats=no-nc \
// RUN:   through_local=no-nc in_halves=no-nc as_integer=no-nc only_numbers=some-nc integer_kept=some-nc

struct Views { float *a, *b; int n, m; };

template <class Piece> __device__ void copy_piece(void *to, const void *from, int k) {
  ((Piece *)to)[k] = ((const Piece *)from)[k];
}

#define SHARE(name, ...)                                                                                              \
  KERNEL name(Views p) {                                                                                              \
    __shared__ Views s;                                                                                               \
    int t = THREAD;                                                                                                   \
    __VA_ARGS__;                                                                                                      \
    __syncthreads();                                                                                                  \
    s.a[t] = t;                                                                                                       \
    __syncthreads();                                                                                                  \
    p.b[t] = p.a[t ^ 1];                                                                                              \
  }

SHARE(in_words, if (t < 6) copy_piece<int>(&s, &p, t))
SHARE(in_words_unrolled, if (t < 2) t ? copy_piece<int>(&s, &p, 1) : copy_piece<int>(&s, &p, 0))
SHARE(in_bytes, if (t < 24) copy_piece<char>(&s, &p, t))
SHARE(in_doubles, if (t == 0) copy_piece<double>(&s, &p, 0))
SHARE(in_floats, if (t < 6) copy_piece<float>(&s, &p, t))
SHARE(through_local, float *own[4] = {}; own[p.n] = p.a; if (t < 2) copy_piece<int>(&s, own + p.m, t))
SHARE(in_halves, if (t < 2) ((int *)&s)[t] = size_t(p.a) >> 32 * t)

KERNEL as_integer(size_t a, float *b) {
  __shared__ size_t s;
  if (THREAD == 0) s = a;
  __syncthreads();
  ((float *)s)[THREAD] = 1;
  __syncthreads();
  b[THREAD] = ((float *)a)[THREAD ^ 1];
}

KERNEL only_numbers(Views p) {
  __shared__ int n;
  if (THREAD == 0) n = p.n;
  __syncthreads();
  p.b[THREAD] = p.a[THREAD ^ n];
}

KERNEL integer_kept(size_t a, float *b) {
  __syncthreads();
  b[THREAD] = ((float *)a)[THREAD ^ 1];
}
