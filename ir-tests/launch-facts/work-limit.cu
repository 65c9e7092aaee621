// A program with too many chains of calls still gets the facts that do not depend on them.
// RUN: %host_ir -O1 %s -o - | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: %summarize %t | FileCheck %s --match-full-lines --implicit-check-not=distinct

// REMARK: calls of _Z4tree{{.*}} are not followed, to stay within the work limit
template <int Depth> NOINLINE void tree(float **slot) {
  if constexpr (Depth > 0)
    tree<Depth - 1>(slot), tree<Depth - 1>(slot);
  else
    *slot = (float *)((uintptr_t)*slot ^ input());
}

// CHECK-DAG: apart: distinct(0/1) confined(0 1) align(256 256)
KERNEL(apart)
// CHECK-DAG: involved: distinct() confined(0) align(256 1)
KERNEL(involved)
int main() {
  float *a = fresh(), *b = fresh(), *c = fresh();
  tree<24>(&c);
  LAUNCH(apart, a, b);
  LAUNCH(involved, a, c);
}
