"""Checks the JSON report on stdin against its schema and against the PTX file named, which has no calls."""

import json
import re
import sys
from pathlib import Path

report = json.load(sys.stdin)
ptx = Path(sys.argv[1]).read_text()
assert report["version"] == 1
assert set(report) == {"version", "llvm", "input", "arch", "kernels", "warnings"}
assert len(report["kernels"]) == ptx.count(".entry")

for kernel in report["kernels"]:
    assert set(kernel) == {"symbol", "name", "loads", "pointers", "other_loads", "remarks"}
    body = ptx.split(f".entry {kernel['symbol']}(")[1].split(".entry")[0]
    loads = re.findall(r"ld\.global\S*", body)
    after = kernel["loads"]["after"]
    assert all(set(form) == {"bits", "nc", "hints", "count"} for form in after)
    assert sum(form["count"] for form in after) == len(loads)
    assert sum(form["count"] for form in after if form["nc"]) == sum(".nc" in load for load in loads)
    assert sum(form["count"] for form in after if form["bits"] == 128) == sum(".v4" in load for load in loads)

    assert all(set(pointer) == {"name", "plan_key", "access", "loads"} for pointer in kernel["pointers"])
    assert sum(form["count"] for pointer in kernel["pointers"] for form in pointer["loads"]["after"]) == len(loads)
    fields = {"kind", "name", "function", "pointer", "location", "message", "source", "guard", "remedy"}
    assert all(set(remark) == fields for remark in kernel["remarks"])
    assert any(remark["guard"] and remark["source"] == "run-time guard" for remark in kernel["remarks"])
