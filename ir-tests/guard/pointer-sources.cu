// A guard can test pointers that come in a struct, a lambda or constant memory, and works in a
// callee. It cannot test a pointer that each iteration loads anew.
//
// RUN: %rolled_ir %s -o - | %opt -passes='ptx-load-opt<hints=off>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc < %t.ll | %expect in_struct=some-vector in_struct=some-nc in_constant=some-vector \
// RUN:   in_lambda=some-vector in_callee=some-vector per_iteration=no-vector

struct Views { float *out, *in; };
__constant__ Views constant;

// CHECK-LABEL: @in_struct(
// CHECK: = load <4 x {{.*}} !invariant.load
// CHECK: {{^}}ptx.store:
KERNEL in_struct(Views v, int n) {
  for (int j = 0; j < n; j++) v.out[TID] += v.in[TID * n + j];
}

// CHECK-LABEL: @in_constant(
// CHECK: = load <4 x
// CHECK: {{^}}ptx.store:
KERNEL in_constant(int n) {
  for (int j = 0; j < n; j++) constant.out[TID] += constant.in[TID * n + j];
}

// Other files may call this one, so only its private copy, at the end, changes.
// CHECK-LABEL: @accumulate(
// CHECK-NOT: = load <4 x
CALLEE void accumulate(float *out, const float *row, int n) {
  for (int j = 0; j < n; j++) *out += row[j];
}
KERNEL in_callee(float *out, const float *in, int n) {
  if (TID < n) accumulate(out + TID, in + TID * n, n);
}

// CHECK-LABEL: @per_iteration(
// CHECK-NOT: = load <4 x
KERNEL per_iteration(Views *v, int n) {
  for (int j = 0; j < n; j++) v->out[TID] += v[n * j].in[TID * n + j];
}

// CHECK-LABEL: define {{.*}}in_lambda
// CHECK: = load <4 x {{.*}} !invariant.load
// CHECK: {{^}}ptx.store:
template <class Body> __attribute__((global)) void in_lambda(Body body, int n) {
  for (int j = 0; j < n; j++) body(TID, TID * n + j);
}
void *instance(float *out, const float *in) {
  auto body = [=] __device__(int i, int k) { out[i] += in[k]; };
  return (void *)in_lambda<decltype(body)>;
}

// CHECK-LABEL: define internal {{.*}}accumulate
// CHECK: = load <4 x
// CHECK: {{^}}ptx.store:
