"""Shows or judges the global and generic loads in PTX, read from stdin.

    ptx_loads.py show                       each kernel's loads, counted by kind
    ptx_loads.py expect no-nc               a rule for the whole module
    ptx_loads.py expect matvec=some-nc ...  rules for kernels, each with the functions that it calls

A kernel is named exactly, or by a part of its name that no other kernel has.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

FUNCTION = re.compile(r"\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)")
LOAD = re.compile(r"(?<![\w.$])ld(?:\.[\w:]+)+")
CALL = re.compile(r"\bcall(?:\.uni)?\s+(?:\([^)]*\)\s*,\s*)?([\w$]+)")
OTHER_SPACE = re.compile(r"\.(param|shared|local|const)\b")


def is_nc(load: str) -> bool:
    return "nc" in load.split(".")


def is_vector(load: str) -> bool:
    return re.search(r"\.v\d+\b", load) is not None


RULES: dict[str, Callable[[list[str]], bool]] = {
    "no-nc": lambda loads: not any(map(is_nc, loads)),
    "some-nc": lambda loads: any(map(is_nc, loads)),
    "all-nc": lambda loads: all(map(is_nc, loads)),
    "keeps-plain": lambda loads: not all(map(is_nc, loads)),
    "no-vector": lambda loads: not any(map(is_vector, loads)),
    "some-vector": lambda loads: any(map(is_vector, loads)),
    "vector": lambda loads: all(map(is_vector, loads)),
    "keeps-scalar": lambda loads: not all(map(is_vector, loads)),
}


@dataclass
class Function:
    is_kernel: bool
    loads: list[str] = field(default_factory=list)
    callees: list[str] = field(default_factory=list)


class Module:
    def __init__(self, ptx: str) -> None:
        self.functions: dict[str, Function] = {}
        pieces = FUNCTION.split(re.sub(r"//.*", "", ptx))
        for kind, name, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            function = self.functions.setdefault(name, Function(kind == "entry"))
            function.loads += [load for load in LOAD.findall(body) if not OTHER_SPACE.search(load)]
            function.callees += CALL.findall(body)
        self.kernels = [name for name, function in self.functions.items() if function.is_kernel]

    def all_loads(self) -> list[str]:
        return [load for function in self.functions.values() for load in function.loads]

    def loads_under(self, kernel: str) -> list[str]:
        reached = [kernel]
        for name in reached:
            callees = dict.fromkeys(self.functions[name].callees)
            reached += [callee for callee in callees if callee in self.functions and callee not in reached]
        return [load for name in reached for load in self.functions[name].loads]

    def kernel_named(self, part: str) -> str:
        matches = [part] if part in self.kernels else [name for name in self.kernels if part in name]
        if len(matches) != 1:
            sys.exit(f"'{part}' names {len(matches)} of the kernels: {', '.join(self.kernels)}")
        return matches[0]


def summary(loads: list[str]) -> str:
    return ", ".join(f"{count} x {load}" for load, count in sorted(Counter(loads).items())) or "no loads"


def holds(module: Module, expectation: str) -> bool:
    kernel, _, rule = expectation.rpartition("=")
    if rule not in RULES:
        sys.exit(f"unknown rule '{rule}'; the rules are {', '.join(RULES)}")
    loads = module.loads_under(module.kernel_named(kernel)) if kernel else module.all_loads()
    # Half of the rules would hold for empty input, as from a compiler that crashed.
    if loads and RULES[rule](loads):
        return True
    print(f"expected {expectation}, found {summary(loads)}", file=sys.stderr)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("show")
    commands.add_parser("expect").add_argument("expectations", nargs="+", metavar="[KERNEL=]RULE")
    arguments = parser.parse_args()
    module = Module(sys.stdin.read())
    if arguments.command == "expect":
        results = [holds(module, expectation) for expectation in arguments.expectations]
        return 0 if all(results) else 1
    width = max(map(len, module.kernels), default=0)
    for kernel in module.kernels:
        print(f"  {kernel:{width}}  {summary(module.loads_under(kernel))}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
