// The loads and the stores of each row that a fast copy walks are "coalesced across N lanes", or the remark says why not.
// A plan's `lanes` that no loop gets is a warning.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// DEFINE: %{remarks} = -pass-remarks=ptx-load-opt -pass-remarks-analysis=ptx-load-opt -disable-output
// RUN: %opt -passes=ptx-load-opt %{remarks} %t.in.ll 2>&1 | grep coalesced | FileCheck %s --implicit-check-not=remark:
//
// RUN: echo 'version = 2' > %t.toml
// RUN: printf 'kernel.%%s.lanes = 8\n' in_place branching bytes gated column skipped >> %t.toml
// RUN: echo 'kernel.sparse.lanes = 1' >> %t.toml
// RUN: %opt -passes='ptx-load-opt<plan=%t.toml>' %{remarks} %t.in.ll > %t.planned 2>&1
// RUN: FileCheck %s --check-prefix=PLAN < %t.planned
// RUN: FileCheck %s --check-prefix=WARNING < %t.planned
// RUN: grep warning: %t.planned | count 4
//
// RUN: sed -E 's/\+ptx[0-9]+/+ptx61/; s/sm_90/sm_70/g' %t.in.ll | %opt -passes=ptx-load-opt %{remarks} 2>&1 \
// RUN:   | grep 'not coalesced: that takes a named GPU, and PTX 6.2$'

#define ROW(p) (p + TID * size_t(n))

KERNEL in_place(int *rows, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) {
    // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} loads of `rows` coalesced across {{[24]}} lanes
    sum += ROW(rows)[j];
    // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} stores of `rows` coalesced across {{[24]}} lanes
    ROW(rows)[j] = sum;
  }
}

KERNEL branching(int *out, const int *in, const int *table, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++)
    // CHECK: remark: {{.*}}:[[@LINE+2]]:{{.*}} loads of `in` not coalesced: it gains nothing in a loop with branches; use `lanes = 4` in a plan
    // PLAN: remark: {{.*}}:[[@LINE+1]]:{{.*}} loads of `in` coalesced across 8 lanes
    if (int v = ROW(in)[j]) sum += table[v];
  out[TID] = sum;
}

// WARNING-DAG: warning: {{.*}}for `bytes`, the plan cannot have lanes = 8: the rows of `in` are not coalesced, as a batch would be too large
KERNEL bytes(int *out, const char *in, int n) {
  int sum = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} loads of `in` {{(not )?}}coalesced
  for (int j = 0; j < n; j++) sum += ROW(in)[j];
  out[TID] = sum;
}

// WARNING-DAG: warning: {{.*}}for `gated`, the plan cannot have lanes = 8: {{.*}} as the loop may end on loaded data
KERNEL gated(int *out, const int *in, const int *keys, int n) {
  int sum = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} loads of `in` not coalesced: the loop may end on loaded data{{$}}
  for (int j = 0; j < n && keys[j]; j++) sum += ROW(in)[j];
  out[TID] = sum;
}

KERNEL sparse(int *out, const int *in, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+2]]:{{.*}} loads of `in` not coalesced: they are not whole vectors{{$}}
  // PLAN: remark: {{.*}}:[[@LINE+1]]:{{.*}} loads of `in` not coalesced: the plan says so{{$}}
  for (int j = 0; j < n; j++) out[TID] += ROW(in)[8 * j];
}

// WARNING-DAG: warning: {{.*}}for `column`, the plan cannot have lanes = 8: no fast copy of a loop walks a row
KERNEL column(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID + n * j];
}

// WARNING-DAG: warning: {{.*}}for `skipped`, the plan cannot have lanes = 8: the function is left alone, as it is marked optnone
KERNEL __attribute__((optnone)) skipped(int *out) { *out = 0; }
