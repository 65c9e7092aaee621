// CUDA source gets clang's flags, its own launch sites and the plugin's early stage.
//
// REQUIRES: cuda
// RUN: %tool compile %s --arch sm_90 --options guards=never -o %t.ptx -- -std=c++17 -DCOUNT=4
// RUN: %expect hidden=all-nc hidden=vector exported=no-nc peek=no-nc < %t.ptx
// RUN: %ptxas %t.ptx -o %t.cubin
// RUN: %tool compile %s --options guards=never --whole-program -- -std=c++17 -DCOUNT=4 | %expect exported=all-nc
// RUN: %tool compile %s --options guards=never --no-launch-sites -- -std=c++17 -DCOUNT=4 | %expect no-nc
// RUN: %tool compile %s --options guards=never --work-limit 1 -- -std=c++17 -DCOUNT=4 | %expect no-nc
//
// RUN: %tool report %s --options guards=never -- -std=c++17 -DCOUNT=4 | FileCheck %s
// CHECK:      hidden at
// CHECK:        in read 4×32 1×128 .nc
// CHECK:        done: {{.*}}cuda.cu:[[@LINE+12]]: {{.*}}`in`
// CHECK:      exported at
// CHECK:        missed: {{.*}}`in`
// CHECK:        --> {{.*}}cuda.cu:[[@LINE+13]]:
// CHECK:        [[@LINE+12]] | for (int k = 0;
// CHECK-NEXT:   ^
// CHECK:        = remedy:
// CHECK:      peek at
// CHECK:        done: {{.*}}atomic
// CHECK:        missed: host code: no facts, because it has external linkage

static __global__ void hidden(float *out, const float *in) {
  for (int k = 0; k < COUNT; k++) out[COUNT * threadIdx.x + k] = 2 * in[COUNT * threadIdx.x + k];
}

__global__ void exported(float *out, const float *in) {
  for (int k = 0; k < COUNT; k++) out[COUNT * threadIdx.x + k] = 3 * in[COUNT * threadIdx.x + k];
}

__global__ void peek(const int *__restrict__ flag, int *out) { *out = __atomic_load_n(flag, __ATOMIC_RELAXED); }

int main() {
  float *in, *out;
  if (cudaMalloc(&in, 4096) || cudaMalloc(&out, 4096)) return 1;
  hidden<<<1, 256>>>(out, in);
  exported<<<1, 256>>>(out, in);
}
