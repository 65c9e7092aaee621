"""Configuration of the suite in ir-tests/. README.md beside this file lists what tests can use."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

ROOT = Path(__file__).resolve().parent.parent
OLDEST, NEWEST = 16, 22
VERSION = int(lit_config.params.get("llvm", os.environ.get("LLVM", NEWEST)))


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def locate(what: str) -> str:
    return output_of(str(ROOT / "scripts" / "locate.sh"), what, str(VERSION))


def substitute(name: str, *words: object) -> None:
    text = shlex.join(str(word) for word in words)
    config.substitutions.append((rf"%{re.escape(name)}(?!\w)", text))


llvm_bin = locate("llvm")
if not llvm_bin:
    lit_config.fatal(f"LLVM {VERSION} is missing; run: LLVM={VERSION} scripts/install.sh llvm")
plugin = lit_config.params.get("plugin") or locate("plugin")
if not os.path.isfile(plugin):
    lit_config.fatal(f"found no plugin for LLVM {VERSION}; run: make build LLVM={VERSION}")
plugin = os.path.abspath(plugin)
tool = lit_config.params.get("tool") or os.environ.get("TOOL") or Path(plugin).parent / "ptx-load-opt"
cuda = locate("cuda")

config.name = f"ptx-load-opt-{VERSION}"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".cu", ".cl", ".c", ".cpp", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(ROOT / "ir-tests")
config.test_exec_root = os.path.join(locate("target"), "lit")

search_path = os.pathsep.join([llvm_bin, locate("test-tools"), os.environ["PATH"]])
search_path += f"{os.pathsep}{ROOT}/.tools/python/bin{os.pathsep}{ROOT}/.tools/julia/bin"
config.environment.update(PATH=search_path, LLVM=str(VERSION), PLUGIN=plugin, CUDA_PATH=cuda)
config.environment["LLVM_CONFIG"] = os.path.join(llvm_bin, "llvm-config")
for variable in ("HOME", "CARGO_HOME", "RUSTUP_HOME"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

bare_python = [sys.executable, "-I", "-S"]  # Starts faster.
# Tests are written in the newest spelling; older tools get their input through a filter.
downgrade = [] if VERSION == NEWEST else [*bare_python, ROOT / "lit" / "downgrade.py", VERSION]
ptx_version = "+ptx78" if VERSION == 16 else "+ptx80"  # LLVM 16 knows nothing newer.
device_only = ["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version"]
device_only.append("-std=c++17")  # In GNU mode libstdc++ uses __float128, which older clangs refuse here.

substitute("opt", *downgrade, f"{llvm_bin}/opt", f"-load-pass-plugin={plugin}")
substitute("stock_opt", *downgrade, f"{llvm_bin}/opt")
substitute("llc", *downgrade, f"{llvm_bin}/llc", "-march=nvptx64", "-mcpu=sm_90", f"-mattr={ptx_version}")
substitute("downgrade", *(downgrade or ["cat"]))
substitute("plugin", plugin)
substitute("tool", os.path.abspath(tool))
substitute("clang", f"{llvm_bin}/clang")
substitute("cuda", f"{llvm_bin}/clang++", *device_only, f"--cuda-path={cuda}")
substitute("cuda_path", cuda)
substitute("ptxas", f"{cuda}/bin/ptxas", "-arch=sm_90")
substitute("expect", *bare_python, ROOT / "scripts" / "ptx_loads.py", "expect")
substitute("python", sys.executable)
substitute("root", ROOT)

config.available_features.add(f"llvm-{VERSION}")
config.available_features.update(f"llvm-ge-{n}" for n in range(OLDEST, VERSION + 1))
if cuda:
    config.available_features.add("cuda")
    for program in ("nvcc", "fatbinary", "nvlink", "cuobjdump", "nvdisasm"):
        if shutil.which(program, path=f"{cuda}/bin"):
            config.available_features.add(program)

linker_wrapper = shutil.which("clang-linker-wrapper", path=llvm_bin)
front_ends = {
    # From 20 on, clang links every CUDA program through the wrapper.
    "cmake": shutil.which("cmake", path=search_path) and (VERSION < 20 or linker_wrapper),
    "mlir": shutil.which("mlir-opt", path=llvm_bin),
    "offload-link": linker_wrapper,
    "opencl": locate("libclc"),
    "openmp": locate("openmp"),
    "libomp": any(Path("/usr/lib").glob("llvm-*/lib/libomp.so")),
    "cuda-13": (ROOT / ".tools/cuda-13/bin/nvcc").exists(),
    "fortran": shutil.which("flang", path=llvm_bin),
    "numba": any(ROOT.glob(".tools/python/lib/*/site-packages/numba_cuda")),
    "iree": shutil.which("iree-compile", path=search_path),
    "julia": shutil.which("julia", path=search_path),
}
config.available_features.update(name for name, present in front_ends.items() if present)
rustc = re.search(rf"release: (\d+\.\d+).*LLVM version: {VERSION}\.", output_of("sh", "-c", "rustc -vV"), re.DOTALL)
if rustc:
    config.available_features.add(f"rustc-{rustc[1]}")

# CI names the features that it installed, so that a broken probe cannot skip their tests unseen.
missing = set(lit_config.params.get("require", "").replace(",", " ").split()) - config.available_features
if missing:
    lit_config.fatal(f"required, but not found: {', '.join(sorted(missing))}")
