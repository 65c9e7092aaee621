// A loop over records with an unused last field gets one vector for a record, if it only reads them.
//
// RUN: %rolled_ir -fno-slp-vectorize %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | FileCheck %s --check-prefix=PTX

struct Record { float x, y, z, unused; };

// CHECK-LABEL: @reads(
// CHECK: = load <4 x {{.*}} align 16
// PTX-LABEL: .entry reads(
// PTX: ld.global{{(.nc)?}}.{{v4.[bfu]32|v2.[bu]64}}
KERNEL reads(float *out, Record *records, int n) {
  Record *row = records + TID * n;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += row[j].x + row[j].y + row[j].z;
  out[TID] = sum;
}

// Another thread may own the unused field.
// CHECK-LABEL: @writes(
// CHECK-NOT: store <{{4 x (i32|float)|2 x i64}}>
// PTX-LABEL: .entry writes(
// PTX-NOT: st.global.{{v4|v2.[bu]64}}
KERNEL writes(float value, Record *records, int n) {
  Record *row = records + TID * n;
  for (int j = 0; j < n; j++) row[j].x = row[j].y = row[j].z = value;
}
