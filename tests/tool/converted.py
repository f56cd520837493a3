"""What the tests of emitters and atlases share: import a text, then look at the result."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from driver import TOOL
from pixels import Picture, read_png


def plist_value(value: Any) -> str:
    if isinstance(value, dict):
        return "<dict>" + "".join(f"<key>{key}</key>{plist_value(each)}" for key, each in value.items()) + "</dict>"
    if isinstance(value, list):
        return "<array>" + "".join(map(plist_value, value)) + "</array>"
    if isinstance(value, bool):
        return "<true/>" if value else "<false/>"
    tag = {int: "integer", float: "real", str: "string"}[type(value)]
    return f"<{tag}>{value}</{tag}>"


def plist(keys: dict[str, Any]) -> str:
    return f'<?xml version="1.0"?><plist version="1.0">{plist_value(keys)}</plist>'


class ConvertedCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(suffix=" é")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.count = 0

    def run_tool(self, *words: Any, status: int = 0, text: str = "") -> "subprocess.CompletedProcess[str]":
        done = subprocess.run([TOOL, *map(str, words)], input=text, capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done

    def convert(self, name: str, text: str | bytes, status: int = 0, encoding: str = "utf-8") -> str:
        """Leaves the result at `self.out`, in a new folder, and returns standard error."""
        self.count += 1
        self.out = self.folder / str(self.count) / "out.json"
        (self.folder / name).write_bytes(text.encode(encoding) if isinstance(text, str) else text)
        told = self.run_tool("import", self.folder / name, "--out", self.out, status=status).stderr
        self.assertEqual(self.out.parent.exists(), status == 0)
        return told

    def result(self) -> Any:
        return json.loads(self.out.read_text(encoding="utf-8"))

    def shot(self, effect: Path, size: str, background: str, *options: Any) -> Picture:
        png = effect.with_name("shot.png")
        self.run_tool("render", effect, "--out", png, "--no-actor", "--size", size, "--zoom", 1, "--frames", 1,
                      "--background", background, *options)
        return read_png(png)
