// A hinted load is assembly, which llc cannot split. So before sm_100, a 256-bit vector gets no 256-bit load.
//
// RUN: printf 'version = 1\n[kernel]\nwide.argument.0.l2_prefetch = 128\nnarrow.argument.0.l2_prefetch = 128\n' > %t.toml
// RUN: %unrolled_ir %s -o - | %opt -passes='ptx-load-opt<plan=%t.toml>' -S | %llc -o %t.ptx
// RUN: FileCheck %s --implicit-check-not='{{\.v8\.|\.v4\.[bfu]64}}' < %t.ptx
// RUN: %if cuda %{ %ptxas %t.ptx -o %t.cubin %}

typedef float float4 __attribute__((ext_vector_type(4)));
typedef float float8 __attribute__((ext_vector_type(8)));

KERNEL wide(const float8 *in, float8 *out) { out[TID] = in[TID] * 2; }

KERNEL wide_rows(const float8 *in, float8 *out, int n) {
  float8 sum = 0;
  for (int j = 0; j < n; j++) sum += in[(long)TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: .entry narrow(
// CHECK: ld.global{{.*}}.L2::128B.v4.b32
KERNEL narrow(const float4 *in, float4 *out) { out[TID] = in[TID] * 2; }
