"""Replaces the LLVM bitcode in each gpu.binary with PTX. Reads MLIR on stdin and writes it to stdout.

    compile_binaries.py PLUGIN

mlir-opt does not load LLVM pass plugins, so this step takes the place of its own opt and llc.
"""

import re
import subprocess
import sys

OBJECT = re.compile(r'(#gpu\.object<#nvvm\.target(<[^>]*>)?, (?:[^"\n]*, )?)offload = "([^"]*)"')


def unescape(literal: str) -> bytes:
    escape = rb"\\([0-9A-F]{2}|\\)"
    return re.sub(escape, lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), literal.encode())


def escape(data: bytes) -> str:
    return re.sub(rb'[^ -~]|["\\]', lambda m: b"\\%02X" % m[0][0], data).decode()


def output_of(command: list[str], stdin: bytes) -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def compile_object(match: re.Match[str]) -> str:
    head, target, bitcode = match.groups()
    fields = dict(re.findall(r'(chip|features) = "([^"]*)"', target or ""))
    flags = [f"-mcpu={fields.get('chip', 'sm_75')}", f"-mattr={fields.get('features', '')}"]
    optimized = output_of(["opt", f"-load-pass-plugin={sys.argv[1]}", "-O3", *flags], unescape(bitcode))
    return f'{head}assembly = "{escape(output_of(["llc", *flags], optimized))}"'


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    module, count = OBJECT.subn(compile_object, sys.stdin.read())
    if count == 0:
        sys.exit("found no gpu.binary that holds NVVM bitcode; lower with cubin-format=llvm")
    sys.stdout.write(module)
