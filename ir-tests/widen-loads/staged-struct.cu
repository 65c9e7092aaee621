// A struct that passes through a local variable is loaded and stored in vectors, unless it is volatile.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll

struct Record {
  float x;
  int rest[11];
};

// CHECK-LABEL: @staged(
// CHECK-NOT: alloca
// CHECK-COUNT-3: = load <4 x
// CHECK-COUNT-3: store <4 x
KERNEL staged(Record *out, Record *in) {
  Record record = in[TID];
  record.x *= 2;
  out[TID] = record;
}

// CHECK-LABEL: @watched(
// CHECK: alloca
// CHECK: load volatile
KERNEL watched(Record *out, Record *in) {
  Record record = in[TID];
  record.x = *(volatile int *)&record.rest[3];
  out[TID] = record;
}
