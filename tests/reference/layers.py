"""Checks that the libraries' modules use one another in one direction only. A module is a .c file with its .h."""

import graphlib
import re
import sys
from pathlib import Path

# Each folder may use only those before it.
CORE = ["base", "formula", "assets", "effect", "sim", "kinds", "draw", "world"]
# These see the public headers alone.
OUTSIDE = ["gl", "meshes", "tool"]


def code_of(path: Path) -> str:
    return re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def module_of(path: Path) -> str:
    return path.relative_to("src").with_suffix("").as_posix()


def find_uses(folders: list[str]) -> dict[str, set[str]]:
    """By includes, and by calls, since one header can declare the functions of several files."""
    code = {path: code_of(path) for name in folders for path in Path("src", name).rglob("*.[ch]")}
    definition = re.compile(r"^(?!static)\w[\w *]*\b(ag_\w+)\([^;{]*\{", re.MULTILINE)
    homes = {name: module_of(path) for path, text in code.items() for name in definition.findall(text)}
    uses: dict[str, set[str]] = {}
    for path, text in code.items():
        used = uses.setdefault(module_of(path), set())
        for name in re.findall(r'#include "(.+)"', text):
            places = [path.parent / name, Path("src", name), Path("src", folders[0], name)]
            used.update(module_of(place) for place in places if place.exists())
        bodies = "".join(re.findall(r"^[ #].*", text, flags=re.MULTILINE))
        used.update(homes[name] for name in re.findall(r"\b(ag_\w+)\(", bodies) if name in homes)
        used.discard(module_of(path))
    return uses


def find_faults(folders: list[str]) -> list[str]:
    uses = find_uses(folders)
    faults = []
    for module, used in uses.items():
        allowed = folders[: folders.index(module.split("/")[0]) + 1]
        faults += [f"{module} may not use {other}" for other in sorted(used) if other.split("/")[0] not in allowed]
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        faults.append("a cycle: " + " uses ".join(reversed(error.args[1])))
    return faults


def main() -> int:
    faults = [fault for folders in [CORE, *([name] for name in OUTSIDE)] for fault in find_faults(folders)]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
