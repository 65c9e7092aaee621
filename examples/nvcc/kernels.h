#pragma once

// y = A x, for a square matrix in rows.
__global__ void matvec(float *y, const float *a, const float *x, int n);
// x = y / y[0].
__global__ void normalize(float *x, const float *y, int n);
