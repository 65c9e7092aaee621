"""Applies each remedy that is an option or a line of a plan, and checks in the IR that its load then changes.

    apply_remedies.py --plugin FILE [--options TEXT] [--checker FILE --seeds N] [MODULE...]

Modules are optimized IR. One without debug information gets a line for each instruction. The checker's generated
kernels keep their own options. It prints a count for each kind of remark and remedy, and fails if a remedy changes
nothing, or if asking for remarks changes the code. opt comes from PATH.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

DEFINITION = re.compile(r'^define ([^@]*)@"?([^"(]+)"?.*\n((?:(?!}).*\n)*)}', re.MULTILINE)
LOCATION = re.compile(r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)(?:, column: (\d+))?", re.MULTILINE)
LOAD = re.compile(r"^.* = (?:load ([^,]+),|(?:tail )?call (.*?) asm [^\"]*\"ld\.global).*", re.MULTILINE)
OPTION = re.compile(r"guards=\w+|read-ahead|assume-noalias|assume-align=\d+")
PLAN_LINE = re.compile(r"`(\w+ = \d+)` in a plan")
SOURCE_CHANGE = re.compile(r"restrict|llvm\.noalias|__ldg|Const|__launch_bounds__|maxthreads|#pragma")
BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "ptr": 64}
# The blocks of which a function has more, once a miss of this kind is mended.
BLOCKS = {"NotGuarded": r"ptx\.(batch|fast)", "NotCoalesced": r"ptx\.group"}

Place = tuple[int, int]


@dataclass(frozen=True)
class Miss:
    name: str
    function: str
    place: Place
    text: str


@dataclass
class Code:
    """A function, with its clones."""

    text: str = ""
    widest: Counter[Place] = field(default_factory=Counter)
    invariant_bits: Counter[Place] = field(default_factory=Counter)


def run(*command: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done


def original(function: str) -> str:
    return function.split("_$_ptx_$_")[0]


def bits(type_: str) -> int:
    count = re.match(r"<(\d+) x ", type_)
    scalars = re.findall(r"\b(?:i(\d+)|(half|bfloat|float|double|ptr))\b", type_)
    return sum(int(size or BITS[name]) for size, name in scalars) * (int(count[1]) if count else 1)


def read_code(ir: str) -> dict[str, Code]:
    places = {node: (int(line), int(column or 0)) for node, line, column in LOCATION.findall(ir)}
    functions: dict[str, Code] = defaultdict(Code)
    for _, name, body in DEFINITION.findall(ir):
        code = functions[original(name)]
        code.text += body
        for load in LOAD.finditer(body):
            node = re.search(r"!dbg (!\d+)", load[0])
            place, size = places.get(node[1] if node else "", (0, 0)), bits(load[1] or load[2])
            code.widest[place] = max(code.widest[place], size)
            if "!invariant.load" in load[0] or "ld.global.nc" in load[0]:
                code.invariant_bits[place] += size
    return functions


def read_misses(yaml: str) -> Iterator[Miss]:
    for record in re.split(r"^--- ", yaml, flags=re.MULTILINE):
        head = re.search(r"Pass: +ptx-load-opt\nName: +(Not\w+|Skipped)", record)
        tail = re.search(r"Function: +'?([^'\n]+)'?\nArgs:\n  - String: +'?(.*?)'?\n", record)
        at = re.search(r"Line: (\d+),\s+Column: (\d+)", record)
        if head and tail:
            yield Miss(head[1], original(tail[1]), (int(at[1]), int(at[2])) if at else (0, 0), tail[2])


def is_mended(miss: Miss, before: Code, after: Code, remarks: str) -> bool:
    # A wide load has the place of only one of its parts, so the plugin's word says which those are.
    def says(what: str) -> bool:
        return re.search(rf":{miss.place[0]}:{miss.place[1]}: {what}", remarks) is not None

    if miss.name == "NotTagged":
        gained = after.invariant_bits - before.invariant_bits
        return miss.place in gained or bool(gained) and says("tagged the load")
    if miss.name == "NotWidened":
        pointer = re.search(r"`[^`]*`", miss.text)
        return bool(after.widest - before.widest) and f"widened loads of {pointer[0] if pointer else ''}" in remarks
    if miss.name in BLOCKS:
        had, has = (len(re.findall(rf'^"?{BLOCKS[miss.name]}', each.text, re.MULTILINE)) for each in (before, after))
        return has > had or has > 0 and says("(made a fast copy|.* coalesced across)")
    return miss.name == "NotPromoted" and says("kept .* in a register")


class Trial:
    def __init__(self, plugin: str, folder: Path) -> None:
        self.plugin = plugin
        self.folder = folder
        self.misses: Counter[str] = Counter()
        self.applied: Counter[tuple[str, str]] = Counter()
        self.failed: Counter[tuple[str, str]] = Counter()

    def optimize(self, ir: str, options: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return run(
            "opt", f"-load-pass-plugin={self.plugin}", f"-passes=ptx-load-opt<{options}>", "-S", *flags, stdin=ir
        )

    def options_of(self, remedy: str, ir: str) -> str:
        if line := PLAN_LINE.search(remedy):
            kernels = (name for head, name, _ in DEFINITION.findall(ir) if "ptx_kernel" in head)
            plan = self.folder / "plan.toml"
            plan.write_text("version = 2\n" + "".join(f"kernel.{json.dumps(name)}.{line[1]}\n" for name in kernels))
            return f"plan={plan}"
        return remedy

    def check(self, name: str, ir: str, options: str) -> None:
        if "!dbg" not in ir:
            ir = run("opt", "-passes=debugify", "-debugify-level=locations", "-S", stdin=ir).stdout
        record = self.folder / "remarks.yaml"
        output = self.optimize(ir, options, f"-pass-remarks-output={record}").stdout
        if output != self.optimize(ir, options).stdout:
            sys.exit(f"{name}: asking for remarks changes the code")
        offered: dict[str, list[Miss]] = defaultdict(list)
        for miss in read_misses(record.read_text()):
            self.misses[miss.name] += 1
            for words in filter(None, miss.text.partition("; use ")[2].split(", or ")):
                if not SOURCE_CHANGE.search(words):
                    line = PLAN_LINE.search(words)
                    remedy = line[0] if line else ";".join(OPTION.findall(words))
                    offered[remedy or sys.exit(f"{name}: unknown remedy: {words}")].append(miss)
        before = read_code(output)
        for remedy, misses in offered.items():
            done = self.optimize(ir, f"{options};{self.options_of(remedy, ir)}", "-pass-remarks=ptx-load-opt")
            after = read_code(done.stdout)
            for miss in misses:
                self.applied[miss.name, remedy] += 1
                if not is_mended(miss, before[miss.function], after[miss.function], done.stderr):
                    self.failed[miss.name, remedy] += 1
                    print(f"{name}: {remedy} does not mend {miss}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--options", default="")
    parser.add_argument("--checker")
    parser.add_argument("--seeds", type=int, default=0)
    parser.add_argument("modules", nargs="*", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments.plugin, Path(folder))
        for path in arguments.modules:
            trial.check(path.name, path.read_text(), arguments.options)
        for seed in map(str, range(arguments.seeds)):
            case, ir = (run(arguments.checker, what, seed, "--plugin", trial.plugin) for what in ("show", "before"))
            options = re.search(r"^; options: (.*)", case.stdout, re.MULTILINE)
            trial.check(f"seed {seed}", ir.stdout, options[1] if options else "")
    for name, count in sorted(trial.misses.items()):
        print(f"{name}: {count} remarks")
    for (name, remedy), count in sorted(trial.applied.items()):
        print(f"{name}, {remedy}: {count - trial.failed[name, remedy]} of {count} mended")
    sys.exit(1 if trial.failed else 0)


if __name__ == "__main__":
    main()
