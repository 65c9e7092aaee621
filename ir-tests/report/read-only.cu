// Loads that were .nc already are not said to be tagged, and a kernel whose code stays is not said to change.
//
// RUN: %tool report %s --options assume-noalias -- -std=c++17 | FileCheck %s --implicit-check-not=tagged
// CHECK: restricted no 2 2
// CHECK: mixed yes 3 2→3
// CHECK: done: {{.*}} tagged the load of `plain` as

__global__ void restricted(float *__restrict__ out, const float *__restrict__ in, const float *other) {
  out[threadIdx.x] = in[threadIdx.x] + __ldg(other);
}

__global__ void mixed(float *out, const float *__restrict__ in, const float *other, const float *plain) {
  out[threadIdx.x] = in[threadIdx.x] + __ldg(other) + plain[threadIdx.x];
}
