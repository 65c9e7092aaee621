"""Compiles each of Numba's GPU constructs with libNVVM and with the recipe, and compares the PTX.

numba_constructs.py PLUGIN FOLDER PTXAS...
"""

import re
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import llvm_backend
import numpy
from llvmlite import ir
from numba import cuda
from numba.cuda import cgutils, dispatcher, types
from numba.cuda.cudadrv import nvvm
from numba.cuda.extending import intrinsic
from ptx_dataflow import effects

SHUFFLED = [types.int32, types.int64, types.float32, types.float64]
ATOMICS = ["add", "sub", "max", "min"]


def each(template: str, names: list[str]) -> str:
    """Leaves gaps between the elements, so that no two stores merge."""
    return "\n".join(template.format(i=9 * index, name=name) for index, name in enumerate(names))


# The types of `a` and `x`, an instruction that must result, and the body of `kernel(a, mask, x, n)`.
TRANSLATED: dict[str, tuple[list[Any], str, str]] = {
    "shuffle": (
        SHUFFLED,
        "shfl.sync.bfly",
        each("a[{i}] = cuda.shfl{name}_sync(mask, x, n)", ["", "_up", "_down", "_xor"]),
    ),
    "vote": (
        [types.int32],
        "vote.sync.uni",
        each("a[{i}] = cuda.{name}_sync(mask, n)", ["all", "any", "eq", "ballot"]),
    ),
    "match": (
        SHUFFLED,
        "match.all",
        "a[0] = cuda.match_any_sync(mask, x)\na[9], a[18] = cuda.match_all_sync(mask, x)",
    ),
    "active_lanes": (
        [types.uint32],
        "activemask",
        "if n > 3: a[0] = cuda.activemask()\nelse: a[1] = cuda.activemask() + x\na[2] = cuda.lanemask_lt()",
    ),
    "indices": (
        [types.int32],
        "%nctaid.z",
        each(
            "a[{i}] = cuda.{name}",
            [f"{name}.{axis}" for name in ("threadIdx", "blockIdx", "blockDim", "gridDim") for axis in "xyz"]
            + ["laneid"],
        ),
    ),
    "barriers": (
        [types.int32],
        "bar.warp.sync",
        "cuda.syncwarp(mask)\ncuda.syncthreads()\ncuda.nanosleep(n)",
    ),
    "block_count": ([types.int32], "bar.red.popc", "a[0] = cuda.syncthreads_count(x)"),
    "block_all": ([types.int32], "bar.red.and", "a[0] = cuda.syncthreads_and(x)"),
    "block_any": ([types.int32], "bar.red.or", "a[0] = cuda.syncthreads_or(x)"),
    "fences": ([types.int32], "membar.gl", each("cuda.threadfence{name}()", ["", "_block", "_system"])),
    "float_atomics": (
        [types.float32, types.float64],
        "atom.",
        each("cuda.atomic.{name}(a, {i}, x)", [*ATOMICS, "nanmax", "nanmin"]),
    ),
    "integer_atomics": (
        [types.uint32, types.uint64],
        "atom.",
        each("a[2{i}] = cuda.atomic.{name}(a, {i}, x)", [*ATOMICS, "inc", "dec", "and_", "or_", "xor", "exch"])
        + "\na[300] = cuda.atomic.cas(a, 100, x, n)",
    ),
    "signed_atomics": ([types.int32, types.int64], "atom.", each("cuda.atomic.{name}(a, {i}, x)", ATOMICS)),
    "grid_sync": ([types.int32], "cudaCGSynchronize", "cuda.cg.this_grid().sync()"),
    "half": ([types.float16], "cvt.rn.f16", "a[0] = n\na[1] = cuda.fp16.hsin(x) * x"),
    "bits": ([types.uint32, types.uint64], "brev", each("a[{i}] = cuda.{name}(x)", ["popc", "clz", "brev", "ffs"])),
    "cache_hints": (
        [types.int16, types.float32, types.float64],
        "ld.global.lu",
        each("a[1{i}] = cuda.ld{name}(a, {i})", ["ca", "cg", "cs", "lu", "cv"])
        + "\n"
        + each("cuda.st{name}(a, 2{i}, x)", ["cg", "cs", "wb", "wt"]),
    ),
    "print": ([types.float32], "vprintf", "print('x is', x, n > 2)"),
    "arrays": (
        [types.float32],
        "%dynamic_smem_size",
        "fixed, dynamic = cuda.shared.array(32, 'f4'), cuda.shared.array(0, 'f4')\n"
        "own, constant = cuda.local.array(40, 'f4'), cuda.const.array_like(TABLE)\n"
        "fixed[n] = dynamic[n] = own[n] = constant[n]\ncuda.syncthreads()\n"
        "a[0] = fixed[mask] + dynamic[mask] + own[mask] + dynamic.size",
    ),
    "device_function": ([types.float32], "shfl.sync.down", "a[0] = below(mask, x)"),
}


