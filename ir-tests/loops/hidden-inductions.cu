// llc gives each induction that it sees a counter of its own, for which a group of lanes has no register.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %plan 'depth = 8' 'lanes = 2'
// RUN: %planned | grep 'coalesced across 2 lanes'
// RUN: FileCheck %s < %t.ll
// RUN: %plan 'depth = 8' 'lanes = 1'
// RUN: %planned | grep 'made a fast copy'
// RUN: not grep '// seal' %t.ll
//
// RUN: %plan 'depth = 8' 'lanes = 1' 'hide_inductions = true'
// RUN: %planned | grep 'made a fast copy'
// RUN: FileCheck %s < %t.ll
// RUN: %plan 'depth = 8' 'lanes = 2' 'hide_inductions = false'
// RUN: %planned | grep 'coalesced across 2 lanes'
// RUN: not grep '// seal .*(i64 0,' %t.ll

// CHECK: [[ZERO:%[0-9]+]] = call i64 asm "mov.b64 $0, $1; // seal $2", "=l,l,n"(i64 0,
// CHECK-NEXT: getelementptr i8, {{.*}}, i64 [[ZERO]]
KERNEL row_sum(int *out, const int *in, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++) sum = sum * 7 + in[TID * size_t(n) + j];
  out[TID] = sum;
}
