// A kernel that gets a fast copy with `.nc` vector loads, and a bound unless ptxas is asked.
KERNEL row_sums(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}
