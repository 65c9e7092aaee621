// REQUIRES: libomp
// RUN: %fresh
// RUN: %nvcc -arch=sm_90 -Xcompiler -fopenmp -c %s -o sum.o
// RUN: %nvcc -Xcompiler -fopenmp sum.o -o sum && ./sum | grep '^3$'

// A build system links GCC's runtime, so under a launcher the file is nvcc's.
// RUN: %tool %cuda_path/bin/nvcc -arch=sm_90 -Xcompiler -fopenmp -c %s -o sum.o 2>&1 | grep 'goes to nvcc.*OpenMP'
// RUN: llvm-nm sum.o | grep GOMP_parallel

#include <omp.h>
#include <stdio.h>

int main() {
  int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
  sum += omp_get_thread_num();
  printf("%d\n", sum);
}
