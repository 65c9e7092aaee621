"""Runs the plugin with guards=always over IR that it was not written for, and checks what must always hold.

    check_modules.py --plugin FILE [--options TEXT] [--ptxas FILE] [--expect-guards] MODULE...

opt neither crashes nor hangs, its output is valid, debug locations are kept, a second run adds no guard,
llc and ptxas accept the result if they accepted the input, and no kernel starts to spill or needs too many
registers for a block size that it had before. opt and llc come from PATH.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass

TIME_LIMIT_SECONDS = 600
# Merged and hoisted instructions rightly give up their lines, but they are few.
LEAST_SHARE_OF_LINES_KEPT = 0.9
# The most registers a thread with which blocks of 1024 and of 512 threads can be launched.
REGISTER_LIMITS = (64, 128)

DEFINITION = re.compile(r'^define [^@]*@("[^"]+"|[\w.$-]+)(.*)\n((?:(?!}).*\n)*)}', re.MULTILINE)
LOCATION = re.compile(r"^(!\d+) = (?:distinct )?!DILocation\(line: ([1-9]\d*)", re.MULTILINE)
FAST_PATH = re.compile(r'^"?ptx\.fast\S*:', re.MULTILINE)
PTXAS_REPORT = re.compile(r"entry function '([^']+)'.*?(\d+) bytes spill stores.*?Used (\d+) registers", re.DOTALL)
BOUNDED_KERNEL = re.compile(r"\.entry ([\w$]+)\([^{]*\.(?:max|req)ntid")


class Failure(Exception):
    pass


@dataclass
class Resources:
    registers: int
    spilled_bytes: int
    # ptxas itself keeps such a kernel within what its block size allows.
    has_launch_bounds: bool


@dataclass
class Tools:
    plugin: str
    options: str
    ptxas: str | None

    def optimize(self, ir: str) -> str:
        passes = f"-passes=ptx-load-opt<{self.options}>"
        return run("opt", f"-load-pass-plugin={self.plugin}", passes, "-S", stdin=ir).stdout

    def assemble(self, ir: str) -> dict[str, Resources]:
        ptx = run("llc", "-march=nvptx64", "-mcpu=sm_90", stdin=ir).stdout
        if not self.ptxas:
            return {}
        # -c allows external functions, and ptxas takes full debug information only with -g.
        flags = ["-c"] if ".extern .func" in ptx else []
        flags += ["-g"] if re.search(r"^\.target.*debug", ptx, re.MULTILINE) else []
        report = run(self.ptxas, "-arch=sm_90", "-v", *flags, "-", "-o", os.devnull, stdin=ptx).stderr
        bounded = set(BOUNDED_KERNEL.findall(ptx))
        return {
            name: Resources(int(registers), int(spilled), name in bounded)
            for name, spilled, registers in PTXAS_REPORT.findall(report)
        }


def run(*command: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    name = os.path.basename(command[0])
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="latin-1", timeout=TIME_LIMIT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{name} ran for more than {TIME_LIMIT_SECONDS} seconds") from None
    # Broken debug information only draws a warning, and is then dropped.
    if done.returncode != 0 or "invalid debug info" in done.stderr:
        raise Failure(f"{name} exited with {done.returncode}:\n{done.stderr[:1500]}")
    return done


def source_lines(ir: str) -> set[str]:
    line_of = dict(LOCATION.findall(ir))
    return {line_of[node] for node in re.findall(r", !dbg (!\d+)", ir) if node in line_of}


def has_unlocated(instruction: str, body: str) -> bool:
    return any(instruction in line and "!dbg" not in line for line in body.splitlines())


def check_debug_locations(before: str, after: str) -> None:
    originals = {name: body for name, header, body in DEFINITION.findall(before) if "!dbg" in header}
    for name, header, body in DEFINITION.findall(after):
        if name not in originals:
            continue
        if "!dbg" not in header:
            raise Failure(f"{name} lost its debug information")
        for any_access, wide_access in ((" = load ", " = load <"), ("  store ", "  store <")):
            if has_unlocated(wide_access, body) and not has_unlocated(any_access, originals[name]):
                raise Failure(f"a vector {any_access.strip(' =')} in {name} has no debug location")
    lines = source_lines(before)
    kept = lines & source_lines(after)
    if len(kept) < LEAST_SHARE_OF_LINES_KEPT * len(lines):
        raise Failure(f"only {len(kept)} of {len(lines)} source lines are left")


def check_resources(before: dict[str, Resources], after: dict[str, Resources]) -> None:
    faults = []
    for name, old in before.items():
        new = after[name]
        if new.spilled_bytes and not old.spilled_bytes:
            faults.append(f"{name} now spills {new.spilled_bytes} bytes")
        if not new.has_launch_bounds and any(old.registers <= limit < new.registers for limit in REGISTER_LIMITS):
            faults.append(f"{name} went from {old.registers} to {new.registers} registers")
    if faults:
        raise Failure("; ".join(faults))


def census(ir: str) -> Counter[str]:
    loads = re.findall(r" = load .*", ir)
    return Counter(
        {
            "fast paths": len(FAST_PATH.findall(ir)),
            "tagged loads": sum("!invariant.load" in load for load in loads),
            "vector loads": sum(load.startswith(" = load <") for load in loads),
        }
    )


def check(path: str, tools: Tools) -> Counter[str]:
    """Returns what the plugin added to the module."""
    before = run("opt", "-S", path).stdout
    after = tools.optimize(before)
    check_debug_locations(before, after)
    first, second = census(after), census(tools.optimize(after))
    if second["fast paths"] > first["fast paths"]:
        raise Failure(f"a second run made {second['fast paths']} fast paths out of {first['fast paths']}")
    counts = Counter(kernels=len(re.findall(r"^define [^@]*\bptx_kernel\b", before, re.MULTILINE)))
    counts += first - census(before)
    try:
        stock = tools.assemble(before)
    except Failure:
        return counts + Counter({"modules that stock llc or ptxas refuses": 1})
    # The first line names the input.
    if after.partition("\n")[2] != before.partition("\n")[2]:
        check_resources(stock, tools.assemble(after))
    return counts + Counter({"modules assembled": 1})


def describe(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--options", default="guards=always")
    parser.add_argument("--ptxas")
    parser.add_argument("--expect-guards", action="store_true", help="fail if no module gets a fast path")
    parser.add_argument("modules", nargs="+")
    arguments = parser.parse_args()
    tools = Tools(arguments.plugin, arguments.options, arguments.ptxas)

    total: Counter[str] = Counter()
    failures = 0
    for path in arguments.modules:
        try:
            counts = check(path, tools)
        except Failure as failure:
            failures += 1
            print(f"FAIL {path}: {failure}", flush=True)
        else:
            total += counts
            print(f"ok   {path}: {describe(counts)}", flush=True)
    print(f"{failures} of {len(arguments.modules)} modules failed. The rest: {describe(total)}")

    # Without these, the checks above could pass on nothing.
    needed = ["modules assembled"] + ["fast paths"] * arguments.expect_guards
    absent = [what for what in needed if total[what] == 0]
    for what in absent:
        print(f"FAIL no {what}")
    return 1 if failures or absent else 0


if __name__ == "__main__":
    sys.exit(main())
