#pragma once

__global__ void add(const float *a, const float *b, float *sum, int n);
__global__ void smooth(const float *in, float *out, int n);
__global__ void scatter(const float *values, const int *places, float *out, int n);
__global__ void running_sums(const float *in, float *out, int rows, int columns);
