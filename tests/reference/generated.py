"""Checks, or with --write rewrites, the files that are generated from the parameter table."""

import subprocess
import sys
from pathlib import Path

FILES = {"schema": Path("effects/effect.schema.json"), "parameters": Path("docs/parameters.md")}


def main(generator: str, *options: str) -> int:
    stale = 0
    for name, path in FILES.items():
        text = subprocess.run([generator, name], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        if "--write" in options:
            path.write_bytes(text.encode())
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path} is stale; run ./dev reference")
            stale = 1
    return stale


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
