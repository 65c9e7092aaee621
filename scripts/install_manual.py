"""Copies the manual into an installation: install_manual.py PREFIX.

A link to a file that is installed leads there. Any other becomes the file's name in the source.
"""

import os
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINK = re.compile(r"\[([^\[\]]*)\]\(([^()\s#:]+)(#[^()\s]*)?\)")


def install(prefix: Path) -> None:
    manual = prefix / "share/doc/ptx-load-opt"
    files = [ROOT / "LICENSE", ROOT / "README.md", *ROOT.glob("docs/*.*")]

    def installed(source: Path) -> Path | None:
        name = source.relative_to(ROOT)
        if source in files:
            return manual / name
        helper = prefix.joinpath("share/ptx-load-opt", *name.parts[1:])
        return helper if name.parts[0] == "examples" and helper.is_file() else None

    def relink(link: re.Match[str], page: Path) -> str:
        source = (page.parent / link[2]).resolve()
        if target := installed(source):
            path = os.path.relpath(target, (manual / page.relative_to(ROOT)).parent)
            return f"[{link[1]}]({path}{link[3] or ''})"
        name = source.relative_to(ROOT).as_posix()
        return f"`{name}` in the source" if link[1].strip("`") == name else f"{link[1]} (`{name}` in the source)"

    (manual / "docs").mkdir(parents=True, exist_ok=True)
    for file in files:
        copy = manual / file.relative_to(ROOT)
        if file.suffix == ".md":
            parts = re.split(r"(^```.*?^```)", file.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
            parts[::2] = [LINK.sub(lambda link: relink(link, file), prose) for prose in parts[::2]]  # noqa: B023
            copy.write_text("".join(parts), encoding="utf-8")
        else:
            shutil.copyfile(file, copy)
        copy.chmod(0o644)


if __name__ == "__main__":
    os.umask(0o022)
    install(Path(sys.argv[1]))
