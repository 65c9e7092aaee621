// The body of a kernel that only calls it is inlined, unless the caller's product would then meet its sum.
//
// RUN: env PTX_LOAD_OPT=guards=always %device %s -fpass-plugin=%plugin -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=fma < %t.ptx
// RUN: %expect passes_number=some-nc < %t.ptx
// RUN: %device %s -fpass-plugin=%plugin -o - | not grep fma
// RUN: %if nvdisasm %{ %sass %t.ptx | FileCheck %s --check-prefix=SASS --implicit-check-not=FFMA %}

// SASS: FMUL

CALLEE void add_all(float *o, const float *x, float s) { o[THREAD] = x[THREAD] + s; }

// CHECK-LABEL: .entry passes_product(
// CHECK: mul.{{.*}}f32
// CHECK: call
KERNEL passes_product(float *o, const float *x, float a, float b) { add_all(o, x, a * b); }

// CHECK-LABEL: .entry passes_number(
// CHECK-NOT: call
// CHECK: ret;
KERNEL passes_number(float *o, const float *x, float a) { add_all(o, x, a); }
