"""The tuner's timeline: its tracks, its range to repeat, and the time controls."""
import json
import unittest
from typing import Any

from driver import Tuner, wait_for
from tuner_case import TunerCase

SIZE = "1400x860"


def card(name: str, **keys: Any) -> dict[str, Any]:
    return {"name": name, "type": "billboard", "size": 4, **keys}


def part(index: int, name: str) -> str:
    return f"time/tracks/{index}/{name}"


class TimelineCase(TunerCase):
    def open(self, *elements: dict[str, Any]) -> None:
        """Adds a last element that lasts from 0 to 3 seconds, to measure by. It leaves play paused at the start."""
        self.write_effect(*elements, card("yardstick", duration=3))
        self.yardstick = part(len(elements), "bar")
        self.tuner = self.enterContext(Tuner(self.path, size=SIZE))
        self.tuner.click("time/track", 0.001)

    def x_of(self, seconds: float) -> int:
        return self.tuner.point(self.yardstick, seconds / 3)[0]

    def expect_bar(self, index: int, begin: float, end: float) -> None:
        left, _, width, _ = self.tuner.rect(part(index, "bar"))
        self.assertAlmostEqual(left, self.x_of(begin), delta=2)
        self.assertAlmostEqual(left + width, self.x_of(end), delta=2)

    def pull(self, widget: str, seconds: float, y: float = 0.5) -> None:
        x, row = self.tuner.point(widget, 0.5, y)
        far = self.x_of(seconds) - self.x_of(0)
        self.tuner.send("mousemove", x, row, "mousedown", 1, "mousemove", x + far, row, "mouseup", 1)

    def element(self, index: int) -> Any:
        return self.saved(self.tuner)[index]


class Tracks(TimelineCase):
    def test_dragging_a_bar_and_its_edges(self) -> None:
        self.open(card("plain", start=0.5, duration=1), card("framed", start="6f", duration="12f"),
                  card("other", start=2.213, duration=0.5), card("endless"))
        tuner, before = self.tuner, self.text()
        tuner.click(part(0, "bar"))
        self.assertFalse(tuner.state["edited"])

        # There and back again, through two edits, is one step that changes nothing.
        x, y = tuner.point(part(3, "bar"))
        tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", x + 60, y)
        self.assertTrue(tuner.state["edited"])
        tuner.send("mousemove", x, y, "mouseup", 1)
        self.assertFalse(tuner.state["edited"])

        # The scale holds while the bar goes past the end, and then makes room.
        x, y = tuner.point(part(2, "end"))
        scale = tuner.rect(self.yardstick)
        tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", x + 40, y)
        tuner.send("mousemove", self.x_of(6), y)
        self.assertEqual(tuner.rect(self.yardstick), scale)
        tuner.send("mouseup", 1)
        self.assertLess(tuner.rect(self.yardstick)[2], scale[2])
        tuner.keys("ctrl+z")
        self.assertFalse(tuner.state["edited"])

        self.pull(part(3, "end"), -4)
        self.assertAlmostEqual(self.element(3)["duration"], 1.5, delta=0.2)
        tuner.keys("ctrl+z")
        self.pull(part(0, "bar"), 0.7)  # its end snaps to the start of the other
        self.element(0)
        self.assertEqual(self.text(), before.replace('"start": 0.5', '"start": 1.213'))
        self.pull(part(0, "start"), -0.5)
        plain = self.element(0)
        self.assertAlmostEqual(plain["start"], 0.713, delta=0.02)
        self.assertAlmostEqual(plain["start"] * 60, round(plain["start"] * 60), delta=0.06)
        self.assertAlmostEqual(plain["start"] + plain["duration"], 2.213)
        self.pull(part(1, "bar"), -1)
        self.pull(part(1, "end"), -1)
        self.assertEqual(self.element(1), card("framed", start="0f", duration="1f"))

        tuner.click("time/track", 0.3)
        playhead = (tuner.state["frame"] - 1) / 60
        self.pull(part(2, "start"), playhead - 2.213 + 0.025)
        self.assertAlmostEqual(self.element(2)["start"], playhead, delta=0.001)

    def test_children_marks_and_loops(self) -> None:
        self.open(card("child", parent="arm", start=0.25), {"name": "arm", "type": "node", "start": 1, "duration": 1},
                  {"name": "puffs", "type": "particles", "lifetime": 0.5,
                   "bursts": [{"time": 0.5, "count": 1, "every": 0.4, "repeat": 3}]},
                  card("pop", parent="puffs", on="death", start=0.1, duration=0.5),
                  {"name": "shake", "type": "cue"}, card("blink", duration=0.2, loop=0.7))
        tuner = self.tuner
        arm, child = tuner.rect(part(1, "name")), tuner.rect(part(0, "name"))
        self.assertTrue(child[0] > arm[0] and child[1] > arm[1])
        self.expect_bar(0, 1.25, 2)
        self.expect_bar(2, 0.5, 1.8)
        self.expect_bar(3, 1.1, 1.6)
        self.pull(part(2, "bursts/0/time"), -0.3)
        self.pull(part(2, "bursts/0/every"), 0.2)
        self.pull(part(2, "lifetime"), 0.4)
        self.pull(part(4, "cue"), 2.5)
        self.pull(part(5, "loop"), 0.8)
        self.pull(part(0, "start"), 0.5)
        child_now, _, puffs, _, shake, blink, _ = self.saved(tuner)
        for got, wanted in ((puffs["bursts"][0]["time"], 0.2), (puffs["bursts"][0]["every"], 0.6), (puffs["lifetime"], 0.9),
                            (shake["start"], 2.5), (blink["loop"], 1.5), (child_now["start"], 0.75)):
            self.assertAlmostEqual(got, wanted, delta=0.06)
        self.assertNotIn("duration", child_now)

    def test_ranges_and_bindings_survive(self) -> None:
        fixed = {"bind": "power", "mode": "replace"}
        self.open(card("ranged", start={"min": 0.2, "max": 0.4}, duration=0.5), card("fixed", start=fixed, duration=0.5),
                  card("doubled", start={"value": 0.3, "bind": "2 * power", "mode": "multiply"}, duration=0.5))
        self.expect_bar(1, 1, 1.5)
        self.expect_bar(2, 0.6, 1.1)
        self.pull(part(1, "bar"), 1)
        self.pull(part(1, "start"), 0.2)
        self.assertFalse(self.tuner.state["edited"])
        self.pull(part(0, "bar"), 2)
        self.pull(part(2, "bar"), 1.2)
        ranged, _, doubled, _ = self.saved(self.tuner)
        self.assertAlmostEqual(ranged["start"]["min"], 2.2, delta=0.03)
        self.assertAlmostEqual(ranged["start"]["max"] - ranged["start"]["min"], 0.2)
        self.assertAlmostEqual(doubled["start"]["value"], 0.9, delta=0.02)
        self.assertEqual(doubled["start"]["bind"], "2 * power")

        odd = [3, {"name": "a", "parent": "b", "start": [1], "bursts": 2}, card("b", parent="a", loop=1e-9, duration=-1),
               {"type": "particles", "start": 1e30, "lifetime": "x", "bursts": [1, {"every": 1e-9, "time": {}}]}]
        self.write(json.dumps({"version": 1, "elements": odd}))
        wait_for("the mistake", lambda: self.tuner.state["error"])
        self.tuner.click(part(3, "name"))
        self.write("{")
        wait_for("no tracks", lambda: part(0, "name") not in self.tuner.state["widgets"])

    def test_choosing_scrolls_and_the_wheel_zooms(self) -> None:
        self.write_effect(card("long", duration=2), *(card(f"card{i}", duration=0.5, start=0.1) for i in range(1, 14)))
        with Tuner(self.path, size=SIZE) as tuner:
            self.assertNotIn(part(13, "name"), tuner.state["widgets"])
            tuner.click("outline/13/element")
            self.assertIn(part(13, "name"), tuner.state["widgets"])
            tuner.click(part(12, "name"))
            tuner.click("outline/delete")
            self.assertNotIn("card12", [element["name"] for element in self.saved(tuner)])

            bar = tuner.rect(part(11, "bar"))
            tuner.send("mousemove", *tuner.point(part(11, "bar"), 0), "keydown", "ctrl", "click", 4, "keyup", "ctrl")
            zoomed = tuner.rect(part(11, "bar"))
            self.assertAlmostEqual(zoomed[2], bar[2] * 1.25, delta=2)
            self.assertAlmostEqual(zoomed[0], bar[0], delta=1)
            self.assertEqual(zoomed[1], bar[1])
            tuner.click("time/fit")
            self.assertEqual(tuner.rect(part(11, "bar")), bar)


