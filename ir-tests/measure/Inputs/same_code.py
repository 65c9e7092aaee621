"""Checks that the first two candidates of a folder's only kernel have the code of two PTX files."""

import json
import re
import sys
from pathlib import Path

folder, *built = map(Path, sys.argv[1:])
(entry,) = (folder / "kernels").iterdir()
kernel = json.loads(entry.read_text())["kernel"]


def code(path: Path) -> list[str]:
    body = path.read_text().split(f".entry {kernel['symbol']}(")[1].split("\n}")[0]
    # A label holds the number of its function.
    return re.sub(r"//.*|(?<=\$L__BB)\d+", "", body).split()


for candidate, path in zip(kernel["candidates"], built, strict=True):
    assert code(folder / "cubins" / f"{candidate['ptx']}.cubin") == code(path), path
