// A row that is written gets wide accesses at any pitch, after single iterations that align it.
//
// RUN: %rolled_ir -g1 %s -o %t.in.ll
// RUN: %plan 'depth = 4'
// RUN: %planned | grep 'made a fast copy of this loop' | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %plan 'depth = 4' 'peel = false'
// RUN: %planned | FileCheck %s --check-prefix=OFF --implicit-check-not='single iterations'
// RUN: %plan 'depth = 4' 'peel = true'
// RUN: %planned | grep 'single iterations' | FileCheck %s --check-prefix=ON

// CHECK: [[@LINE+8]]:{{.*}} it first runs single iterations until `data` is aligned
// OFF: [[@LINE+7]]:{{.*}} `data` is aligned to 16 bytes
// ON: [[@LINE+6]]:
// IR-LABEL: @in_place(
// IR: {{^}}ptx.peel:
// IR: store <4 x i32>
KERNEL in_place(int *data, long pitch, int n) {
  int *row = data + TID * pitch;
  for (int j = 0; j < n; j++) row[j] = row[j] * 3 + j;
}

// CHECK: [[@LINE+3]]:{{.*}} `out` and `in` are aligned alike
// ON: [[@LINE+2]]:
KERNEL copy(int *out, const int *in, long pitch, int n) {
  for (int j = 0; j < n; j++) out[TID * pitch + j] = in[TID * pitch + j] + j;
}

// Unless asked for, a row that is only loaded has its windows, and lanes stay together along a column.
// CHECK-NOT: single iterations
// ON: [[@LINE+3]]:
KERNEL sum(int *out, const int *in, long pitch, int n) {
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * pitch + j];
  out[TID] = sum;
}

// ON: [[@LINE+2]]:
KERNEL transpose(int *out, const int *in, long pitch, int n) {
  for (int j = 0; j < n; j++) out[TID * pitch + j] = in[j * pitch + TID];
}
