// A batch issues its conditional gathers, and its gathers of gathers, before its iterations.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4' 'lanes = 1'
// RUN: %planned | grep 'this loop' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %plan 'depth = 4' 'lanes = 1' 'gathers = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='conditional loads'
// RUN: FileCheck %s --check-prefix=OFF-IR --implicit-check-not=ptx.early < %t.ll
// OFF: made a fast copy of this loop

#define ROW (in + TID * size_t(n))

// CHECK: [[@LINE+10]]:{{.*}} it issues the conditional loads of `table` early too
// IR-LABEL: @conditional(
// IR: {{load <4 x i32>|ld.global.*v4}}
// IR-NOT: mul i32
// IR: {{^}}ptx.early{{.*}}:
// IR-NEXT: load i32
// IR-COUNT-3: {{^}}ptx.early{{.*}}:
KERNEL conditional(int *out, const int *in, const int *table, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++)
    if (ROW[j] >= 0) sum = sum * 7 + table[ROW[j]];
  out[TID] = sum;
}

// IR-LABEL: @twice(
// IR: {{load <4 x i32>|ld.global.*v4}}
// IR-NOT: mul i32
// IR-COUNT-8: load i32
// IR-COUNT-4: mul i32
// OFF-IR-LABEL: @twice(
// OFF-IR: {{load <4 x i32>|ld.global.*v4}}
// OFF-IR-COUNT-5: load i32
// OFF-IR-NOT: load i32
// OFF-IR: add i32
KERNEL twice(int *out, const int *in, const int *first, const int *second, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++) sum = sum * 7 + second[first[ROW[j]]];
  out[TID] = sum;
}

// One iteration may write what the next one gathers.
// CHECK: [[@LINE+6]]:{{.*}} made a fast copy of this loop
// CHECK-NOT: conditional loads
// IR-LABEL: @scatters(
// IR-NOT: ptx.early
KERNEL scatters(const int *in, int *table, int n) {
  for (int j = 0; j < n; j++)
    if (ROW[j] >= 0) table[ROW[j] + 1] += table[ROW[j]];
}
