// A descriptor's run-time stride is guessed to be one element, and the guard tests the guess.
// No guess is made where neighbouring threads already load neighbouring elements.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -pass-remarks=. -S -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not='one element' < %t.remarks
// RUN: %llc < %t.ll | %expect by_rows=some-vector by_rows=keeps-scalar by_columns=no-vector

// CHECK-LABEL: @by_rows(
// CHECK: = load <4 x {{.*}} align 16
// REMARK: the guard tests: {{.*}}the stride is one element
KERNEL by_rows(float *out, const float *in, long pitch, long stride, long n) {
  float sum = 0;
  for (long j = 0; j < n; j++) sum += in[TID * pitch + j * stride];
  out[TID] = sum;
}

// CHECK-LABEL: @by_columns(
// CHECK-NOT: = load <
KERNEL by_columns(float *out, const float *in, long pitch, long stride, long n) {
  float sum = 0;
  for (long j = 0; j < n; j++) sum += in[TID + j * stride];
  out[TID] = sum;
}
