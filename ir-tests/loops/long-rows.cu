// Long rows mean few threads. A pair of lanes that also loads a shared vector leaves those to each lane.
//
// RUN: %rolled_ir %s -o %t.ll
// RUN: %opt -passes='print<ptx-plan>' -disable-output %t.ll 2>&1 | grep -E 'plan of|: interleave' | FileCheck %s

// CHECK-LABEL: plan of dot:
// CHECK-NEXT: long rows
// CHECK-NEXT: across 2 lanes
KERNEL dot(int *out, const int *in, const int *x, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j] * x[j];
  out[TID] = sum;
}

// Many blocks share each row.
// CHECK-LABEL: plan of gram:
// CHECK-NEXT: across 2 lanes
KERNEL gram(int *out, const int *in, int n) {
  int sum = 0, other = __nvvm_read_ptx_sreg_ctaid_y();
  for (int j = 0; j < n; j++) sum += in[TID * n + j] * in[other * n + j];
  out[TID + other * n] = sum;
}

// CHECK-LABEL: plan of sum:
// CHECK-NEXT: across {{[24]}} lanes: {{.*}} more follow
KERNEL sum(int *out, const int *in, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
