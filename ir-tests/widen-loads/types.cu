// Sixteen aligned bytes of each type become one load and one store. With less alignment, they do not.
//
// DEFINE: %{type} =
// DEFINE: %{check} = %unrolled_ir -fno-slp-vectorize -DT=%{type} %s -o - \
// DEFINE:   | %opt -passes='ptx-load-opt<guards=never>' -S -o %t.ll \
// DEFINE:   && FileCheck %s --check-prefix=NARROW < %t.ll && %llc < %t.ll | %expect no-vector \
// DEFINE:   && %opt -passes='ptx-load-opt<guards=never;assume-align=16>' -S %t.ll -o %t.wide.ll \
// DEFINE:   && FileCheck %s < %t.wide.ll && %llc < %t.wide.ll | FileCheck %s --check-prefix=PTX
//
// REDEFINE: %{type} = char
// RUN: %{check}
// REDEFINE: %{type} = short
// RUN: %{check}
// REDEFINE: %{type} = int
// RUN: %{check}
// REDEFINE: %{type} = long
// RUN: %{check}
// clang before 19 has no _Float16 for this target.
// REDEFINE: %{type} = _Float16
// RUN: %if llvm-ge-19 %{ %{check} %}
// REDEFINE: %{type} = float
// RUN: %{check}
// REDEFINE: %{type} = double
// RUN: %{check}

// CHECK-LABEL: @reverse(
// CHECK-NOT: = load
// CHECK: = load <{{.*}} align 16
// CHECK-NOT: {{= load|store }}
// CHECK: store <{{.*}} align 16
// CHECK-NOT: {{= load|store }}

// NARROW-LABEL: @reverse(
// NARROW-NOT: {{load|store}} <

// PTX-NOT: ld.global
// PTX: ld.global.nc.{{v4.[bfu]32|v2.[bfu]64}}
// PTX-NOT: {{ld|st}}.global
// PTX: st.global.{{v4.[bfu]32|v2.[bfu]64}}
// PTX-NOT: {{ld|st}}.global
KERNEL reverse(T *__restrict__ out, const T *in) {
  constexpr int count = 16 / sizeof(T);
  for (int k = 0; k < count; k++) out[k] = in[count - 1 - k];
}
