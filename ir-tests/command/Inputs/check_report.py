"""Checks the JSON report on stdin against its schema and against the PTX file named, which has no calls."""

import json
import re
import sys
from pathlib import Path

report = json.load(sys.stdin)
ptx = Path(sys.argv[1]).read_text()
assert report["version"] == 1
manual = (Path(__file__).parents[3] / "docs/command.md").read_text(encoding="utf-8")


def documented(name: str) -> set[str]:
    """The fields in the manual's row for an object, without what is said of them in parentheses."""
    row = manual.split(f"\n| {name} | ")[1].split("\n")[0]
    return set(re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", row)))


assert set(report) == documented("top level")
assert [set(file) for file in report["files"]] == [documented("file")]
assert len(report["kernels"]) == ptx.count(".entry")

for kernel in report["kernels"]:
    assert set(kernel) == documented("kernel")
    body = ptx.split(f".entry {kernel['symbol']}(")[1].split(".entry")[0]
    loads = re.findall(r"ld\.global\S*", body)
    after = kernel["loads"]["after"]
    assert all(set(form) == {"bits", "nc", "hints", "count"} for form in after)
    assert sum(form["count"] for form in after) == len(loads)
    assert sum(form["count"] for form in after if form["nc"]) == sum(".nc" in load for load in loads)
    assert sum(form["count"] for form in after if form["bits"] == 128) == sum(".v4" in load for load in loads)

    assert all(set(pointer) == documented("pointer") for pointer in kernel["pointers"])
    assert sum(form["count"] for pointer in kernel["pointers"] for form in pointer["loads"]["after"]) == len(loads)
    assert all(set(remark) == documented("remark") for remark in kernel["remarks"])
    assert any(remark["guard"] and remark["source"] == "run-time guard" for remark in kernel["remarks"])
