// Loads pass a rare atomic or a store whose address is known late, and are made again after it.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4'
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect reports=some-vector compacts=some-vector always_orders=no-vector
// RUN: %plan 'depth = 4' 'branches = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='again after'
// RUN: %llc < %t.ll | %expect no-vector

#define ROW (in + TID * size_t(n))
#define TICKET __atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST)

// CHECK: [[@LINE+10]]:{{.*}} it loads `in` again after the atomic access through `count` at line [[@LINE+10]]
// OFF: [[@LINE+9]]:{{.*}} no fast copy of this loop: the atomic access through `count` {{.*}} must not be passed
// IR-LABEL: @reports(
// IR: {{^}}ptx.batch:
// IR: {{load <4 x i32>|ld.global.*v4}}
// IR: atomicrmw
// IR: {{^}}ptx.reload{{.*}}:
// IR-NEXT: load i32
KERNEL reports(int *found, int *count, const int *in, int n) {
  for (int j = 0; j < n; j++)
    if (ROW[j] == 42) found[TICKET] = j;
}

// CHECK: [[@LINE+4]]:{{.*}} it loads `in` again after the store through `out` at line [[@LINE+4]]
KERNEL compacts(int *out, const int *in, int n) {
  int count = 0;
  for (int j = 0; j < n; j++)
    if (ROW[j] > 0) out[TID * n + count++] = ROW[j];
}

// CHECK: [[@LINE+2]]:{{.*}} no fast copy of this loop: the atomic access through `count` {{.*}} must not be passed
KERNEL always_orders(int *found, int *count, const int *in, int n) {
  for (int j = 0; j < n; j++) found[TICKET] = ROW[j];
}