class Repeating(TunerCase):
    def expect_rounds(self, tuner: Tuner, first: int, last: int) -> None:
        """Plays from the start until it has gone back twice."""
        tuner.click("time/track", 0.001)
        tuner.keys("space")
        frames: list[int] = [tuner.state["frame"]]

        def has_gone_round() -> bool:
            frames.append(tuner.state["frame"])
            return sum(after < before for before, after in zip(frames, frames[1:])) >= 2

        wait_for("two rounds", has_gone_round)
        self.assertGreaterEqual(min(frames), first - 1)
        self.assertLessEqual(max(frames), last + 1)

    def test_a_one_shot_and_an_endless_effect(self) -> None:
        self.write_effect(card("card"))
        with Tuner(self.path, size=SIZE) as tuner:
            tuner.drag("time/range", (0.5, 0.5), (0.2, 0.5))
            x, y = tuner.point("time/range end")
            tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", tuner.point("time/range", 0.25)[0], y, "mouseup", 1)
            self.expect_rounds(tuner, 61, 76)
            tuner.choose("transport/rate", "30 fps")
            self.expect_rounds(tuner, 31, 39)
            tuner.click("transport/repeat")
            wait_for("play to go on", lambda: tuner.state["frame"] > 45)

            self.write_effect(card("card", duration=1))
            wait_for("the reload", lambda: "Reloaded" in tuner.state["notice"])
            tuner.drag("time/range", (0.5, 0.5), (0.7, 0.5))
            self.expect_rounds(tuner, 21, 29)
            tuner.click("time/range", 0.1)
            self.assertNotIn("time/range end", tuner.state["widgets"])

    def test_a_take_in_a_narrow_window(self) -> None:
        self.write_effect(card("card", duration=1))
        (self.folder / "take").write_text('{"dt": 0.05}\n' * 41)
        with Tuner(self.path, "--input", str(self.folder / "take"), size="760x600") as tuner:
            self.assertAlmostEqual(tuner.rect(part(0, "bar"))[2], tuner.rect("time/track")[2] / 2, delta=2)
            tuner.drag("time/range", (0.5, 0.5), (0.6, 0.5))
            self.expect_rounds(tuner, 21, 25)
            tuner.click("dock/Curve")
            self.assertGreater(tuner.rect("transport/clock")[2], 40)
            tuner.click("transport/more")
            tuner.choose("transport/motion", "Still")
            tuner.keys("Escape")
            tuner.click("dock/Timeline")
            self.assertNotIn("time/range end", tuner.state["widgets"])


if __name__ == "__main__":
    unittest.main()
