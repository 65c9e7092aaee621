// Stock and the plugin's own choices are built again from a saved module just as clang built them.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} =
// DEFINE: %{options} =
// DEFINE: %{clang} = %clang -x cuda --cuda-device-only -w -nocudainc -nocudalib --cuda-gpu-arch=sm_90 \
// DEFINE:   --cuda-feature=+ptx78 -include %S/../guard/Inputs/device.h -O3 -S %{flags} %s
// DEFINE: %{check} = rm -rf saved work && %{clang} -o stock.ptx \
// DEFINE:   && env 'PTX_LOAD_OPT=save=saved;%{options}' %{clang} -fpass-plugin=%plugin -o own.ptx \
// DEFINE:   && %expect dot=some-vector < own.ptx && %tune --build-only --budget 0 --kernel dot --folder work \
// DEFINE:   && %python %inputs/same_code.py work stock.ptx own.ptx

// RUN: %{check}
// REDEFINE: %{flags} = -ffp-contract=off -O2
// RUN: %{check}
// REDEFINE: %{flags} = -ffast-math -fgpu-rdc
// REDEFINE: %{options} = assume-noalias;max-registers=48
// RUN: %{check}
// REDEFINE: %{flags} = -mllvm -nvptx-prec-divf32=0
// REDEFINE: %{options} = llvm-flag=-nvptx-prec-divf32=0
// RUN: %{check}

KERNEL other(float *out, const float *in) { out[TID] = in[TID] * 2; }

KERNEL dot(float *out, const float *a, const float *b, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) sum += a[TID * n + j] * b[j];
  out[TID] = sum / *b;
}
