// A loop that ends on loaded data points to `read-ahead` exactly where that widens its loads.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt %t.in.ll -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='use read-ahead'
// RUN: %llc < %t.bc | %expect no-vector
// RUN: %opt -passes='ptx-load-opt<read-ahead>' -pass-remarks-missed=ptx-load-opt %t.in.ll -o %t.bc 2>&1 | not grep 'use read-ahead'
// RUN: %llc < %t.bc | %expect length=some-vector compare=some-vector find=some-vector column=no-vector sized=no-vector

KERNEL length(int *out, const char *text, long pitch) {
  long j = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} loads decide where the loop ends, so none is read before its turn; use read-ahead{{$}}
  while (text[TID * pitch + j]) j++;
  out[TID] = j;
}

KERNEL compare(int *out, const char *a, const char *b, long pitch) {
  long j = 0;
  // CHECK: :[[@LINE+1]]:{{.*}}; use read-ahead{{$}}
  while (j < pitch && a[TID * pitch + j] == b[TID * pitch + j]) j++;
  out[TID] = j;
}

KERNEL find(int *out, const int *keys, int key, long n) {
  long j = 0;
  // CHECK: :[[@LINE+1]]:{{.*}}; use read-ahead{{$}}
  while (j < n && keys[TID * n + j] != key) j++;
  out[TID] = j;
}

KERNEL column(int *out, const int *keys, long n) {
  long j = 0;
  while (keys[TID + j * n]) j++;
  out[TID] = j;
}

// LLVM knows where a variable ends, so nothing may be read past that.
__device__ char words[1 << 20];
KERNEL sized(int *out, long pitch) {
  long j = 0;
  while (words[TID * pitch + j]) j++;
  out[TID] = j;
}
