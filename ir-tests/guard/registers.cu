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

// One whose end only its iterations find is not.
// CHECK-LABEL: @search(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry search(
// PTX: .maxnreg 32
KERNEL search(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = TID + 1; j < n; j *= 2) sum += in[j];
  out[TID] = sum;
}

// An assertion is expected to hold.
// CHECK-LABEL: @long_checked(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry long_checked(
// PTX: .maxnreg 64
KERNEL long_checked(float *out, const float *in, const int *place, int n) {
  float sum = 0;
  for (int j = 0; j < 4096; j++) {
    if (place[j] >= n) __builtin_trap();
    sum += in[TID * 4096 + j];
  }
  out[TID] = sum;
}

// CHECK-LABEL: @bounded(
// CHECK: {{^}}ptx.fast:
// PTX-LABEL: .entry bounded(
// PTX: .maxntid 128
KERNEL __launch_bounds__(128) bounded(float *out, const float *in, int n) {
  for (int j = 0; j < 4096; j++) out[TID] += in[TID * n + j];
}

// CHECK: maxnreg{{"="|", i32 }}64
