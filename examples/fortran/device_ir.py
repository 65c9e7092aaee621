"""Completes flang 22's IR for a GPU: flang neither marks kernels nor reads thread indices.

device_ir.py complete HLFIR IR   prints the IR with both added
device_ir.py check FILE          fails if this IR or PTX needs something that nothing defines
"""

import re
import sys
from pathlib import Path

BUILTIN = "@_QM__fortran_builtinsE__builtin_"
# The special register of each member, and the number that Fortran counts it from.
VARIABLES = {
    "threadidx": [(f"tid.{axis}", 1) for axis in "xyz"],
    "blockidx": [(f"ctaid.{axis}", 1) for axis in "xyz"],
    "blockdim": [(f"ntid.{axis}", 0) for axis in "xyz"],
    "griddim": [(f"nctaid.{axis}", 0) for axis in "xyz"],
    "warpsize": [("warpsize", 0)],
}
KERNEL = re.compile(r'func\.func @"?([^"(]+)"?\(.*cuf\.proc_attr = #cuf\.cuda_proc<(?:grid_)?global>')
FUNCTION = re.compile(r'^define (.*?@"?([^"(]+)"?\(.*\{\n(?:\S+:.*\n)?)((?s:.*?)^\})', re.MULTILINE)
LINKAGE = re.compile(r"^(?:(?:internal|private|linkonce|linkonce_odr|weak|weak_odr|dso_local) )*")
# llc has no code for these intrinsics, or only an approximation.
LIBRARY_MATH = r"llvm\.(?:a?(?:sin|cos|tan)h?|atan2|sincos|(?:exp|log)(?:2|10)?|powi?|l?lround|l?lrint)\.[\w.]+"
UNDEFINED = [
    rf'^declare .*?@"?((?!llvm\.)[^"(]+|{LIBRARY_MATH})"?\(',
    r'^@"?([^" ]+)"? = external ',
    r"^\.extern\s+\.func\s+(?:\([^)]*\)\s*)?([^\s(]+)",
]


def with_local_variable(body: str, name: str) -> str:
    """Gives a function its own copy of the variable, which serves any use, such as passing it by reference."""
    if not re.search(rf"{BUILTIN}{name}\b", body):
        return body
    members = VARIABLES[name]
    lines = [f"%{name} = alloca [{len(members)} x i32], align 16"]
    for index, (register, first) in enumerate(members):
        member = f"%{name}.{4 * index}"
        lines += [
            f"{member} = getelementptr inbounds i32, ptr %{name}, i64 {index}",
            f"{member}.register = call i32 @llvm.nvvm.read.ptx.sreg.{register}()",
            f"{member}.value = add nuw nsw i32 {member}.register, {first}",
            f"store i32 {member}.value, ptr {member}",
        ]
    body = re.sub(rf"getelementptr [a-z ]*\(i8, ptr {BUILTIN}{name}, i64 (\d+)\)", rf"%{name}.\1", body)
    body = re.sub(rf"{BUILTIN}{name}\b", f"%{name}", body)
    # A tail call promises not to read its caller's stack.
    return "".join(f"  {line}\n" for line in lines) + body.replace(" tail call ", " call ")


def complete(hlfir: str, ir: str) -> str:
    # A procedure outside a module gets its external name only in the IR.
    kernels = {re.sub(r"^_QP(.+)", r"\1_", name) for name in KERNEL.findall(hlfir)}
    if not kernels:
        sys.exit("error: the file has no attributes(global) subroutine")
    if lost := kernels - {name for _, name, _ in FUNCTION.findall(ir)}:
        sys.exit(f"error: flang's IR does not define the kernels {', '.join(sorted(lost))}")

    def complete_function(function: re.Match[str]) -> str:
        head, name, body = function.groups()
        for variable in VARIABLES:
            body = with_local_variable(body, variable)
        # What is internal and not called, such as host code, is dropped.
        return f"define {'ptx_kernel' if name in kernels else 'internal'} {LINKAGE.sub('', head)}{body}"

    return FUNCTION.sub(complete_function, ir)


def check(text: str) -> None:
    if names := sorted({name for pattern in UNDEFINED for name in re.findall(pattern, text, re.MULTILINE)}):
        sys.exit(
            f"error: the kernels need {', '.join(names)}, but this recipe links no other file, "
            "no Fortran run-time library and no math library"
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["complete", hlfir_path, ir_path]:
            print(complete(Path(hlfir_path).read_text(), Path(ir_path).read_text()))
        case ["check", path]:
            check(Path(path).read_text())
        case _:
            sys.exit(__doc__)
