"""Fails unless each C declaration in the LOVE module stands, word for word, in the headers. Takes the C compiler."""

import re
import subprocess
import sys
from pathlib import Path


def declarations(source: str) -> list[str]:
    found, words, depth = [], [], 0
    for word in re.findall(r"\w+|\S", source.replace("_Bool", "bool")):
        words += [word] * (word != "extern")
        depth += (word == "{") - (word == "}")
        if word == ";" and depth == 0:
            found.append(" ".join(words))
            words = []
    return found


def main() -> None:
    command = [sys.argv[1], "-E", "-P", "-include", "include/afterglow/afterglow.h", "include/afterglow/gl.h"]
    headers = declarations(subprocess.run(command, check=True, capture_output=True, text=True).stdout)
    # The module leaves some structs opaque.
    headers += [re.sub(r"\{.*\} ", "", text) for text in headers if text.startswith("typedef struct")]
    module = declarations(Path("examples/love/afterglow.lua").read_text().split("[[")[1].split("]]")[0])
    strays = [declaration for declaration in module if declaration not in headers]
    if strays or not module:
        sys.exit("examples/love/afterglow.lua has drifted from the headers:\n" + "\n".join(strays))


if __name__ == "__main__":
    main()
