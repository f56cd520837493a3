"""Drives the tuner's tree of elements: drags, the clipboard and the menus of new elements."""
import json
import unittest
from pathlib import Path
from typing import Any

from driver import Tuner, wait_for
from tuner_case import CARD, RED, TunerCase

GALLERY = Path(__file__).parents[2] / "effects"


def card(name: str, **keys: Any) -> dict[str, Any]:
    return {"name": name, "type": "billboard", "size": 0, **keys}


def drag(tuner: Tuner, index: int, widget: str, height: float = 0.5, *then: object) -> None:
    tuner.send("mousemove", *tuner.point(f"outline/{index}/element"), "mousedown", 1,
               "mousemove", *tuner.point(f"outline/{widget}", 0.6, height), *then, "mouseup", 1)


def menu(tuner: Tuner, index: int, item: str) -> None:
    tuner.click(f"outline/{index}/element", button=3)
    tuner.click(f"outline/menu/{item}")


class OutlineTest(TunerCase):
    def family(self, tuner: Tuner) -> str:
        """The saved elements in order, each as name or parent/name."""
        tuner.click("bar/Save")
        return " ".join("/".join(e[key] for key in ("parent", "name") if key in e) for e in json.loads(self.text())["elements"])

    def test_drags_folds_and_the_clipboard(self) -> None:
        self.write_effect({"name": "arm", "type": "node"}, card("a"), card("b"))
        with Tuner(self.path, size="800x560") as tuner:
            drag(tuner, 2, "0/element")
            self.assertEqual(self.family(tuner), "arm a arm/b")
            self.assertLess(tuner.rect("outline/2/element")[1], tuner.rect("outline/1/element")[1])
            drag(tuner, 0, "1/element")
            self.assertIn("can be a parent", tuner.state["notice"])
            drag(tuner, 1, "2/element", 0.1, "key", "Escape")
            self.assertFalse(tuner.state["edited"])
            drag(tuner, 0, "1/element", 0.9)
            self.assertEqual(self.family(tuner), "a arm arm/b")
            drag(tuner, 0, "2/element", 0.9)
            self.assertEqual(self.family(tuner), "arm arm/b arm/a")
            drag(tuner, 1, "top level")
            self.assertEqual(self.family(tuner), "arm arm/a b")
            tuner.click("outline/0/fold")
            self.assertNotIn("outline/1/element", tuner.state["widgets"])

            tuner.click("outline/0/element")
            tuner.keys("ctrl+d")
            self.assertEqual(self.family(tuner), "arm arm/a arm2 arm2/a2 b")
            tuner.keys("ctrl+x")
            menu(tuner, 0, "Paste under it")
            self.assertEqual(self.family(tuner), "arm arm/a b arm/arm2 arm2/a2")
            tuner.keys("Delete")
            self.assertEqual(self.family(tuner), "arm arm/a b arm/a2")
            menu(tuner, 0, "Add under it")
            tuner.click("outline/glow")
            menu(tuner, 1, "Unparent")
            self.assertEqual(self.family(tuner), "arm a b arm/a2 arm/glow")
            menu(tuner, 0, "Delete with children")
            self.assertEqual(self.family(tuner), "a b")

            tuner.click("inspector/name")
            tuner.keys("ctrl+c", "Return")
            tuner.keys("ctrl+v")
            self.assertIn("not JSON", tuner.state["notice"])
            self.assertFalse(tuner.state["edited"])

    def test_a_long_list_scrolls_under_a_drag(self) -> None:
        self.write_effect(*(card(f"e{i}") for i in range(24)))
        with Tuner(self.path, size="800x560") as tuner:
            self.assertNotIn("outline/23/element", tuner.state["widgets"])
            x, y = tuner.point("outline/duplicate", 0.5, 0)
            self.assertIn("outline/power/value", tuner.state["widgets"])
            tuner.send("mousemove", *tuner.point("outline/0/element"), "mousedown", 1, "mousemove", x, y)
            wait_for("the list's end", lambda: "outline/top level" in tuner.state["widgets"])
            tuner.send("mouseup", 1)
            self.assertEqual(self.saved(tuner)[-1]["name"], "e0")

    def test_new_elements_fit_metres_and_bring_their_art(self) -> None:
        self.write('{"version": 1, "dimensions": 3, "elements": []}')
        (self.folder / "art").mkdir()
        (self.folder / "art/runes.png").write_text("mine")
        with Tuner(self.path, "--floor", "0", "--bloom", "0", size="800x640") as tuner:
            tuner.keys("space")
            tuner.choose("outline/add element", "particles")
            for effect, element in (("magic_circle", "runes"), ("sword_combo", "downward")):
                tuner.choose("outline/add element", "From the gallery")
                tuner.click(f"outline/gallery/{effect}")
                tuner.click(f"outline/gallery/{element}")
            tuner.choose("outline/add element", "effect")
            tuner.click("outline/A new file")
            particles, runes, cut, part = self.saved(tuner)
        self.assertEqual((particles["size"], particles["speed"]), (0.3, 2))
        self.assertEqual((runes["texture"], runes["size"], self.text("art/runes.png")), ("gallery/art/runes.png", 0.19, "mine"))
        self.assertEqual(cut["file"], "art/sword_cut.json")
        self.assertEqual((self.folder / "art/wisps.png").read_bytes(), (GALLERY / "art/wisps.png").read_bytes())
        self.assertNotIn("scale", part)
        self.assertEqual(json.loads(self.text(part["file"]))["elements"][0]["gravity"], [0, -3])

    def test_a_double_click_opens_a_nested_effect(self) -> None:
        (self.folder / "inner.json").write_bytes(CARD.encode())
        self.write_effect({"name": "part", "type": "effect", "file": "inner.json", "opacity": 0})
        with Tuner(self.path, "--zoom", "1", size="800x560") as tuner:
            self.assertIn("inspector/file/open", tuner.state["widgets"])
            tuner.click("outline/0/element", times=2)
            wait_for("the inner card", lambda: tuner.picture().count(*RED))


if __name__ == "__main__":
    unittest.main()
