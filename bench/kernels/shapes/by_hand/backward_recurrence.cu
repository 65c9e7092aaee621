// Model-written rewrite: four steps at a time from float4 loads. Needs len % 4 == 0 and aligned rows.
extern "C" __global__ void credit_backwards(float *credit, float *guess, float *pay, float *stop, float *weight,
                                            float decay, int rows, int len) {
  typedef float four __attribute__((ext_vector_type(4)));
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  int o = r * len;
  float run = 0, g1 = 0, p1 = 0, s1 = 0;
  for (int t = len - 4; t >= 0; t -= 4) {
    four g = *(four *)(guess + o + t), p = *(four *)(pay + o + t), s = *(four *)(stop + o + t);
    four w = *(four *)(weight + o + t), c;
#pragma unroll
    for (int k = 3; k >= 0; k--) {
      if (t + k == len - 1) c[k] = credit[o + len - 1];
      else {
        float keep = decay * (1 - s1);
        float miss = p1 + keep * g1 - g[k];
        c[k] = run = fminf(w[k], 0.9f) * (miss + keep * run);
      }
      g1 = g[k], p1 = p[k], s1 = s[k];
    }
    *(four *)(credit + o + t) = c;
  }
}
