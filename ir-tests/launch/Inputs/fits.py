"""Compares two reports of `ptxas -v` or `nvlink -v`: each kernel's largest block must still launch."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

KERNEL = re.compile(r"(?:Compiling entry function|Function properties for) '([^']+)'")


@dataclass
class Usage:
    registers: int
    spilled_bytes: int

    def resident_warps(self) -> int:
        """Each of four schedulers has 512 registers a lane, which it hands out in eights, to 16 warps at most."""
        return 4 * min(16, 64 // -(-self.registers // 8))

    def largest_block(self) -> int:
        return min(1024, 32 * self.resident_warps())


def read(report: Path) -> dict[str, Usage]:
    pieces = KERNEL.split(report.read_text())
    return {
        name: Usage(
            int(re.findall(r"[Uu]sed (\d+) registers", text)[0]),
            sum(map(int, re.findall(r"(\d+) bytes spill stores", text))),
        )
        for name, text in zip(pieces[1::2], pieces[2::2], strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stock", type=Path)
    parser.add_argument("changed", type=Path)
    parser.add_argument("--spills", action="store_true", help="nothing more may be spilled")
    parser.add_argument("--resident", action="store_true", help="as many warps must be resident")
    parser.add_argument("--most", type=int, default=255, help="the most registers that a kernel may take")
    arguments = parser.parse_args()
    stock, changed = read(arguments.stock), read(arguments.changed)
    if not stock or stock.keys() != changed.keys():
        sys.exit(f"the reports have the kernels {list(stock)} and {list(changed)}")
    for name, before in stock.items():
        after = changed[name]
        if (
            after.largest_block() < before.largest_block()
            or after.registers > arguments.most
            or (arguments.spills and after.spilled_bytes > before.spilled_bytes)
            or (arguments.resident and after.resident_warps() < before.resident_warps())
        ):
            sys.exit(f"{name} went from {before} to {after}")


if __name__ == "__main__":
    main()
