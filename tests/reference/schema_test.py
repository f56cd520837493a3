"""The JSON Schema takes the gallery and its own defaults, and refuses common mistakes."""

import importlib
import json
import unittest
from pathlib import Path
from typing import Any

PATH = Path("effects/effect.schema.json")
SCHEMA = json.loads(PATH.read_text(encoding="utf-8"))
# Imported by name, since Debian's jsonschema carries no type annotations.
VALIDATOR = importlib.import_module("jsonschema").Draft7Validator(SCHEMA)


def effect(kind: str, **keys: Any) -> dict[str, Any]:
    return {"version": 1, "elements": [{"name": "a", "type": kind, **keys}]}


class SchemaTest(unittest.TestCase):
    def test_schema_is_valid(self) -> None:
        VALIDATOR.check_schema(SCHEMA)

    def test_gallery(self) -> None:
        paths = [path for path in Path("effects").glob("*.json") if path != PATH]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                VALIDATOR.validate(json.loads(path.read_text(encoding="utf-8")))

    def test_defaults(self) -> None:
        for kind in SCHEMA["definitions"]["element"]["properties"]["type"]["enum"]:
            keys = SCHEMA["definitions"][kind]["properties"]
            defaults = {name: key["default"] for name, key in keys.items() if key is not True and "default" in key}
            self.assertIn("start", defaults)
            VALIDATOR.validate(effect(kind, **defaults))

    def test_every_form_of_a_parameter(self) -> None:
        curve = {"keys": [["0f", "#ff0000"], [1, [0, 0, 1, 0.5]]], "over": "time", "ease": "out_back", "loop": True}
        bound = {"min": "2f", "max": 1, "bind": "c0.x", "mode": "add", "latch": True, "comment": "why"}
        VALIDATOR.validate(effect("particles", color=curve, lifetime=bound, bursts=[{"time": "3f", "count": 4}]))

    def test_mistakes(self) -> None:
        mistakes: list[dict[str, Any]] = [
            {"lifetme": 1},
            {"interval": 1},
            {"lifetime": -1},
            {"color": "red"},
            {"blend": "add"},
            {"opacity": {"keys": [[0, 2]]}},
            {"rate": {"bind": "c0"}},
            {"rate": {"value": 1, "min": 0, "max": 2}},
            {"bursts": [{"count": 1.5}]},
        ]
        for keys in mistakes:
            with self.subTest(keys):
                self.assertFalse(VALIDATOR.is_valid(effect("particles", **keys)))


if __name__ == "__main__":
    unittest.main()
