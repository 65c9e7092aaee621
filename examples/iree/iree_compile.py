#!/usr/bin/env python3
"""Takes the place of iree-compile for CUDA: iree_compile.py MODEL.mlir -o MODEL.vmfb FLAGS...

IREE loads no LLVM plugins, but it dumps each executable's IR and takes PTX back. So this runs it twice,
with ptx-load-opt between. An executable whose loads do not change keeps IREE's own PTX.
"""

import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

EXECUTABLE = re.compile(r"^hal\.executable (?:\w+ )?@([\w$.]+) ", re.MULTILINE)
# A type, a number that may be spelled as only LLVM 23 and later can read it, or text to pass over.
TOKEN = re.compile(
    r'"[^"]*"|[%@!#][-\w$.]+|\b(?P<type>half|bfloat|float|double)\b'
    r"|\bf0x(?P<bits>[0-9A-F]+)\b|(?P<number>-?\b\d+\.\d+e[-+]\d+|[-+]inf\b|[-+]qnan\b)"
)
FORMATS = {"half": ">e", "bfloat": ">f", "float": ">f", "double": ">d"}


def older_constant(token: re.Match[str], kind: str) -> str:
    """LLVM 22 reads a constant of any of these types as the bits of the double that equals it."""
    if token["bits"]:
        packed = bytes.fromhex(token["bits"]).ljust(struct.calcsize(FORMATS[kind]), b"\0")
    else:
        packed = struct.pack(FORMATS[kind], float(token["number"].replace("qnan", "nan")))
        if kind == "bfloat":
            packed = ((int.from_bytes(packed, "big") + 0x8000) & 0xFFFF0000).to_bytes(4, "big")
    return "0x" + struct.pack(">d", *struct.unpack(FORMATS[kind], packed)).hex().upper()


def respell(ir: str) -> str:
    """IREE's LLVM is newer than ours. In LLVM's syntax a constant has the type that was named last."""
    kind = "double"

    def replace(token: re.Match[str]) -> str:
        nonlocal kind
        kind = token["type"] or kind
        return older_constant(token, kind) if token["bits"] or token["number"] else token[0]

    return TOKEN.sub(replace, ir)


def find_dumps(folder: Path) -> dict[str, Path]:
    """The IR of each executable, by its name. One with several targets cannot take the PTX of one."""
    dumps = {}
    for source in sorted(folder.glob("*.mlir")):
        text, dump = source.read_text(), source.with_name(f"{source.stem}_cuda_nvptx_fb.optimized.ll")
        if (name := EXECUTABLE.search(text)) and dump.exists() and text.count("hal.executable.variant ") == 1:
            dumps[name[1]] = dump
    return dumps


def optimize(command: str, dump: Path) -> Path | None:
    """The PTX to substitute, if any. Raises with the command's message if that refuses the IR."""
    ir, ptx = dump.with_suffix(".respelled.ll"), dump.with_suffix(".ptx")
    ir.write_text(respell(dump.read_text()))
    own = dump.with_name(dump.name.replace(".optimized.ll", ".ptx")).read_text()
    header = dict(re.findall(r"^\.(target|version) ([\w.]+)", own, re.MULTILINE))
    # The driver may compile this PTX for any later GPU, where only bounds on registers hold.
    flags = [str(ir), f"--arch={header['target']}", f"--ptx-version={header['version']}", "--options=ptxas=off"]
    report = subprocess.run([command, "report", "--json", *flags], capture_output=True, text=True, check=True)
    loads = [kernel["loads"] for kernel in json.loads(report.stdout)["kernels"]]
    if all(each["before"] == each["after"] for each in loads):
        return None
    subprocess.run([command, "compile", *flags, "-o", ptx], capture_output=True, text=True, check=True)
    return ptx


def main(flags: list[str]) -> int:
    installed = Path(__file__).resolve().parent / "../../../bin"
    command = shutil.which("ptx-load-opt", path=installed) or shutil.which("ptx-load-opt")
    if not command or not shutil.which("iree-compile"):
        sys.exit(f"{'iree-compile (pip install iree-base-compiler)' if command else 'ptx-load-opt'} is not on PATH")
    if not flags or "-" in flags:
        sys.exit(__doc__)
    # PTX is taken back before executables are linked, so it must be dumped before that too.
    iree = ["iree-compile", *flags, "--iree-hal-link-executables=false"]
    with tempfile.TemporaryDirectory() as folder:
        dumping = iree + [
            f"--iree-hal-dump-executable-{what}-to={folder}" for what in ("sources", "intermediates", "binaries")
        ]
        if status := subprocess.run(dumping, stdout=subprocess.DEVNULL, check=False).returncode:
            return status
        dumps = find_dumps(Path(folder))
        if not dumps:
            print("warning: IREE made no executable for one CUDA target alone", file=sys.stderr)
        for name, dump in dumps.items():
            try:
                if ptx := optimize(command, dump):
                    iree.append(f"--iree-hal-substitute-executable-object={name}={ptx}")
            except subprocess.CalledProcessError as failure:
                print(f"warning: {name} stays as IREE compiled it: {failure.stderr}", end="", file=sys.stderr)
        return subprocess.run(iree, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
