// Model-written rewrite: each value is one 16-byte vector.
typedef float Four __attribute__((ext_vector_type(4)));
struct Span {
  char *data; int count, step;
  __device__ Four &operator[](int i) const { return *(Four *)(data + (size_t)i * step); }
};
extern "C" __global__ void advance_spans(Span next, Span now, Span rate, float dt) {
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < next.count; i += (size_t)gridDim.x * blockDim.x) {
    Four x = now[i], v = rate[i];
    for (int k = 0; k < 4; k++) x[k] += dt * v[k];
    next[i] = x;
  }
}
