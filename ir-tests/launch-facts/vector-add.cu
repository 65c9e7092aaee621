// A plain program, built as the manual says, with CUDA's own headers.
// REQUIRES: cuda
// DEFINE: %{flags} =
// DEFINE: %{prove} = %cuda --cuda-host-only -O3 %{flags} -S -emit-llvm %s -o - \
// DEFINE:   | %opt -disable-output -passes='ptx-launch-facts<out=%t.facts;whole-program>'
// DEFINE: %{compile} = %cuda -O3 %{flags} -fplugin=%plugin -fpass-plugin=%plugin -fno-discard-value-names -S %s -o -

// Without facts, `.nc` takes a guard.
// RUN: %{compile} -mllvm '-ptx-load-opt=guards=always' -emit-llvm | FileCheck %s --check-prefix=GUARDED
// GUARDED: ptx.fast

// RUN: %{prove}
// RUN: %{compile} -mllvm '-ptx-load-opt=facts=%t.facts' | %expect all-nc
// RUN: %{compile} -mllvm '-ptx-load-opt=facts=%t.facts;guards=always' -emit-llvm \
// RUN:   | FileCheck %s --check-prefix=PROVED --implicit-check-not=ptx.fast
// PROVED: define {{.*}} @add(ptr {{[^%]*}}noalias{{[^%]*}} readonly{{[^%]*}} align 256 {{[^%]*}}%a, ptr {{[^%]*}}noalias{{[^%]*}} readonly{{[^%]*}} align 256 {{[^%]*}}%b, ptr {{[^%]*}}noalias{{[^%]*}} align 256 {{[^%]*}}%sum,

// One launch in place takes `.nc` from `a`, and leaves it to `b`.
// REDEFINE: %{flags} = -DIN_PLACE
// RUN: %{prove}
// RUN: %{compile} -mllvm '-ptx-load-opt=facts=%t.facts' | FileCheck %s --check-prefix=IN-PLACE --implicit-check-not=ld.global
// IN-PLACE-DAG: ld.global.{{[bf]32}}
// IN-PLACE-DAG: ld.global.nc.{{[bf]32}}
// RUN: %{compile} -mllvm '-ptx-load-opt=facts=%t.facts' -emit-llvm | FileCheck %s --check-prefix=SHARED
// SHARED:     define {{.*}} @add(
// SHARED-NOT: noalias
// SHARED-SAME: %a,
// SHARED-SAME: %b,
// SHARED-NOT: noalias
// SHARED-SAME: %sum,
// SHARED:     [[A:%[^ ]+]] = getelementptr {{.*}} %a,
// SHARED:     load float, ptr [[A]],
// SHARED-NOT: !invariant.load
// SHARED-SAME: {{$}}

extern "C" __global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1 << 20;
  float *a, *b, *sum;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&sum, n * sizeof(float));
  add<<<n / 256, 256>>>(a, b, sum, n);
#ifdef IN_PLACE
  add<<<n / 256, 256>>>(a, b, a, n);
#endif
  return cudaDeviceSynchronize();
}
