"""Prints each link of the pages in a folder that leads to no file or to no heading, and fails if there is one."""

import re
import sys
from pathlib import Path


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


links, dead = 0, 0
for page in Path(sys.argv[1]).rglob("*.md"):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    for path, anchor in re.findall(r"\]\(([^()\s#:]*)(?:#([^()\s]*))?\)", prose):
        target = page.parent / path if path else page
        links += 1
        if (path or anchor) and (not target.exists() or (anchor and anchor not in anchors(target))):
            print(f"{page}: {path}#{anchor}")
            dead += 1
sys.exit(dead > 0 or links == 0)
