// A nest with checks is entered only if it will store more than once, where its entry can tell.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes=ptx-load-opt -S %t.in.ll | FileCheck %s

#define OUT out[int(TID)]
#define CLAMPED(u) (u + int(TID) < n ? u + int(TID) : n)

// CHECK-LABEL: @window(
// CHECK-DAG: icmp ne i32 1, %rows
// CHECK-DAG: icmp ne i32 1, %n
// CHECK: br i1 %{{.*}}, label %ptx.repeats, label %ptx.slow
KERNEL window(float *out, const float *in, int rows, int n) {
  for (int v = 0; v < rows; v++)
    for (int u = 0; u < n; u++) OUT += in[v * n + CLAMPED(u)];
}

// The inner loop's length is known only inside the nest.
// CHECK-LABEL: @triangle(
// CHECK-NOT: ptx.repeats
// CHECK: {{^}}ptx.nest:
KERNEL triangle(float *out, const float *in, int n) {
  for (int v = 0; v < n; v++)
    for (int u = 0; u <= v * v; u++) OUT += in[v * n + CLAMPED(u)];
}
