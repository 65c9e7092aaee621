// The more values a kernel keeps live, the less room a fast copy has, and in the end the kernel
// is left alone. Launch bounds move that limit either way.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll -o %t.ptx
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=.maxnreg --implicit-check-not=.maxntid < %t.ptx
// RUN: %expect light=some-vector medium=some-vector heavy=no-vector no_room=no-vector < %t.ptx

template <int live> __device__ void walk(int *out, const int *in, int n) {
  int kept[live];
#pragma unroll
  for (int k = 0; k < live; k++) asm volatile("mov.u32 %0, %%clock;" : "=r"(kept[k]));
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
#pragma unroll
  for (int k = 0; k < live; k++) asm volatile("" ::"r"(kept[k]));
}

// CHECK-LABEL: @light(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry light(
// PTX: .maxnreg 32
KERNEL light(int *out, const int *in, int n) { walk<8>(out, in, n); }

// CHECK-LABEL: @medium(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry medium(
// PTX: .maxntid 1024
KERNEL medium(int *out, const int *in, int n) { walk<24>(out, in, n); }

// CHECK-LABEL: @heavy(
// CHECK-NOT: ptx.fast
// PTX-LABEL: .entry heavy(
KERNEL heavy(int *out, const int *in, int n) { walk<56>(out, in, n); }

// Two blocks of 1,024 leave each thread 32 registers.
// CHECK-LABEL: @no_room(
// CHECK-NOT: ptx.fast
// PTX-LABEL: .entry no_room(
// PTX: .maxntid 1024
KERNEL __launch_bounds__(1024, 2) no_room(int *out, const int *in, int n) { walk<16>(out, in, n); }
