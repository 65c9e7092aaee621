// What the device side makes of the facts. No guard is allowed, so every `.nc` rests on them.
// RUN: %host_ir -O2 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.facts;whole-program>'
// RUN: %device_ir -O2 -fno-discard-value-names %s -o %t.ll
// RUN: %opt -passes='ptx-load-opt<guards=never>' -S %t.ll | %llc | %expect no-nc
// RUN: %opt -passes='ptx-load-opt<facts=%t.facts;guards=never>' -S %t.ll -o %t.out.ll
// RUN: FileCheck %s < %t.out.ll
// RUN: %llc < %t.out.ll | %expect scatter=all-nc with_barrier=some-nc with_barrier=keeps-plain \
// RUN:   in_struct=all-nc in_struct_in_place=no-nc out_of_reach=all-nc \
// RUN:   kept_by_kernel=keeps-plain stored_by_host=keeps-plain device_knows_it=no-nc

extern "C" __global__ void scatter(const float *in, const int *places, float *out) {
  out[places[thread()]] = in[thread()];
}

// `noalias` on `out` would let LLVM drop the load after the barrier.
// CHECK-LABEL: define {{.*}} @with_barrier(
// CHECK-SAME:  %in,
// CHECK-NOT:   noalias
// CHECK-SAME:  %out)
// CHECK:       load float, {{.*}} !invariant.load
// CHECK:       call void @llvm.nvvm.barrier
// CHECK:       load float,
// CHECK-NOT:   !invariant.load
// CHECK:       ret void
extern "C" __global__ void with_barrier(const float *in, float *out) {
  out[thread()] = in[thread()];
  __syncthreads();
  out[thread() + 1024] = out[thread() ^ 1];
}

struct Views {
  int count;
  const float *in;
  float *out;
};
extern "C" __global__ void in_struct(Views views) { views.out[thread()] = views.in[thread()]; }
extern "C" __global__ void in_struct_in_place(Views views) { views.out[thread()] = views.in[thread()]; }

// These store through a pointer from device memory, which may lead to `in` if it is not confined.
// CHECK-LABEL: define {{.*}} @out_of_reach(
// CHECK:       load float, {{.*}} !invariant.load
// CHECK-LABEL: define {{.*}} @kept_by_kernel(
// CHECK-NOT:   noalias
// CHECK-SAME:  %in,
// CHECK-NOT:   load float, {{.*}} !invariant.load
// CHECK-LABEL: define {{.*}} @stored_by_host(
// CHECK-NOT:   noalias
// CHECK-SAME:  %in,
// CHECK-NOT:   load float, {{.*}} !invariant.load
// CHECK:       ret void
#define THROUGH_TABLE(name) \
  extern "C" __global__ void name(const float *in, float **table) { (*table)[thread()] = in[thread()]; }
THROUGH_TABLE(out_of_reach)
THROUGH_TABLE(kept_by_kernel)
THROUGH_TABLE(stored_by_host)
extern "C" __global__ void keep(float *pointer, float **table) { *table = pointer; }

// The device needs a kernel's address to launch it.
extern "C" __global__ void device_knows_it(const float *in, float *out) { out[thread()] = in[thread()]; }
__device__ void (*published)(const float *, float *) = device_knows_it;

int main() {
  float *a = fresh(), *b = fresh(), *kept = fresh(), *stored = fresh(), **table = (float **)fresh();
  LAUNCH(scatter, a, (int *)fresh(), b);
  LAUNCH(with_barrier, a, b);
  LAUNCH(in_struct, Views{1, a, b});
  LAUNCH(in_struct_in_place, Views{1, a, a});
  LAUNCH(keep, kept, table);
  LAUNCH(out_of_reach, a, table);
  LAUNCH(kept_by_kernel, kept, table);
  cudaMemcpy(table, &stored, sizeof stored);
  LAUNCH(stored_by_host, stored, table);
  LAUNCH(device_knows_it, a, b);
}
