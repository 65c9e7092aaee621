#!/usr/bin/env python3
"""Replaces the LLVM bitcode in each gpu.binary with optimized PTX. Reads MLIR on stdin and writes it to stdout.

mlir-opt does not load LLVM pass plugins, so this step takes the place of its own opt and llc.
"""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

BINARY = re.compile(r'^ *gpu\.binary @(?:"([^"]*)"|([\w$.]+)).*', re.MULTILINE)
OBJECT = re.compile(r'(#gpu\.object<#nvvm\.target(<[^>]*>)?, (?:[^"\n]*, )?)offload = "([^"]*)"')


def unescape(literal: str) -> bytes:
    escape = rb"\\([0-9A-F]{2}|\\)"
    return re.sub(escape, lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), literal.encode())


def escape(data: bytes) -> str:
    return re.sub(rb'[^ -~]|["\\]', lambda m: b"\\%02X" % m[0][0], data).decode()


def find_command(plugin: Path | None) -> str:
    """The one that was built or installed with the plugin or this file, or else the one on PATH."""
    if plugin:
        folders = [plugin.parent, plugin.parent / "../bin"]
    else:
        folders = [Path(__file__).resolve().parent / "../../../bin"]
    found = (shutil.which("ptx-load-opt", path=folder) for folder in [*folders, None])
    return next(filter(None, found), None) or sys.exit("ptx-load-opt is not on PATH")


def compile_object(match: re.Match[str], command: list[str], program: bytes | None) -> str:
    """Compiles from the whole `program` if there is one, or else from the object's own bitcode."""
    head, target, bitcode = match.groups()
    fields = dict(re.findall(r'(chip|features) = "([^"]*)"', target or ""))
    # The driver may compile this PTX for any later GPU, where only bounds on registers hold.
    flags = ["-O3", "--options=ptxas=off", f"--arch={fields.get('chip', 'sm_75')}"]
    if version := re.search(r"\+ptx(\d)(\d)", fields.get("features", "")):
        flags.append(f"--ptx-version={version[1]}.{version[2]}")
    result = subprocess.run([*command, *flags], input=program or unescape(bitcode), stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)
    return f'{head}assembly = "{escape(result.stdout)}"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", nargs="?", type=Path, help="picks the ptx-load-opt that was built with it")
    parser.add_argument(
        "--whole-program",
        action="store_true",
        help="assert that only this module launches its kernels, and use its launches",
    )
    arguments = parser.parse_args()
    command = [find_command(arguments.plugin), "compile", "-"]
    text = sys.stdin.read()
    program = text.encode() if arguments.whole_program else None

    def compile_binary(binary: re.Match[str]) -> str:
        flags = ["-x", "mlir", "--whole-program", f"--gpu-module={binary[1] or binary[2]}"] if program else []
        return OBJECT.sub(lambda match: compile_object(match, [*command, *flags], program), binary[0])

    module = BINARY.sub(compile_binary, text)
    if module == text:
        sys.exit("found no gpu.binary that holds NVVM bitcode; lower with cubin-format=llvm")
    sys.stdout.write(module)


if __name__ == "__main__":
    main()
