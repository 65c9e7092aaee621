// Local arrays of loaded values go into registers, whatever indexes them. Others stay in memory.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// RUN: %opt -passes='function(sroa,simplifycfg),ptx-load-opt' -S %t.ll | FileCheck %s --check-prefix=IR
// CHECK: {{^}}  skipped: 0 (

// IR-LABEL: @filled_in_a_loop(
// IR-NOT: alloca
// launch: args=A,B,{0,1,5,6}
// expect: tag
KERNEL filled_in_a_loop(u32 *restrict in, u32 *restrict out, long n) {
  u32 kept[6];
  EACH(i, n) kept[i] = in[i];
  EACH(i, n) out[i] = kept[n - 1 - i];
}

// IR-LABEL: @indexed_by_itself(
// IR-NOT: alloca
// launch: args=A,B,{0,1,2,3}
// expect: tag
KERNEL indexed_by_itself(u32 *restrict in, u32 *restrict out, long i) {
  u32 kept[4] = {in[0], in[2], in[4], in[6]};
  *out = kept[kept[i] & 3] + BYTE(kept, 4 * i + 1);
}

// IR-LABEL: @computed(
// IR: alloca
// launch: args=A,B,3
// expect: tag
KERNEL computed(float *restrict in, float *restrict out, long i) {
  float kept[4] = {in[0] * in[1], in[2], in[4], in[6]};
  *out = kept[i] + in[7];
}

// IR-LABEL: @across_two_elements(
// IR: alloca
// launch: args=A,B,{0,5}
// expect: tag
KERNEL across_two_elements(u32 *restrict in, u32 *restrict out, long i) {
  u32 kept[4] = {in[0], in[2], in[4], in[6]};
  *out = *(packed32 *)((u8 *)kept + i);
}
