// A guard tests only what the launches leave open.
// RUN: %device_ir -O2 -fno-discard-value-names %s -o %t.ll
// DEFINE: %{launch} =
// DEFINE: %{run} = %host_ir -O2 %s -DARGUMENTS='%{launch}' -o - \
// DEFINE:   | %opt -disable-output -passes='ptx-launch-facts<out=%t.facts;whole-program>' && \
// DEFINE:   %opt -passes='ptx-load-opt<facts=%t.facts>' -pass-remarks=. -S %t.ll -o %t.out.ll 2> %t.remarks

// REDEFINE: %{launch} = foreign(), foreign()
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=UNKNOWN < %t.remarks
// UNKNOWN: the guard tests: `in` and `out` do not overlap, `in` is aligned to 16 bytes, `out` is aligned to 16 bytes{{$}}
// RUN: grep ptx.fast %t.out.ll

// REDEFINE: %{launch} = a, a + 1024
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=SLICES < %t.remarks
// SLICES: the guard tests: `in` and `out` do not overlap{{$}}

// REDEFINE: %{launch} = a + 1, b
// RUN: %{run}
// RUN: FileCheck %s --check-prefix=MISALIGNED < %t.remarks
// MISALIGNED: the guard tests: `in` is aligned to 16 bytes{{$}}

// REDEFINE: %{launch} = a, b
// RUN: %{run}
// RUN: not grep ptx.fast %t.out.ll
// RUN: %llc < %t.out.ll | %expect all-nc
// RUN: %llc < %t.out.ll | %expect vector

extern "C" __global__ void scale(const float *in, float *out) {
  size_t first = thread() * size_t(4);
  for (int i = 0; i < 4; i++)
    out[first + i] = 2 * in[first + i];
}

#ifndef __CUDA_ARCH__
int main() {
  float *a = fresh(), *b = fresh();
  LAUNCH(scale, ARGUMENTS);
}
#endif