def calling(name: str) -> Any:
    """A user's extension that calls an intrinsic from float to float."""

    def typed(_context: Any, _x: Any) -> tuple[Any, Callable[..., Any]]:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: list[Any]) -> Any:
            kind = ir.FunctionType(ir.FloatType(), [ir.FloatType()])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

        return types.float32(types.float32), generate

    return intrinsic(typed)


def below(mask: Any, x: Any) -> Any:
    return cuda.shfl_down_sync(mask, x, 16)


def compile_body(body: str, kind: Any, backend: Callable[..., bytes], **options: Any) -> tuple[str, list[str]]:
    """Returns the PTX, and the recipe's warnings."""
    names = {
        "cuda": cuda,
        "TABLE": numpy.arange(7, dtype=numpy.float32),
        "below": cuda.jit(below),
        "root": calling("llvm.nvvm.sqrt.rn.f"),
    }
    exec("def kernel(a, mask, x, n):\n " + body.replace("\n", "\n "), names)
    nvvm.compile_ir = backend
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        signature = types.void(kind[::1], types.int32, kind, types.int32)
        ptx, _ = cuda.compile_ptx(names["kernel"], signature, **{"cc": (9, 0), **options})
    return ptx, [str(warning.message) for warning in caught if "ptx-load-opt" in str(warning.message)]


def main(plugin: str, folder: Path, ptxas: list[str]) -> None:
    # Numba asks for the GPU when it compiles a callee.
    dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(9, 0))
    libnvvm = nvvm.compile_ir
    llvm_backend.install(plugin)
    recipe = nvvm.compile_ir

    def assemble(name: str, ptx: str) -> None:
        path = folder / f"{name}.ptx"
        path.write_text(ptx)
        subprocess.run([*ptxas, "--compile-only", path, "-o", folder / "object"], check=True)

    for name, (kinds, instruction, body) in TRANSLATED.items():
        for kind in kinds:
            ptx, skips = compile_body(body, kind, recipe)
            assert not skips and "LLVM NVPTX Back-End" in ptx, (name, kind, skips)
            assert instruction in ptx, (name, kind)
            assemble(f"{name}.{kind}", ptx)
            found, wanted = effects(ptx), effects(compile_body(body, kind, libnvvm)[0])
            assert wanted and found == wanted, (name, kind, "extra", found - wanted, "missing", wanted - found)

    assemble("oldest_gpu", compile_body("cuda.nanosleep(cuda.activemask())", types.int32, recipe, cc=(7, 0))[0])

    polling, _ = compile_body("while cuda.ldcv(a, 0) == 0: pass", types.int32, recipe)
    assert re.search(r"^(\$L\w+):[^$]*ld\.global\.cv[^$]*bra\s+\1;", polling, re.MULTILINE), "the load left its loop"

    def assert_skipped(reason: str, body: str, **options: Any) -> None:
        ptx, skips = compile_body(body, types.float32, recipe, **options)
        assert len(skips) == 1 and skips[0].startswith(f"ptx-load-opt skips a kernel that {reason}"), skips
        assert "NVIDIA NVVM Compiler" in ptx
        assemble("skipped", ptx)

    assert_skipped("asks for fastmath", "a[0] = x", fastmath=True)
    assert_skipped("calls llvm.nvvm.sqrt.rn.f", "a[0] = root(x)")
    # Whatever gets past the translation is still caught in the PTX, or by LLVM's verifier.
    with mock.patch.object(llvm_backend, "translate", lambda module: module):
        assert_skipped("calls llvm.nvvm.shfl.sync.i32", "a[0] = cuda.shfl_sync(mask, x, n)")
    with mock.patch.object(llvm_backend, "translate", lambda module: module + "broken"):
        assert_skipped("llvm-link cannot compile", "a[0] = x")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
