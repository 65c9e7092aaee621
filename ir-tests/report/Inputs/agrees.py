"""agrees.py CUOBJDUMP SIDE PTX CUBIN: the JSON report on stdin has these files' loads and registers.

SIDE is `before` or `after`. The kernels must call no function.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

cuobjdump, side, ptx_file, cubin = sys.argv[1:]
ptx = Path(ptx_file).read_text()
usage = subprocess.run([cuobjdump, "--dump-resource-usage", cubin], capture_output=True, text=True, check=True).stdout
registers = dict(re.findall(r"Function (\S+):\s+REG:(\d+)", usage))
kernels = json.load(sys.stdin)["kernels"]
assert {kernel["symbol"] for kernel in kernels} == set(registers), registers

for kernel in kernels:
    body = ptx.split(f".entry {kernel['symbol']}(")[1].split(".entry")[0]
    loads, forms = re.findall(r"ld\.global\S*", body), kernel["loads"][side]
    assert sum(form["count"] for form in forms) == len(loads), kernel
    assert sum(form["count"] for form in forms if form["nc"]) == sum(".nc" in load for load in loads), kernel
    assert kernel["registers"][side] == int(registers[kernel["symbol"]]), (kernel, registers)
