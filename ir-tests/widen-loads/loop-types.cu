// A row of each element size is loaded 128 bits at a time, unless it is volatile.
//
// DEFINE: %{type} =
// DEFINE: %{check} = %unrolled_ir -DT=%{type} %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll \
// DEFINE:   && FileCheck %s < %t.ll && %llc < %t.ll | %expect plain=some-vector polled=no-vector
//
// REDEFINE: %{type} = char
// RUN: %{check}
// REDEFINE: %{type} = short
// RUN: %{check}
// REDEFINE: %{type} = long
// RUN: %{check}
// clang before 19 has no _Float16 for this target.
// REDEFINE: %{type} = _Float16
// RUN: %if llvm-ge-19 %{ %{check} %}
// REDEFINE: %{type} = double
// RUN: %{check}

// CHECK-LABEL: @plain(
// CHECK: = load <{{.*}} align 16
KERNEL plain(T *out, const T *in, int n) {
  T sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}

// CHECK-LABEL: @polled(
// CHECK-NOT: = load {{(volatile )?}}<
KERNEL polled(T *out, const volatile T *in, int n) {
  T sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
