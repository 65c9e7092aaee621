"""Runs each kernel of two PTX files on the same inputs, and requires them to store the same bits.

A 64-bit parameter gets an aligned buffer of floats of its own, and a 32-bit integer gets a length.
The second file must also execute a vector or `.nc` load that the first does not, or nothing was tested.
"""

import argparse
import re
import sys
from pathlib import Path

from ptx_machine import Thread, bits_of

ENTRY = re.compile(r"\.entry (\w+)\((.*?)\).*?^\{(.*?)^\}", re.DOTALL | re.MULTILINE)
PARAMETER = re.compile(r"\.param \.(\w+).* (\w+)")
THREADS = 16
# Rows that are aligned and rows that are not, both with a remainder.
LENGTHS = (44, 71)


def kernels(file: Path) -> dict[str, tuple[str, str]]:
    return {name: (parameters, body) for name, parameters, body in ENTRY.findall(file.read_text())}


def launch(parameters: str, body: str, length: int) -> tuple[dict[int, int], set[str]]:
    """What a block stores, and the kinds of load that it executes."""
    names = {f"%{register}.{axis}": 0 for register in ("tid", "ctaid") for axis in "xyz"}
    names |= {f"%{register}.{axis}": 1 for register in ("ntid", "nctaid") for axis in "xyz"} | {"%ntid.x": THREADS}
    for number, (kind, name) in enumerate(PARAMETER.findall(parameters), start=1):
        names[name] = {"u64": number << 32, "u32": length, "f32": bits_of(0.7 + number / 97)}[kind]
    memory: dict[int, int] = {}
    loads: set[str] = set()
    for index in range(THREADS):
        thread = Thread(names | {"%tid.x": index, "%laneid": index}, memory)
        thread.run(body)
        loads |= thread.loads
    return memory, loads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs=2, metavar="PTX")
    parser.add_argument("--may-refuse", nargs="+", default=[], metavar="KERNEL", help="these need no new load")
    arguments = parser.parse_args()
    stock, changed = (kernels(file) for file in arguments.files)
    faults = [] if stock else ["there is no kernel"]
    for name in stock:
        new_loads: set[str] = set()
        for length in LENGTHS:
            (before, old), (after, new) = (launch(*each[name], length) for each in (stock, changed))
            new_loads |= {load for load in new - old if re.search(r"\.(nc|v\d)\.", load)}
            differing = {address for address, _ in before.items() ^ after.items()}
            if differing or not before:
                faults.append(f"{name}: {len(differing)} of {len(before)} results differ at length {length}")
        if not new_loads and name not in arguments.may_refuse:
            faults.append(f"{name}: no changed load ran")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
