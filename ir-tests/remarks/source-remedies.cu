// Each remedy in CUDA source changes its load once it is written there, and is then offered no more.
//
// RUN: %unrolled_ir -gline-tables-only %s -o - | %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=__restrict__
// RUN: %llc < %t.bc | %expect plain=no-nc partly=keeps-plain member=no-nc fenced=no-nc crowded=no-vector carries=no-vector
//
// RUN: %unrolled_ir -DFOLLOWED %s -o - | %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -o %t.bc 2>&1 \
// RUN:   | not grep -E '__restrict__|__launch_bounds__|pragma|`in` not tagged.*__ldg'
// RUN: %llc < %t.bc | %expect plain=all-nc partly=all-nc fenced=all-nc crowded=some-vector carries=some-vector

#ifdef FOLLOWED
#define RESTRICT __restrict__
#define LOAD(p) __nvvm_ldg_i(p)
#define BOUNDS __attribute__((launch_bounds(256)))
#define ROLLED _Pragma("unroll 1")
#else
#define RESTRICT
#define LOAD(p) *(p)
#define BOUNDS
#define ROLLED
#endif

// CHECK-DAG: :[[@LINE+1]]:{{.*}}; use guards=always, or __restrict__ on the kernel's parameters{{$}}
KERNEL plain(int *RESTRICT out, const int *RESTRICT in) { out[TID] = in[TID]; }

KERNEL partly(int *RESTRICT out, const int *__restrict__ a, const int *RESTRICT b) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} load of `b` not tagged: {{.*}} __restrict__ on the kernel's other parameters{{$}}
  out[TID] = a[TID] + b[TID];
}

// clang ignores it on a member.
struct Views { int *__restrict__ out; const int *__restrict__ in; };
// CHECK-DAG: :[[@LINE+1]]:{{.*}}; use guards=always, or assume-noalias if no pointers overlap{{$}}
KERNEL member(Views views) { views.out[TID] = views.in[TID]; }

KERNEL fenced(int *out, const int *in) {
  __nvvm_membar_sys();
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}; use __ldg if the data cannot change{{$}}
  out[TID] = LOAD(in + TID);
}

KERNEL fenced_and_written(int *both) {
  __nvvm_membar_sys();
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} other grids or the host{{$}}
  both[TID]++;
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}}; use __launch_bounds__(256) if no block is larger{{$}}
KERNEL BOUNDS crowded(int *out, const int *in, int n) {
  int kept[56];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("mov.u32 %0, %%clock;" : "=r"(kept[k]));
  int sum = 0;
  for (int j = 0; j < n; j++) sum += in[TID * n + j];
#pragma unroll
  for (int k = 0; k < 56; k++) asm volatile("" ::"r"(kept[k]));
  if (sum) __builtin_trap();
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}} unrolls its loop; use `#pragma unroll 1` on the loop{{$}}
KERNEL carries(float *__restrict__ out, const float *__restrict__ in, int n) {
  float state = 0;
  ROLLED
  for (int j = 0; j < n; j++) state = (state + in[TID * n + j]) * 0.9f;
  out[TID] = state;
}
