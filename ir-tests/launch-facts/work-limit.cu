// A program with too many chains of calls still gets the facts that do not depend on them.
// RUN: %host_ir -O1 %s -o - | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: %summarize %t | FileCheck %s --match-full-lines --implicit-check-not=distinct
//
// A tree of calls that allocate nothing is followed to the end, as its calls repeat.
// RUN: %host_ir -O1 %s -DREPEATS -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t;whole-program>'
// RUN: %summarize %t | FileCheck %s --match-full-lines --check-prefix=ALL
//
// The limit is the user's to set.
// RUN: %host_ir -O1 %s -DDEPTH=8 -o %t.ll
// RUN: %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program;work-limit=2000>' %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOW
// RUN: %summarize %t | FileCheck %s --match-full-lines --implicit-check-not=distinct
// RUN: %opt -disable-output -passes='ptx-launch-facts<out=%t;whole-program;work-limit=2000000>' %t.ll
// RUN: %summarize %t | FileCheck %s --match-full-lines --check-prefix=ALL
// LOW: to stay within the work limit of 2000 steps; raise it with work-limit=N
// ALL: involved: distinct(0/1) confined(0 1) align(256 256)

#ifndef DEPTH
#define DEPTH 24
#endif

static void leaf(float **slot) {
#ifndef REPEATS
  *(void *volatile *)malloc(8) = nullptr;
#endif
  *slot += 64 * input();
}

// REMARK: calls of _Z4tree{{.*}} are not followed, to stay within the work limit
template <int Depth> NOINLINE void tree(float **slot) {
  if constexpr (Depth > 0)
    tree<Depth - 1>(slot), tree<Depth - 1>(slot);
  else
    leaf(slot);
}

// CHECK-DAG: apart: distinct(0/1) confined(0 1) align(256 256)
KERNEL(apart)
// CHECK-DAG: involved: distinct() confined(0) align(256 1)
KERNEL(involved)
int main() {
  float *a = fresh(), *b = fresh(), *c = fresh();
  tree<DEPTH>(&c);
  LAUNCH(apart, a, b);
  LAUNCH(involved, a, c);
}
