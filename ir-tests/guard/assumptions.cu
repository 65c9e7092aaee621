// Each assume- option takes its own test out of the guard.
//
// RUN: %unrolled_ir -fno-slp-vectorize %s -o %t.in.ll
// DEFINE: %{options} =
// DEFINE: %{run} = %opt -passes='ptx-load-opt<%{options}>' -pass-remarks=. -S %t.in.ll -o %t.ll 2>&1
//
// RUN: %{run} | FileCheck %s --check-prefix=NEITHER
// NEITHER: the guard tests: `in` and `out` do not overlap, `in` is aligned to 16 bytes, `out` is aligned to 16 bytes{{$}}
//
// REDEFINE: %{options} = assume-noalias
// RUN: %{run} | FileCheck %s --check-prefix=NOALIAS
// RUN: %llc < %t.ll | %expect all-nc some-vector keeps-scalar
// NOALIAS: the guard tests: `in` is aligned to 16 bytes, `out` is aligned to 16 bytes{{$}}
//
// REDEFINE: %{options} = assume-align=16
// RUN: %{run} | FileCheck %s --check-prefix=ALIGN
// RUN: %llc < %t.ll | %expect keeps-plain some-vector keeps-scalar
// ALIGN: the guard tests: `in` and `out` do not overlap{{$}}
//
// REDEFINE: %{options} = assume-noalias;assume-align=16
// RUN: %{run} | FileCheck %s --check-prefix=BOTH --implicit-check-not=guard
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=ptx.fast < %t.ll
// RUN: %llc < %t.ll | %expect all-nc vector
// BOTH: widened loads of `in` to 128 bits (source: the user's assertion)
// IR: = load <4 x {{.*}} align 16, !invariant.load

KERNEL scale(float *out, const float *in) {
  for (int k = 0; k < 4; k++) out[4L * TID + k] = 2 * in[4L * TID + k];
}
