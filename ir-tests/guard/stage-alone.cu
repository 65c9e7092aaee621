// Run alone, this stage makes the fast copies and leaves the rest. A second run adds no copy.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-guard<hints=off>' -S -o %t.ll
// RUN: FileCheck %s --implicit-check-not='ptx.fast{{[0-9]*}}:' < %t.ll
// RUN: %llc < %t.ll | %expect needs_guard=some-nc needs_none=no-nc
// RUN: %opt -passes=ptx-guard -S %t.ll | FileCheck %s --implicit-check-not='ptx.fast{{[0-9]*}}:'

// CHECK-LABEL: @needs_guard(
// CHECK: {{^}}ptx.fast:
// CHECK: = load <4 x {{.*}} !invariant.load
KERNEL needs_guard(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

// CHECK-LABEL: @needs_none(
// CHECK-NOT: !invariant.load
KERNEL needs_none(float *__restrict__ out, const float *in) { out[TID] += in[TID]; }
