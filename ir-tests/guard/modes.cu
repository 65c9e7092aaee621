// guards=never tests nothing, the default guards what pays, and guards=always also what gains only `.nc`.
//
// RUN: %rolled_ir %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<guards=never>' -S %t.in.ll -o %t.never.ll
// RUN: FileCheck %s --implicit-check-not=ptx.fast < %t.never.ll
// RUN: %llc < %t.never.ll | %expect no-nc no-vector
//
// RUN: %opt -passes=ptx-load-opt -S %t.in.ll -o %t.ll
// RUN: FileCheck %s --check-prefixes=CHECK,PAYS --implicit-check-not=ptx.fast: < %t.ll
// RUN: %llc < %t.ll | %expect accumulates=some-nc accumulates=keeps-plain copies=no-nc
// RUN: %opt -passes='ptx-load-opt<guards=profitable>' -S %t.in.ll | diff %t.ll -
//
// RUN: %opt -passes='ptx-load-opt<guards=always>' -S %t.in.ll -o %t.always.ll
// RUN: FileCheck %s --check-prefixes=CHECK,PAYS,ALWAYS < %t.always.ll
// RUN: %llc < %t.always.ll | %expect accumulates=some-nc copies=some-nc copies=keeps-plain

// CHECK-LABEL: @accumulates(
// PAYS: {{^}}ptx.fast:
KERNEL accumulates(float *out, const float *in, int n) {
  for (int j = 0; j < n; j++) out[TID] += in[TID * n + j];
}

// CHECK-LABEL: @copies(
// ALWAYS: {{^}}ptx.fast:
// ALWAYS: !invariant.load
KERNEL copies(float *out, const float *in, int n) { out[TID] += in[TID * n]; }
