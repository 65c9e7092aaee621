"""Checks the JSON of report.test's run, and that the manual names each of its fields."""

import json
import sys
from pathlib import Path


def fields(value: object) -> set[str]:
    if isinstance(value, dict):
        return set(value) | fields(list(value.values()))
    return set().union(*map(fields, value)) if isinstance(value, list) else set()


report = json.loads(Path(sys.argv[1]).read_text())
manual = Path(sys.argv[2]).read_text()
assert not (missing := {name for name in fields(report) if f"`{name}`" not in manual}), missing

assert (report["version"], report["exit_code"], report["signal"]) == (1, 0, None)
assert report["gpu"] == {"name": "Fake GPU", "arch": "sm_90"}
total = report["total"]
assert (total["launches"], total["microseconds"], total["stock_microseconds"]) == (45, 25e3, 45e3), total

row_sum, copy = report["kernels"]
assert (copy["symbol"], copy["name"], copy["changed"]) == ("_ZN4blas4copyIfEEvPT_S2_l", "blas::copy<float>", False)
assert row_sum["source"].endswith("Inputs/kernels.ll")
assert (row_sum["launches"], row_sum["share"], row_sum["registers"], row_sum["skipped"]) == (40, 0.8, 40, [])
assert (round(row_sum["stock"]["speed_up"], 6), row_sum["stock"]["bits"]) == (2, "same")
assert row_sum["guards"] == {"passed": 270, "failed": 30, "misaligned": 0}
# Each sample stands for the launches up to the next one.
samples = [(sample["launch"], round(40 * sample["weight"])) for sample in row_sum["samples"]]
assert samples == [(1, 5), (6, 30), (36, 5)], samples
assert all(set(each["optimized"]) == {500} and set(each["stock"]) == {1000} for each in row_sum["samples"])
