// A clone is reported at its call. A callee that stays untagged says that its callers are the reason.
//
// RUN: %rolled_ir -gline-tables-only %s -o - \
// RUN:   | %opt -passes=ptx-load-opt -pass-remarks=ptx-load-opt -pass-remarks-missed=ptx-load-opt -S -o %t.ll 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect distinct=all-nc may_overlap=no-nc

// IR: !invariant.load
static __device__ __attribute__((noinline)) int get(const int *p) {
  // CHECK-DAG: cloned.cu:[[@LINE+2]]:{{[0-9]+}}: tagged the load of `p` as invariant (source: proof)
  // CHECK-DAG: cloned.cu:[[@LINE+1]]:{{[0-9]+}}: load of `p` not tagged: a caller may pass memory that the launch writes; use __restrict__ on the kernel's parameters
  return p[TID];
}

// CHECK-DAG: cloned.cu:[[@LINE+1]]:{{[0-9]+}}: gave `{{.*}}get{{.*}}` a copy that knows what this call passes
KERNEL distinct(int *__restrict__ out, const int *in) { out[TID] = get(in); }

KERNEL may_overlap(int *out, const int *in) { out[TID] = get(in); }
