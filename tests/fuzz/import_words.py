"""Prints a libFuzzer dictionary of the names that the importers look for, bare and as XML."""

import re
from pathlib import Path

text = "".join(path.read_text(encoding="utf-8") for path in Path("src/tool/import").rglob("*.c"))
for word in sorted(set(re.findall(r'(?<=["/])([A-Za-z]\w{1,24})(?=["/])', text))):
    print(f'"{word}"')
    print(f'"<{word}>1</{word}>"')
for number in ["1e9", "1e-30", "3e38", "-1", "2147483648", "True"]:
    print(f'"{number}"')
