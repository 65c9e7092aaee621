"""Runs one thread of a PTX kernel that makes no calls and computes in single precision.

The thread runs apart from the rest of its warp, so it takes no cooperative stage.
Nothing is fused that the PTX does not fuse. An instruction that is not known here is an error.
"""

import operator
import random
import re
import struct
from collections.abc import Callable
from functools import cache

OPERAND = re.compile(r"\{[^}]*\}|[^,\s][^,]*")
STATEMENT = re.compile(r"(\$\w+):|(?:@(!?)(%?\w+)\s+)?(?<![.\w])([a-z][\w.:]*)([^;]*);")
TYPE = re.compile(r"([bsuf])(\d+)|pred")
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
INTEGER: dict[str, Callable[..., int]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "xor", "abs")},
    **{"and": operator.and_, "or": operator.or_, "not": operator.invert, "min": min, "max": max},
    "shl": lambda a, b: a << min(b & 0xFFFFFFFF, 64),
    "shr": lambda a, b: a >> min(b & 0xFFFFFFFF, 64),
    "mad": lambda a, b, c: a * b + c,
    "div": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "rem": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "bfe": lambda a, start, length: a >> start & (1 << length) - 1,
}
FLOAT: dict[str, Callable[..., float]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    "div": operator.truediv,
    "rcp": lambda a: 1 / a,
    # The product of two floats is exact in a double.
    "fma": lambda a, b, c: a * b + c,
}


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<f", number), "little")


def float_of(bits: int) -> float:
    return float(struct.unpack("<f", (bits & 0xFFFFFFFF).to_bytes(4, "little"))[0])


@cache
def initial_word(address: int) -> int:
    return bits_of(random.Random(address).uniform(0.3, 0.9))


def as_type(bits: int, kind: str, width: int) -> int:
    bits &= (1 << width) - 1
    return bits - (1 << width) if kind == "s" and bits >> (width - 1) else bits


class Thread:
    def __init__(self, names: dict[str, int], memory: dict[int, int]) -> None:
        """`names` has the parameters and special registers, and `memory` the words stored so far."""
        self.registers = dict(names)
        self.memory = memory
        self.loads: set[str] = set()

    def value(self, operand: str) -> int:
        if operand.startswith("["):
            return sum(map(self.value, operand.strip("[]").split("+"))) % 2**64
        if operand.startswith("0f"):
            return int(operand[2:], 16)
        if operand[0] in "-0123456789":
            return int(operand.rstrip("U"), 0)
        # llc leaves a register unset where the IR has `undef`.
        return self.registers.get(operand, 0) if operand[-1].isdigit() else self.registers[operand]

    def run(self, body: str) -> None:
        code = STATEMENT.findall(re.sub(r"//.*|\.(reg|pragma) [^;]*;|\.loc\s.*", "", body))
        labels = {statement[0]: at for at, statement in enumerate(code)}
        at = 0
        while True:
            label, negated, predicate, opcode, text = code[at]
            at += 1
            if label or (predicate and bool(self.value(predicate)) == bool(negated)):
                continue
            if opcode == "ret":
                return
            if opcode.startswith("bra"):
                at = labels[text.strip()]
            elif not opcode.startswith("prefetch"):
                self.execute(opcode, [each.strip() for each in OPERAND.findall(text)])

    def execute(self, opcode: str, operands: list[str]) -> None:
        name, *parts = opcode.split(".")
        types = [(found[1] or "b", int(found[2] or 1)) for part in parts if (found := TYPE.fullmatch(part))]
        kind, width = types[-1]
        lanes = [re.split(r"\s*,\s*", operand.strip("{ }")) for operand in operands]
        if name == "st":
            words = [self.value(lane) >> shift for lane in lanes[1] for shift in range(0, width, 32)]
            self.memory |= {self.value(operands[0]) + 4 * n: word & 0xFFFFFFFF for n, word in enumerate(words)}
            return
        if name == "ld" and "param" not in parts:
            self.loads.add(opcode)
            addresses = [self.value(operands[1]) + offset for offset in range(0, len(lanes[0]) * width // 8, 4)]
            result = sum(self.memory.get(at, initial_word(at)) << 32 * n for n, at in enumerate(addresses))
            width *= len(lanes[0])
        elif name == "activemask":
            result = 1 << self.value("%laneid")
        elif name == "vote" and "all" in parts:
            result = self.value(operands[1])
        elif name in ("ld", "mov", "cvta"):
            each = width // len(lanes[1])
            result = sum(as_type(self.value(lane), kind, each) << each * n for n, lane in enumerate(lanes[1]))
        else:
            result = self.compute(name, parts, types, [self.value(operand) for operand in operands[1:]])
        if len(lanes[0]) == 1:
            self.registers[lanes[0][0]] = result & 1 if width == 1 else result
        else:
            each = width // len(lanes[0])
            self.registers |= {lane: as_type(result >> each * n, "b", each) for n, lane in enumerate(lanes[0])}

    @staticmethod
    def compute(name: str, parts: list[str], types: list[tuple[str, int]], bits: list[int]) -> int:
        kind, width = types[-1]
        if name == "selp":
            return bits[0] if bits[2] else bits[1]
        integers = [as_type(each, kind, width) for each in bits]
        numbers = [float_of(each) for each in bits] if kind == "f" else [*integers]
        if name == "setp":
            return COMPARISONS[parts[0][:2]](*numbers)
        if name == "cvt":
            return bits_of(numbers[0]) if types[0][0] == "f" else int(numbers[0])
        if kind == "f":
            return bits_of(FLOAT[name](*numbers))
        if name == "mad" and "wide" in parts:
            integers[2] = bits[2]
        return INTEGER[name](*integers) >> (width if "hi" in parts else 0)
