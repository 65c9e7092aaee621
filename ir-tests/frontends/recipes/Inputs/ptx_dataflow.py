"""Reduces a kernel's PTX to what two correct compilers must agree on."""

import re
from collections import Counter, defaultdict

INSTRUCTION = re.compile(r"^\s*(?:@!?%\w+\s+)?([a-z][\w.:]+)\s*([^;]*);", re.MULTILINE)
REGISTER = re.compile(r"%[a-z]+\d+\b")
# Parameters by their number, and special registers.
SOURCE = re.compile(r"(?<=_)param_\d+\b|%[a-z_]+(?:\.[xyz])?(?![\w.])")
SPECIAL = re.compile(r"(shfl|vote|match|activemask|bar|membar|nanosleep|atom|popc|brev|(ld|st)\.global\.[a-z]{2}\.)")
CALLEE = re.compile(r"^\.extern \.func\s+(?:\(.*?\)\s*)?(\w+)", re.MULTILINE)
READ_ONLY = "ld.global.nc."
WITHOUT_RESULT = ("st.", "bar.sync", "bar.warp", "membar", "nanosleep", "bra", "ret", "call")


def plain_name(opcode: str) -> str:
    """Leaves out what the compilers only spell differently. LLVM's compare-and-swap has a wider scope."""
    opcode = re.sub(r"\.(global|relaxed|sys)(?=\.)", "", opcode)
    return re.sub(r"\.[bfsu](\d+)$", r".\1", opcode) if opcode.startswith(("st.", "ld.")) else opcode


def is_special(opcode: str) -> bool:
    return bool(SPECIAL.match(opcode)) and not opcode.startswith(READ_ONLY)


def effects(ptx: str) -> set[tuple[str, ...]]:
    """Each special instruction and global store, with where each of its operands comes from, and each callee."""
    code = []
    for opcode, text in INSTRUCTION.findall(re.sub(r"//.*", "", ptx)):
        operands = [operand.strip() for operand in re.findall(r"(?:\{[^}]*\}|[^,])+", text)]
        results = [] if opcode.startswith(WITHOUT_RESULT) or not operands else REGISTER.findall(operands.pop(0))
        code.append((opcode, results, operands))

    origins: defaultdict[str, set[str]] = defaultdict(set)

    def origins_of(operand: str) -> set[str]:
        return set(SOURCE.findall(operand)).union(*(origins[register] for register in REGISTER.findall(operand)))

    writes = Counter(result for _, results, _ in code for result in results)
    constants = {
        results[0]: operands[0]
        for opcode, results, operands in code
        if opcode.startswith("mov.") and operands[0].lstrip("-").isdigit() and writes[results[0]] == 1
    }
    for _ in code:
        for opcode, results, operands in code:
            for position, result in enumerate(results):
                if is_special(opcode):
                    origins[result].add(f"{plain_name(opcode)}:{position}")
                else:
                    origins[result].update(*map(origins_of, operands))

    def describe(operand: str) -> str:
        return " ".join(sorted(origins_of(operand))) or REGISTER.sub("memory", constants.get(operand, operand))

    shown = {(plain_name(opcode), *map(describe, operands)) for opcode, _, operands in code if is_special(opcode)}
    # The offset tells the stores apart, and so shows which result goes where.
    shown |= {
        (plain_name(opcode), REGISTER.sub("", operands[0]), describe(operands[1]))
        for opcode, _, operands in code
        if opcode.startswith("st.global") and not is_special(opcode)
    }
    return shown | {("calls", name) for name in CALLEE.findall(ptx)}
