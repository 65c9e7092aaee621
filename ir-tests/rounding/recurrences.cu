// A batch brings a product next to the sum of the next iteration. Stock cannot fuse the two, so the
// copy must not, whatever the source says about contraction.
//
// DEFINE: %{flags} =
// DEFINE: %{stock} = %device %s %{flags} -o %t.stock.ptx
// DEFINE: %{same} = %device %s %{flags} -fpass-plugin=%plugin -o %t.ptx && %same_bits %t.stock.ptx %t.ptx
// DEFINE: %{unfused} = %sass %t.ptx | FileCheck %s --implicit-check-not=FFMA
// RUN: %{stock}
// RUN: %{same}
// RUN: %if nvdisasm %{ %{unfused} %}
// RUN: env PTX_LOAD_OPT=guards=always %{same}
// RUN: %if nvdisasm %{ %{unfused} %}
// RUN: env PTX_LOAD_OPT=assume-noalias %{same}
// RUN: %if nvdisasm %{ %{unfused} %}
// RUN: printf 'version = 1\n[kernel]\nstrict.depth = 8\ncontracted.depth = 12\nin_memory.depth = 4\n' > %t.toml
// RUN: env PTX_LOAD_OPT=plan=%t.toml %{same}
// RUN: %if nvdisasm %{ %{unfused} %}
//
// REDEFINE: %{flags} = -ffp-contract=off
// RUN: %{stock} && %{same}
// RUN: %if nvdisasm %{ %{unfused} %}

// CHECK: FMUL

#define EACH(v) _Pragma("unroll 1") for (int j = 0; j < n; j++) if (float v = a[TID * n + j]; true)

KERNEL strict(const float *a, float *y, int n) {
#pragma clang fp contract(off)
  float s = 1;
  EACH(v) s = (s + v) * v;
  y[TID] = s;
}

KERNEL contracted(const float *a, float *y, int n) {
  float s = 1;
  EACH(v) s = (s + v) * v;
  y[TID] = s;
}

KERNEL in_memory(const float *a, float *y, int n) { EACH(v) y[TID] = (y[TID] + v) * v; }

KERNEL in_assembly(const float *a, float *y, int n) {
  float s = 1;
  EACH(v) asm("add.f32 %0, %0, %1; mul.f32 %0, %0, %1;" : "+f"(s) : "f"(v));
  y[TID] = s;
}
