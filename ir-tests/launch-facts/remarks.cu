// A remark names the launch that defeated a proof: by its line, or else by its rank.
// RUN: %host_ir -O0 -gline-tables-only %s -o %t.0.ll
// RUN: %host_ir -O3 -gline-tables-only %s -o %t.3.ll
// RUN: %host_ir -O0 %s -o %t.bare.ll
// RUN: %opt -disable-output -pass-remarks=. -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' %t.0.ll 2>&1 | FileCheck %s
// RUN: %opt -disable-output -pass-remarks=. -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' %t.3.ll 2>&1 | FileCheck %s
// RUN: %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' %t.bare.ll 2>&1 | FileCheck %s --check-prefix=BARE

struct Pair {
  float *a, *b;
};
KERNEL(proved)
KERNEL(in_place)
KERNEL(in_callee)
KERNEL(untraced)
KERNEL(exposed)
KERNEL(escaped)
KERNEL(unused)
extern "C" __global__ void in_struct(Pair) {}

extern "C" NOINLINE void step(float *a, float *b) {
  // CHECK-DAG: kernel in_callee: argument 0 and argument 1 may lie in one allocation at the launch at {{.*}}remarks.cu:[[@LINE+1]] in step, called at {{.*}}remarks.cu:[[@LINE+7]] in main
  LAUNCH(in_callee, a, b);
}

int main() {
  float *a = fresh(), *b = fresh(), *c = fresh(), *d = fresh();
  step(a, b);
  step(b, b);

  // CHECK-DAG: kernel proved: launch sites show the allocations of 2 of 2 pointers, and that 1 of 1 pairs differ
  LAUNCH(proved, a, b);

  LAUNCH(in_place, a, b);
  // CHECK-DAG: kernel in_place: argument 0 and argument 1 may lie in one allocation at the launch at {{.*}}remarks.cu:[[@LINE+2]] in main
  // BARE: kernel in_place: argument 0 and argument 1 may lie in one allocation at the launch in main (number 2 of 3)
  LAUNCH(in_place, a, a);
  LAUNCH(in_place, b, a);

  // CHECK-DAG: kernel in_struct: argument 0 and the pointer at byte 8 of argument 0 may lie in one allocation at the launch at {{.*}}remarks.cu:[[@LINE+1]] in main
  LAUNCH(in_struct, Pair{a, a + 1});

  // CHECK-DAG: kernel untraced: argument 1 is not traced to an allocation at the launch at {{.*}}remarks.cu:[[@LINE+2]] in main: it depends on the call of foreign at {{.*}}remarks.cu:[[@LINE+1]] in main
  float *unknown = foreign();
  LAUNCH(untraced, a, unknown);

  // CHECK-DAG: kernel exposed: the device may have another way to the allocation of argument 1 at the launch at {{.*}}remarks.cu:[[@LINE+1]] in main: its address escapes through the call of unseen at {{.*}}remarks.cu:[[@LINE+2]] in main
  LAUNCH(exposed, a, c);
  unseen(c);

  LAUNCH(escaped, d, d);
  // CHECK-DAG: kernel escaped: no facts, because its address escapes through the call of unseen at {{.*}}remarks.cu:[[@LINE+1]] in main
  unseen((void *)escaped);

  // CHECK-DAG: kernel unused: no facts, because the host never launches it
}
