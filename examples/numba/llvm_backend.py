"""Makes Numba compile CUDA kernels with LLVM and the plugin, in place of libNVVM, which loads no plugins.

Call `install(plugin)` before the first kernel is compiled, with llvm-link, opt and llc on PATH.
Kernels that ask for LTO, debug information or fast math still go to libNVVM, with a warning.
"""

import subprocess
import tempfile
import warnings
from pathlib import Path
from typing import Any

from numba.cuda.cudadrv import nvvm

LIBNVVM_ONLY = ("gen-lto", "g", "fastmath")
# libdevice asks for these, and LLVM would answer 0 where libNVVM answers 1.
PRECISE_MATH = ["-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-nvvm-reflect-add=__CUDA_PREC_DIV=1"]


def output_of(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def link_with_libdevice(modules: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.ll") for number in range(len(modules))]
        for path, module in zip(paths, modules, strict=True):
            path.write_text(nvvm.llvm_replace(module))
        libdevice = Path(folder, "libdevice.bc")
        libdevice.write_bytes(nvvm.LibDevice().get())
        linked = output_of("llvm-link", *paths)
        needed = ["--only-needed", "--internalize", "--suppress-warnings"]
        return output_of("llvm-link", *needed, "-", libdevice, stdin=linked)


def install(plugin: str) -> None:
    libnvvm = nvvm.compile_ir

    def compile_ir(ir: str | list[str], **options: Any) -> bytes:
        # A flag such as "g" is given with the value None.
        if unsupported := [name for name in LIBNVVM_ONLY if options.get(name, False) is not False]:
            warnings.warn(f"ptx-load-opt skips a kernel that asks for {', '.join(unsupported)}", stacklevel=1)
            return bytes(libnvvm(ir, **options))
        cpu = "-mcpu=" + options["arch"].replace("compute", "sm")
        linked = link_with_libdevice([ir] if isinstance(ir, str) else ir)
        optimized = output_of("opt", f"-load-pass-plugin={plugin}", "-O3", cpu, *PRECISE_MATH, stdin=linked)
        # libNVVM fuses multiplies and adds unless told not to.
        return output_of("llc", cpu, "-fp-contract=fast", stdin=optimized)

    nvvm.compile_ir = compile_ir
