"""Makes Numba compile CUDA kernels with LLVM and the plugin, in place of libNVVM, which loads no plugins.

Call `install()` before the first kernel is compiled. `install(plugin)` picks another build than the installed one.
Kernels that ask for LTO, debug information or fast math still go to libNVVM, with a warning. So does
any kernel that LLVM cannot be trusted with, or cannot compile.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numba.cuda.cudadrv import nvvm
from nvvm_ir import WARP_OPERATIONS, Unsupported, translate

LIBNVVM_ONLY = ("gen-lto", "g", "fastmath")
# libdevice asks for these, and LLVM would answer 0 where libNVVM answers 1.
PRECISE_MATH = ["-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-nvvm-reflect-add=__CUDA_PREC_DIV=1"]
EXTERNAL_FUNCTION = re.compile(r"^\.extern\s+\.func\s+(?:\([^)]*\)\s*)?([^\s(]+)", re.MULTILINE)


@dataclass
class Tools:
    plugin: str
    opt: str = "opt"
    llc: str = "llc"
    link: str = "llvm-link"


def find_tools(plugin: str | None) -> Tools:
    """Asks the ptx-load-opt that was built or installed with the plugin or this file, or else the one on PATH."""
    if plugin:
        folders = [Path(plugin).parent, Path(plugin).parent / "../bin"]
    else:
        folders = [Path(__file__).resolve().parent / "../../../bin", *map(Path, os.get_exec_path())]
    command = shutil.which("ptx-load-opt", path=os.pathsep.join(map(str, folders)))
    if not command:
        if not plugin:
            raise FileNotFoundError("ptx-load-opt is not on PATH; add it, or give install() the plugin's path")
        return Tools(plugin)

    def which(name: str) -> str:
        return subprocess.run([command, "which", name], stdout=subprocess.PIPE, text=True, check=True).stdout[:-1]

    return Tools(plugin or which("plugin"), which("opt"), which("llc"), which("llvm-link"))


def output_of(*command: str | Path, stdin: bytes = b"") -> bytes:
    result = subprocess.run(command, input=stdin, capture_output=True, check=False)
    messages = result.stderr.decode(errors="replace")
    if result.returncode != 0:
        first_line = messages.strip().partition("\n")[0]
        raise Unsupported(f"{Path(command[0]).name} cannot compile: {first_line}")
    sys.stderr.write(messages)
    return result.stdout


def link_with_libdevice(modules: list[str], tools: Tools) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.ll") for number in range(len(modules))]
        for path, module in zip(paths, modules, strict=True):
            path.write_text(translate(nvvm.llvm_replace(module)))
        libdevice = Path(folder, "libdevice.bc")
        libdevice.write_bytes(nvvm.LibDevice().get())
        linked = output_of(tools.link, *paths)
        needed = ["--only-needed", "--internalize", "--suppress-warnings"]
        return output_of(tools.link, *needed, "-", WARP_OPERATIONS, libdevice, stdin=linked)


def refuse_undefined_symbols(ptx: str, modules: list[str]) -> None:
    """Numba's link step supplies only what Numba itself declared, and no intrinsic."""
    for name in EXTERNAL_FUNCTION.findall(ptx):
        if name.startswith(("llvm.", "__nv_", "__nvvm_")) or not any(f'@"{name}"' in module for module in modules):
            raise Unsupported(f"calls {name}")


def compile_with_llvm(modules: list[str], options: dict[str, Any], tools: Tools) -> bytes:
    # A flag such as "g" is given with the value None.
    if unsupported := [name for name in LIBNVVM_ONLY if options.get(name, False) is not False]:
        raise Unsupported(f"asks for {', '.join(unsupported)}")
    gpu = options["arch"].replace("compute", "sm")
    linked = link_with_libdevice(modules, tools)
    optimized = output_of(
        tools.opt, f"-load-pass-plugin={tools.plugin}", "-O3", f"-mcpu={gpu}", *PRECISE_MATH, stdin=linked
    )
    # llc picks the oldest PTX that the GPU allows, which Numba's assembly may not. Any CUDA 12 reads 8.0.
    version = ["-mattr=+ptx80"] if re.fullmatch(r"sm_[78]\d", gpu) else []
    # libNVVM fuses multiplies and adds unless told not to.
    ptx = output_of(tools.llc, f"-mcpu={gpu}", *version, "-fp-contract=fast", stdin=optimized)
    refuse_undefined_symbols(ptx.decode(), modules)
    return ptx


def install(plugin: str | None = None) -> None:
    tools = find_tools(plugin)
    # Otherwise a plugin that does not load would send every kernel to libNVVM.
    probe = [tools.opt, f"-load-pass-plugin={tools.plugin}", "-passes=ptx-load-opt", "-disable-output"]
    subprocess.run(probe, input=b"", check=True)
    libnvvm = nvvm.compile_ir

    def compile_ir(ir: str | list[str], **options: Any) -> bytes:
        try:
            return compile_with_llvm([ir] if isinstance(ir, str) else ir, options, tools)
        except Unsupported as reason:
            warnings.warn(f"ptx-load-opt skips a kernel that {reason}", stacklevel=1)
        return bytes(libnvvm(ir, **options))

    nvvm.compile_ir = compile_ir
