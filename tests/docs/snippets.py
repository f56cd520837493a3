"""Compiles every C block of the README and docs/, and loads every JSON block as an effect beside the gallery's.

Arguments: the C compiler and the afterglow tool. A block marked `json fragment` is left alone.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# What cannot stand inside a function: an include, or a function that starts at the margin.
OUTER = re.compile(r"^#include.*$|^(?:\w+[ *]+)+\w+\([^;{]*\) \{(?:.*\}$|\n(?:.*\n)*?\}$)", re.MULTILINE)
FLAGS = ["-std=c11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Wno-unused", "-Wno-unused-parameter",
         "-Wno-return-type", f"-I{ROOT}/include", "-I/usr/include/SDL2", "-x", "c", "-"]
HOST_HEADERS = {"glfw": "GLFW/glfw3.h", "GL_": "GL/gl.h", "SDL_": "SDL.h"}


def c_program(code: str, page: Path, line: int) -> str:
    """A block with a `main` stands alone. Otherwise all that follows its last function becomes a function's body."""
    place = f'#line {line} "{page}"\n'
    if re.search(r"^int main\(", code, re.MULTILINE):
        return place + code
    headers = [f"{ROOT}/tests/docs/prelude.h"] + [header for word, header in HOST_HEADERS.items() if word in code]
    split = max((match.end() for match in OUTER.finditer(code)), default=0)
    includes = "".join(f"#include <{header}>\n" for header in headers)
    return f"{includes}{place}{code[:split]}{' ' if split == 0 else chr(10)}int fragment(void) {{ {code[split:]} }}\n"


def passes(command: list[str], text: str = "") -> bool:
    return subprocess.run(command, input=text, text=True).returncode == 0


def main() -> None:
    compiler, tool = sys.argv[1:]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        gallery = Path(shutil.copytree(ROOT / "effects", Path(scratch) / "effects"))
        for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
            text = page.read_text(encoding="utf-8")
            for block in BLOCK.finditer(text):
                language, line = block[2].strip(), text.count("\n", 0, block.start(3)) + 1
                code = re.sub(f"^{block[1]}", "", block[3], flags=re.MULTILINE)
                if language == "c":
                    results.append(passes([compiler, *FLAGS], c_program(code, page, line)))
                elif language == "json":
                    # The blank lines make the tool's line numbers those of the page.
                    effect = gallery / f"{page.name}.json"
                    effect.write_text("\n" * (line - 1) + code, encoding="utf-8")
                    results.append(passes([tool, "check", str(effect)]))
    print(f"{sum(results)} of {len(results)} snippets pass")
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
