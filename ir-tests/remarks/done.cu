// Each kind of change is reported at its source line, with the source of the fact that allows it.
//
// RUN: %rolled_ir -gline-tables-only %s -o - | %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -S -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %llc < %t.ll | %expect proved=all-nc proved=vector guarded=some-nc guarded=some-vector unchanged=no-nc

struct alignas(8) Pair { int a, b; };

// IR-LABEL: @proved(
// IR: = load <2 x i32>{{.*}} !invariant.load
KERNEL proved(int *__restrict__ out, const Pair *in) {
  // CHECK-COUNT-2: remark: {{.*}}done.cu:[[@LINE+2]]:{{[0-9]+}}: tagged the load of `in` as invariant (source: proof)
  // CHECK: remark: {{.*}}done.cu:[[@LINE+1]]:{{[0-9]+}}: widened loads of `in` to 64 bits (source: proof)
  out[TID] = in[TID].a + in[TID].b;
}

// IR-LABEL: @guarded(
// IR: ptx.batch
KERNEL guarded(int *out, const int *in, int n) {
  for (int j = 0; j < n; j++)
    // CHECK: remark: {{.*}}done.cu:[[@LINE+6]]:{{[0-9]+}}: made a fast copy of this loop that issues the loads of {{[0-9]+}} iterations together
    // CHECK-SAME: and keeps `out` in registers (source: run-time guard); the guard tests: `in` and `out` do not overlap, `in` is aligned to 16 bytes
    // CHECK: remark: {{.*}}done.cu:[[@LINE+4]]:{{[0-9]+}}: tagged the load of `in` as invariant (source: run-time guard)
    // CHECK: remark: {{.*}}done.cu:[[@LINE+3]]:{{[0-9]+}}: widened loads of `in` to 128 bits (source: run-time guard)
    // CHECK: remark: {{.*}}done.cu:[[@LINE+2]]:{{[0-9]+}}: loads of `in` coalesced across {{[248]}} lanes
    // CHECK: remark: {{.*}}done.cu:[[@LINE+1]]:{{[0-9]+}}: gave loads of `in` the cache hint .L2::256B
    out[TID] += in[TID * n + j];
}

KERNEL unchanged(int *out, const int *in) { out[TID] = in[TID]; }
