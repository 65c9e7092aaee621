// An unsigned index may wrap, so its vector loads need a guard even where the row is aligned.
// A size_t index needs none.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<assume-align=16;hints=off>' -pass-remarks=. -S %t.in.ll -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %llc < %t.ll | %expect may_wrap=some-vector may_wrap=keeps-scalar cannot_wrap=some-vector
// RUN: %opt -passes='ptx-load-opt<assume-align=16;guards=never>' %t.in.ll \
// RUN:   | %llc | %expect may_wrap=no-vector cannot_wrap=some-vector
// RUN: %unrolled_ir %s -o - | %opt -passes=ptx-load-opt | %llc | %expect may_wrap=some-vector

// CHECK-LABEL: @may_wrap(
// CHECK: {{^}}ptx.batch{{[0-9]*}}:
// CHECK: = load <4 x {{.*}} align 16
// REMARK: fast copy of this loop {{.*}} indices and steps stay in range
KERNEL may_wrap(float *out, const float *in, unsigned first, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[256 * TID + 4 * first + j];
  out[TID] = sum;
}

// CHECK-LABEL: @cannot_wrap(
// CHECK: = load <4 x {{.*}} align 16
KERNEL cannot_wrap(float *out, const float *in, size_t first, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[256 * TID + 4 * first + j];
  out[TID] = sum;
}
