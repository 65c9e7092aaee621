# A Makefile for nvcc, which knows nothing of the plugin: make NVCC='ptx-load-opt nvcc'
NVCC ?= nvcc
ARCH ?= sm_90
NVCCFLAGS = -std=c++17 -O2 -arch=$(ARCH) -Xcompiler -Wall

power: main.o kernels.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -MMD -MP -c $< -o $@

-include main.d kernels.d
