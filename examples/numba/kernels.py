"""Prints the PTX of one kernel, compiled by libNVVM or, given a plugin, by LLVM. Needs no GPU.

kernels.py KERNEL [PLUGIN]
"""

import math
import sys
from typing import Any

import llvm_backend
from numba import cuda, float32, void


def rowsum(a: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < out.size:
        total = float32(0)
        for j in range(a.shape[1]):
            total += a[i, j]
        out[i] = total


def matvec(a: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < y.size:
        for j in range(a.shape[1]):
            y[i] += a[i, j] * x[j]


def norm4(a: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < out.size:
        x, y, z, w = a[4 * i], a[4 * i + 1], a[4 * i + 2], a[4 * i + 3]
        out[i] = math.sqrt(x * x + y * y + z * z + w * w)


VECTOR, MATRIX = float32[::1], float32[:, ::1]
KERNELS = {
    "rowsum": (rowsum, void(MATRIX, VECTOR)),
    "matvec": (matvec, void(MATRIX, VECTOR, VECTOR)),
    "norm4": (norm4, void(VECTOR, VECTOR)),
}

if __name__ == "__main__":
    if len(sys.argv) > 2:
        llvm_backend.install(sys.argv[2])
    ptx, _ = cuda.compile_ptx(*KERNELS[sys.argv[1]], cc=(9, 0))
    print(ptx)
