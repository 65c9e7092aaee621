// A kernel with a fast copy is bounded so that its largest block still launches. Its own launch
// bounds are kept as they are.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX --implicit-check-not=.maxnreg --implicit-check-not=.maxntid

// CHECK-LABEL: @short_rows(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry short_rows(
// PTX: .maxnreg 32
KERNEL short_rows(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

// A loop that is sure to be long gets a deep batch.
// CHECK-LABEL: @long_rows(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry long_rows(
// PTX: .maxnreg 64
KERNEL long_rows(float *out, const float *in, int n) {
  for (int j = 0; j < 4096; j++) out[TID] += in[TID * n + j];
}

// CHECK-LABEL: @bounded(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry bounded(
// PTX: .maxntid 128
KERNEL __launch_bounds__(128) bounded(float *out, const float *in, int n) {
  for (int j = 0; j < 4096; j++) out[TID] += in[TID * n + j];
}

// CHECK: maxnreg{{"="|", i32 }}64
