// A batch issues the next one's loads before its own work, if that one is sure to run and to get the same values.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4' 'lanes = 1' 'pipeline = true'
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %plan 'depth = 4' 'lanes = 1' 'pipeline = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='a batch ahead'
// RUN: not grep ptx.next %t.ll
// OFF-COUNT-4: made a fast copy of this loop

#define ROW (in + TID * size_t(n))

// CHECK: [[@LINE+10]]:{{.*}} it loads `in` a batch ahead
// IR-LABEL: @sum(
// IR: [[MORE:%[0-9]+]] = icmp sge i32 {{.*}}, 8
// IR-NEXT: br i1 [[MORE]], label %ptx.next
// IR: {{^}}ptx.next{{[0-9]*}}:
// IR-NOT: mul i32
// IR: {{load <4 x i32>|ld.global.*v4}}
// IR-COUNT-4: mul i32
KERNEL sum(int *out, const int *in, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++) sum = sum * 7 + ROW[j];
  out[TID] = sum;
}

// CHECK: [[@LINE+4]]:{{.*}} it loads `in` a batch ahead
// IR-LABEL: @far_echo(
// IR: {{^}}ptx.next{{[0-9]*}}:
KERNEL far_echo(int *in, int n) {
  for (int j = 0; j < n; j++) ROW[j + 8] = ROW[j] * 3;
}

// This batch stores what the next one loads.
// CHECK: [[@LINE+5]]:{{.*}} made a fast copy of this loop
// CHECK-NOT: a batch ahead
// IR-LABEL: @near_echo(
// IR-NOT: ptx.next
KERNEL near_echo(int *in, int n) {
  for (int j = 0; j < n; j++) ROW[j + 7] = ROW[j] * 3;
}

// The next batch may not run.
// CHECK: [[@LINE+4]]:{{.*}} made a fast copy of this loop
// CHECK-NOT: a batch ahead
KERNEL until_zero(int *out, const int *in, const int *keys, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n && keys[j]; j++) sum = sum * 7 + ROW[j];
  out[TID] = sum;
}
