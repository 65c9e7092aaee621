"""Rewrites LLVM 22's spelling of textual IR for an older LLVM, so that one test serves all versions.

    downgrade.py VERSION < IN > OUT        as a filter
    downgrade.py VERSION PROGRAM ARGS...   runs opt or llc with its input file, or stdin, rewritten

Flags and attributes that the older version lacks are dropped, which only ever loses facts. Lines
keep their numbers. Text that is already in the older spelling, and bitcode, pass through unchanged.
"""

import re
import signal
import subprocess
import sys
from pathlib import Path

# (first version that reads the spelling, pattern, older spelling)
RULES = [
    (22, r", target_mem\d: \w+", ""),
    (22, r" nocreateundeforpoison\b", ""),
    (22, r"(@llvm\.lifetime\.\w+\.p\d+\()(?=ptr [^,()]*%)", r"\1i64 -1, "),
    (22, r"(@llvm\.lifetime\.\w+\.p\d+\()(?=ptr)", r"\1i64, "),
    (22, r"\bptrtoaddr\b", "ptrtoint"),
    (21, r", errnomem: \w+", ""),
    (21, r"\bcaptures\(none\)", "nocapture"),
    (21, r" captures\([^)]*\)", ""),
    (21, r" dead_on_return\b", ""),
    (21, r"@llvm\.nvvm\.barrier\.cta\.sync\.aligned\.all\(i32(?: 0)?\)", "@llvm.nvvm.barrier0()"),
    (21, r"@llvm\.nvvm\.barrier\.cta\.sync\.aligned\.all\(", "@llvm.nvvm.bar.sync("),
    (21, r"-p6:32:32", ""),
    (20, r"\bicmp samesign\b", "icmp"),
    (19, r"\b(getelementptr(?: inbounds)?)(?: nusw| nuw)+", r"\1"),
    (19, r"\btrunc(?: nuw| nsw)+", "trunc"),
    (19, r"\buitofp nneg\b", "uitofp"),
    (19, r" range\(i\d+ -?\d+, -?\d+\)", ""),
    (19, r" initializes\((?:\(-?\d+, -?\d+\)(?:, )?)+\)", ""),
    (19, r"^ *#dbg_\w+\(.*$", ""),
    (18, r"\bor disjoint\b", "or"),
    (18, r"\bzext nneg\b", "zext"),
    (18, r" (?:dead_on_unwind|writable)\b", ""),
    (17, r" nofpclass\([^)]*\)", ""),
    (17, r'"\+ptx8\d\b', '"+ptx78'),
    (20, r'"\+ptx8[6-9]\b', '"+ptx80'),
]
SPLAT_SINCE = 18
KERNEL_CONVENTION_SINCE = 20

SPLAT = re.compile(r"(<(\d+) x [^<>]+> )([^<>()]*?)splat \(([^()]+)\)")
KERNEL = re.compile(r'^define [^@\n]*\bptx_kernel\b[^@\n]*(@(?:"[^"]+"|[\w.$-]+))', re.MULTILINE)


def spell_out_splat(match: re.Match[str]) -> str:
    vector_type, lanes, between, element = match.groups()
    return f"{vector_type}{between}<{', '.join([element] * int(lanes))}>"


def kernel_annotations(text: str) -> str:
    """Older front ends mark kernels in nvvm.annotations, so give each kernel that mark as well."""
    names = [name for name in KERNEL.findall(text) if f'ptr {name}, !"kernel"' not in text]
    if not names:
        return ""
    first = max(map(int, re.findall(r"^!(\d+) =", text, re.MULTILINE)), default=-1) + 1
    nodes = [f'!{first + n} = !{{ptr {name}, !"kernel", i32 1}}\n' for n, name in enumerate(names)]
    listed = ", ".join(f"!{first + n}" for n in range(len(names)))
    return f"\n!nvvm.annotations = !{{{listed}}}\n" + "".join(nodes)


def downgrade(source: bytes, version: int) -> bytes:
    if source.startswith(b"BC\xc0\xde"):
        return source
    text = source.decode("latin-1")
    for since, pattern, older in RULES:
        if version < since:
            text = re.sub(pattern, older, text, flags=re.MULTILINE)
    if version < SPLAT_SINCE:
        text = SPLAT.sub(spell_out_splat, text)
    if version < KERNEL_CONVENTION_SINCE:
        text += kernel_annotations(text)
    return text.encode("latin-1")


def input_position(command: list[str]) -> int | None:
    for position in range(1, len(command)):
        argument = command[position]
        takes_value = command[position - 1].lstrip("-") in ("o", "load", "load-pass-plugin", "pass-remarks-output")
        if not argument.startswith("-") and not takes_value and Path(argument).is_file():
            return position
    return None


def main() -> int:
    version, command = int(sys.argv[1]), sys.argv[2:]
    position = input_position(command)
    source = sys.stdin.buffer.read() if position is None else Path(command.pop(position)).read_bytes()
    if not command:
        sys.stdout.buffer.write(downgrade(source, version))
        return 0
    status = subprocess.run(command, input=downgrade(source, version), check=False).returncode
    if status < 0:
        # Die of the same signal, or `not %opt` would take a crash for a clean refusal.
        signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    return status


if __name__ == "__main__":
    sys.exit(main())
