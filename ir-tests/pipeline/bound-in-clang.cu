// The bound on a changed kernel reaches the PTX when one process optimizes and prints it, although
// LLVM's passes have by then asked for the kernel's annotations, and cached the answer.
//
// DEFINE: %{compile} = %clang -x cuda -w -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 \
// DEFINE:   --cuda-device-only -O3 -fpass-plugin=%plugin -S %s -o -
// RUN: %{compile} | FileCheck %s
// RUN: %{compile} -gline-tables-only | FileCheck %s --check-prefixes=CHECK,LINES

// CHECK: .global {{.*}} scale
// CHECK: .entry rows(
// CHECK: .maxnreg 32
// LINES: .loc
// CHECK: ld.global{{.*}}.v4.
__attribute__((device)) int scale = 3;

extern "C" __attribute__((global)) void rows(int *out, const int *in, int n) {
  int row = __nvvm_read_ptx_sreg_tid_x(), sum = 0;
  for (int j = 0; j < n; j++) sum += in[row * n + j];
  out[row] = scale * sum;
}
