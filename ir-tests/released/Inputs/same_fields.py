"""Requires the JSON on stdin to have each field of the file named, with the same type, and the same version."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path


def fields(value: object, path: str = "") -> Iterator[str]:
    yield path
    if value is not None:
        yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        for name, member in value.items():
            yield from fields(member, f"{path}.{name}")
    elif isinstance(value, list):
        for element in value:
            yield from fields(element, f"{path}[]")


stored, current = json.loads(Path(sys.argv[1]).read_text()), json.load(sys.stdin)
missing = sorted(set(fields(stored)) - set(fields(current)))
assert not missing, missing
assert current["version"] == stored["version"]
