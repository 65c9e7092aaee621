// A product that goes through memory to a later sum is rounded twice, and a register would let llc
// or ptxas fuse the two. The copy seals it on the way. A stored sum needs no seal.
//
// RUN: %rolled_ir %s -o - | %opt -passes=ptx-load-opt -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc -fp-contract=fast < %t.ll -o %t.ptx
// RUN: %expect stores_sum=some-vector stores_product=some-vector < %t.ptx
// RUN: not grep fma %t.ptx
// RUN: %if nvdisasm %{ %ptxas %t.ptx -o %t.cubin && %cuda_path/bin/nvdisasm %t.cubin | not grep FFMA %}

// CHECK-LABEL: @stores_sum(
// CHECK-NOT: bitcast float
// CHECK: {{^}}ptx.batch:
// CHECK-NOT: bitcast float
KERNEL stores_sum(float *y, float *total, const float *in, int n) {
  for (int j = 0; j < n; j++) {
    float v = in[TID * n + j];
    total[TID] = y[TID] + v;
    y[TID] = v + 3;
  }
}

// CHECK-LABEL: @stores_product(
// CHECK: {{^}}ptx.batch:
// CHECK: %nctaid.z
// CHECK: seal
KERNEL stores_product(float *y, float *total, const float *in, int n) {
  for (int j = 0; j < n; j++) {
    float v = in[TID * n + j];
    total[TID] = y[TID] + v;
    y[TID] = v * 3;
  }
}
