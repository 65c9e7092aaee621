// `.L2::256B` is emitted only where both the chip and the PTX version have it.
//
// DEFINE: %{chip} =
// DEFINE: %{ptx} =
// DEFINE: %{build} = %any_chip_ir --cuda-gpu-arch=%{chip} %s -o - | sed 's/+ptx78/%{ptx}/' \
// DEFINE:   | %opt -passes=ptx-load-opt -S -o %t.ll && llc -mcpu=%{chip} -mattr=%{ptx} %t.ll -o %t.ptx \
// DEFINE:   && %expect some-vector < %t.ptx
//
// REDEFINE: %{chip} = sm_80
// REDEFINE: %{ptx} = +ptx74
// RUN: %{build}
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s < %t.ptx
// RUN: %if cuda %{ %cuda_path/bin/ptxas -arch=sm_80 %t.ptx -o %t.cubin %}
//
// REDEFINE: %{ptx} = +ptx73
// RUN: %{build}
// RUN: not grep L2:: %t.ll %t.ptx
//
// REDEFINE: %{chip} = sm_75
// REDEFINE: %{ptx} = +ptx74
// RUN: %{build}
// RUN: not grep L2::256B %t.ll %t.ptx

// CHECK: ld.global{{(.nc)?}}.L2::256B.v4.b32
KERNEL row_sum(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
  out[TID] = sum;
}
