// The file has a launch's grid and block where they are constant in every launch.
// RUN: %host_ir -O0 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.0;whole-program>'
// RUN: %host_ir -O3 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.3;whole-program>'
// RUN: %host_ir -O3 %s --target=aarch64-linux-gnu -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t.arm;whole-program>'
// RUN: %device_ir -O2 %s -o %t.ll
// DEFINE: %{check} = FileCheck %s --implicit-check-not='at most'
// RUN: env PTX_LOAD_OPT=facts=%t.0 %opt -disable-output -passes='print<ptx-memory>' %t.ll 2>&1 | %{check}
// RUN: env PTX_LOAD_OPT=facts=%t.3 %opt -disable-output -passes='print<ptx-memory>' %t.ll 2>&1 | %{check}
// RUN: env PTX_LOAD_OPT=facts=%t.arm %opt -disable-output -passes='print<ptx-memory>' %t.ll 2>&1 | %{check}

// CHECK-LABEL: kernel in_three_axes:
// CHECK-NEXT: grid: at most 30
// CHECK-NEXT: block: at most 128
// CHECK-NEXT: threads: at most 3840
KERNEL(in_three_axes)

// CHECK-LABEL: kernel twice:
// CHECK-NEXT: grid: at most 100
// CHECK-NEXT: block: at most 512
// CHECK-NEXT: threads: at most 3200
KERNEL(twice)

// CHECK-LABEL: kernel by_input:
// CHECK-NEXT: block: at most 256
KERNEL(by_input)

// CHECK-LABEL: kernel growing:
// CHECK-NEXT: block: at most 64
KERNEL(growing)

// CHECK-LABEL: kernel direct:
// CHECK-NEXT: grid: at most 6
// CHECK-NEXT: block: at most 96
// CHECK-NEXT: threads: at most 576
KERNEL(direct)

// The inner launch's size is not taken for the outer one's.
// CHECK-LABEL: kernel inner:
// CHECK-NEXT: grid: at most 1
// CHECK-NEXT: block: at most 1
// CHECK-NEXT: threads: at most 1
KERNEL(inner)
// CHECK-LABEL: kernel outer:
KERNEL(outer)

// Neither number may overflow.
// CHECK-LABEL: kernel huge:
// CHECK-NEXT: block: at most 1024
KERNEL(huge)

#ifndef __CUDA_ARCH__
static dim3 extents(unsigned x, unsigned y, unsigned z) {
  dim3 all(x);
  all.y = y, all.z = z;
  return all;
}

static NOINLINE void cover(int count, int block, float *a) { twice<<<(count + block - 1) / block, block>>>(a, a); }

int main() {
  float *a = fresh();
  in_three_axes<<<extents(2, 3, 5), extents(16, 4, 2)>>>(a, a);
  cover(3200, 32, a), cover(1000, 512, a);
  by_input<<<4, 256>>>(a, a);
  by_input<<<input(), 256>>>(a, a);
  for (int blocks = 1; input(); blocks++)
    growing<<<blocks, 64>>>(a, a);
  void *arguments[] = {&a, &a};
  cudaLaunchKernel((const void *)direct, 6, 96, arguments, 0, nullptr);
  outer<<<1000, 1000>>>((LAUNCH(inner, a, a), a), a);
  huge<<<extents(~0u, ~0u, ~0u), 1024>>>(a, a);
}
#endif
