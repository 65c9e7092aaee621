// sm_100 loads 256 bits at once from PTX 8.8 on. An older PTX version or chip stays at 128.
//
// REQUIRES: llvm-ge-21, cuda
// DEFINE: %{chip} =
// DEFINE: %{ptx} =
// DEFINE: %{hints} = off
// DEFINE: %{build} = %any_chip_ir --cuda-gpu-arch=%{chip} --cuda-feature=%{ptx} %s -o - \
// DEFINE:   | %opt -passes='ptx-load-opt<hints=%{hints}>' -S -o %t.ll \
// DEFINE:   && llc -mcpu=%{chip} -mattr=%{ptx} %t.ll -o %t.ptx && %cuda_path/bin/ptxas -arch=%{chip} %t.ptx -o %t.cubin
//
// REDEFINE: %{chip} = sm_100
// REDEFINE: %{ptx} = +ptx87
// RUN: %{build}
// RUN: cat %t.ll %t.ptx | FileCheck %s --check-prefix=NARROW --implicit-check-not='{{<8 x|v8\.|v4\.b64}}'
//
// REDEFINE: %{chip} = sm_90
// REDEFINE: %{ptx} = +ptx88
// RUN: %{build}
// RUN: cat %t.ll %t.ptx | FileCheck %s --check-prefix=NARROW --implicit-check-not='{{<8 x|v8\.|v4\.b64}}'
//
// REDEFINE: %{chip} = sm_100
// RUN: %{build}
// RUN: cat %t.ll %t.ptx | FileCheck %s --check-prefix=WIDE
//
// REDEFINE: %{hints} = auto
// RUN: %{build}
// RUN: FileCheck %s --check-prefix=HINTED < %t.ptx

// NARROW: = load <4 x {{.*}} align 16
// NARROW: ld.global.nc.{{v4.b32|v2.b64}}
// WIDE: = load <8 x {{.*}} align 32
// WIDE: ld.global.nc.{{v8.b32|v4.b64}}
// HINTED: ld.global.nc.L2::{{128|256}}B.v8.b32
KERNEL row_sum(float *__restrict__ out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
