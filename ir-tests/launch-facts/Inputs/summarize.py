"""Prints one line for each kernel of a facts file, so that tests can match all of its facts."""

import re
import sys
from pathlib import Path

POINTER = re.compile(r'pointer\."(.+?)" = .* align = (\d+), confined = (\w+), distinct = \[(.*)\]')

for section in Path(sys.argv[1]).read_text().split('[kernel."')[1:]:
    pointers = POINTER.findall(section)
    names = [name for name, *_ in pointers]
    pairs = [
        f"{name}/{other}"
        for index, (name, _, _, others) in enumerate(pointers)
        for other in names[index + 1 :]
        if f'"{other}"' in others
    ]
    confined = [name for name, _, flag, _ in pointers if flag == "true"]
    alignments = [alignment for _, alignment, _, _ in pointers]
    print(
        section.split('"')[0] + ":",
        f"distinct({' '.join(pairs)}) confined({' '.join(confined)}) align({' '.join(alignments)})",
    )
