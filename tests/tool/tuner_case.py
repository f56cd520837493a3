"""What the tests of the tuner's window share: a folder with an effect in it."""
import json
import os
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from driver import Tuner, wait_for

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
CARD = """\ufeff{
\t"version": 1,
\t"constants": {
\t\t"power": { "register": "c0.x", "default": 1, "range": [0, 2] }
\t},
\t"elements": [
\t\t{
\t\t\t"name": "card",
\t\t\t"type": "billboard",
\t\t\t"size": 40.0,
\t\t\t"color": "#ff0000"
\t\t}
\t]
}
""".replace("\n", "\r\n")


class TunerCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(suffix=" é")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "card.json"
        self.write(CARD)
        state = tempfile.TemporaryDirectory()  # so that the tuner remembers nothing, and leaves nothing
        self.addCleanup(state.cleanup)
        self.enterContext(mock.patch.dict(os.environ, XDG_STATE_HOME=state.name))

    def write(self, text: str) -> None:
        (self.folder / "new").write_bytes(text.encode())
        (self.folder / "new").replace(self.path)

    def text(self, name: str = "card.json") -> str:
        return (self.folder / name).read_bytes().decode()

    def expect_square(self, tuner: Tuner, color: tuple[int, int, int], side: int) -> None:
        wait_for(f"a square of {color}, {side} across", lambda: tuner.picture().count(*color) == side * side)

    def write_effect(self, *elements: dict[str, Any]) -> None:
        constants = {"power": {"register": "c0.x", "default": 1, "range": [0, 2]}}
        self.write(json.dumps({"version": 1, "constants": constants, "elements": elements}))

    def saved(self, tuner: Tuner) -> Any:
        tuner.keys("ctrl+s")
        self.assertEqual(tuner.state["error"], "")
        return json.loads(self.text().removeprefix("\ufeff"))["elements"]
