"""Prints a libFuzzer dictionary of the quoted words in the schema and in the readers' sources."""

import re
from pathlib import Path

SOURCES = ["effects/effect.schema.json", "src/formula/expression*.c", "src/assets/atlas_reader.c", "src/world/take*.c"]

text = "".join(path.read_text(encoding="utf-8") for pattern in SOURCES for path in Path().glob(pattern))
for word in sorted(set(re.findall(r'(?:"|GLSL\()([a-z][\w:]{0,19})[",]', text))):
    print(f'"{word}"')
    print(f'"\\"{word}\\":1,"')
for number in ["1e9", "1e7", "1e-30", "3e38", "-1", "[0,0]"]:
    print(f'"{number}"')
