"""Drives the tuner's window, and checks the file and the pixels."""
import json
import os
import unittest
from pathlib import Path

from driver import PATIENCE, Tuner, wait_for
from slider import write_slider
from tuner_case import BLUE, CARD, GREEN, RED, TunerCase


class TunerTest(TunerCase):
    def test_a_nested_effect_is_added_set_and_reloaded(self) -> None:
        inner = self.folder / 'in "it".json'
        inner.write_text(CARD.replace("40.0", '{ "value": 40, "bind": "power", "mode": "multiply" }'), encoding="utf-8")
        (self.folder / "cycle.json").write_text('{"version": 1, "elements": [{"name": "e", "type": "effect", "file": "card.json"}]}')
        self.write_effect({"name": "dot", "type": "billboard", "size": 0})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.choose("outline/add element", "effect")
            tuner.click("outline/cycle.json")
            self.assertIn("form a cycle", tuner.state["notice"])
            self.assertFalse(tuner.state["edited"])
            tuner.choose("outline/add element", "effect")
            tuner.click(f"outline/{inner.name}")
            self.expect_square(tuner, RED, 40)

            tuner.enter("inspector/search", "set")
            tuner.choose("inspector/set/add", "power")
            tuner.enter("inspector/set/power/power", "power / 2")
            self.expect_square(tuner, RED, 20)
            inner.write_text(inner.read_text(encoding="utf-8").replace("ff0000", "00ff00"), encoding="utf-8")
            self.expect_square(tuner, GREEN, 20)
            self.assertEqual(self.saved(tuner)[1],
                             {"name": "effect", "type": "effect", "file": inner.name, "set": {"power": "power / 2"}})

            tuner.click("inspector/clear")
            tuner.choose("inspector/file/choose", "A new file")
            self.assertEqual(self.saved(tuner)[1]["set"], {"power": "power / 2"})
            self.assertIn("sparks", self.text("card_part1.json"))
            (self.folder / "bare.json").write_text('{"version": 1, "elements": []}')
            tuner.enter("inspector/file/file", "bare.json")
            self.assertEqual(self.saved(tuner)[1], {"name": "effect", "type": "effect", "file": "bare.json", "set": {}})

    def test_parents_follow_solo_and_delete(self) -> None:
        self.write_effect({"name": "card", "type": "billboard", "size": 10, "color": "#ff0000"},
                          {"name": "big", "type": "node", "scale": 3},
                          {"name": "other", "type": "billboard", "size": 50, "order": -1, "color": "#0000ff"})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.click("inspector/Parent")
            tuner.click("inspector/parent/parent")
            self.assertNotIn("inspector/parent/other", tuner.state["widgets"])
            tuner.click("inspector/parent/big")
            self.expect_square(tuner, RED, 30)
            tuner.click("outline/1/solo")
            self.expect_square(tuner, BLUE, 0)
            self.expect_square(tuner, RED, 30)
            tuner.choose("inspector/follow/scale/value", "never")
            self.expect_square(tuner, RED, 10)
            self.assertEqual(self.saved(tuner)[0]["follow"], {"scale": "never"})
            tuner.click("outline/1/element")
            tuner.click("outline/delete")
            self.assertEqual(self.saved(tuner)[0], {"name": "card", "type": "billboard", "size": 10, "color": "#ff0000"})

    def test_a_new_ring_and_a_new_node_show(self) -> None:
        self.write_effect()
        for kind in ("ring", "node"):
            with Tuner(self.path, "--zoom", "1") as tuner:
                tuner.choose("outline/add element", kind)
                wait_for(f"a bright {kind}", lambda: sum(red > 200 for red in tuner.picture().rgba[::4]) > 40)
                tuner.keys("ctrl+z")
                wait_for("an empty view", lambda: sum(red > 200 for red in tuner.picture().rgba[::4]) < 40)

    def test_a_range_s_end_becomes_a_curve_with_its_own_ease(self) -> None:
        low = {"keys": [[0, 1, "out_back"], [1, 2]]}
        self.write_effect({"name": "dust", "type": "particles", "rate": 9, "size": {"min": low, "max": 8}})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.choose("inspector/size/menu", "Max is a curve")
            tuner.click("inspector/size/max/curve", 0.5, 0.7, times=2)
            self.assertNotIn("inspector/size/min/key ease", tuner.state["widgets"])
            tuner.choose("inspector/size/max/key ease", "step")
            size = self.saved(tuner)[0]["size"]
            first, added, last = size["max"]["keys"]
            self.assertEqual((size["min"], first, added[2], last), (low, [0, 8], "step", [1, 8]))

    def test_a_curve_with_slopes_is_drawn_and_edited(self) -> None:
        self.write_effect({"name": "dust", "type": "particles", "rate": 9,
                           "size": {"keys": [[0, 0], [1, 8]], "ease": "out_quad"}})
        with Tuner(self.path, "--zoom", "1") as tuner:
            named = tuner.picture("inspector/size/plot").rgba
        self.write_effect({"name": "dust", "type": "particles", "rate": 9,
                           "size": {"keys": [[0, 0], [1, 8]], "ease": [2, 0]}})
        with Tuner(self.path, "--zoom", "1") as tuner:
            by_slopes = tuner.picture("inspector/size/plot").rgba
            self.assertLess(max(abs(a - b) for a, b in zip(named, by_slopes)), 24)
            tuner.click("inspector/size/plot", 0.5, 0.8, times=2)
            tuner.enter("inspector/size/first slope", "3")
            tuner.choose("inspector/size/key ease", "slopes")
            tuner.enter("inspector/size/last slope", "-2")
            tuner.click("inspector/size/plot", 0.75, 0.9, times=2)
            tuner.choose("inspector/size/over", "age")
            size = self.saved(tuner)[0]["size"]
            self.assertEqual([key[2:] for key in size["keys"]], [[], [[1, -2]], [[1, -2]], []])
            self.assertEqual((size["ease"], size["over"]), ([3, 0], "age"))

    def test_a_lent_texture_is_asked_for(self) -> None:
        (self.folder / "take").write_text('{}\n{"pose": {"texture": "game:hero"}}\n')
        with Tuner(self.path, "--input", str(self.folder / "take")) as tuner:
            wait_for("the notice", lambda: "--sheet" in tuner.state["notice"])

    def test_scrubbing_over_a_shift_moves_nothing(self) -> None:
        self.write_effect({"name": "card", "type": "billboard", "size": 10, "color": "#ff0000", "position": [30, 0]})
        (self.folder / "take").write_text("{}\n" * 20 + '{"shift": [-700, 50]}\n' + "{}\n" * 20)
        with Tuner(self.path, "--zoom", "1", "--input", str(self.folder / "take")) as tuner:
            for place in (0.9, 0.1, 0.9):
                tuner.click("time/track", place)
                picture = tuner.picture()
                self.assertEqual(picture.at(picture.width / 2 + 30, picture.height / 2)[:3], RED)

    def test_scrubbing_moves_a_characters_clip(self) -> None:
        self.write_effect({"name": "dot", "type": "billboard", "size": 0})
        write_slider(self.folder / "c.gltf")
        take = self.folder / "take"
        take.write_text("{}\n" * 41)
        with Tuner(self.path, "--zoom", "1", "--input", str(take), "--character", str(self.folder / "c.gltf")) as tuner:
            for place in (0.9, 0.1, 0.9):
                tuner.click("time/track", place)
                picture = tuner.picture()
                self.assertEqual(picture.at(picture.width / 2 + tuner.state["frame"] + 4, picture.height / 2 - 5)[:3], RED)

    def test_a_take_cut_short_plays(self) -> None:
        self.write(CARD.replace("40.0", '{ "value": 40, "bind": "power", "mode": "multiply" }'))
        (self.folder / "take").write_text('{"set": {"power": 2}}\n{"set": {"pow\0\0')
        with Tuner(self.path, "--zoom", "1", "--input", str(self.folder / "take")) as tuner:
            self.expect_square(tuner, RED, 80)

    def test_bind_slide_undo_and_save(self) -> None:
        with Tuner(self.path, "--zoom", "1") as tuner:
            self.expect_square(tuner, RED, 40)
            tuner.choose("inspector/size/link", "power")
            tuner.drag("outline/power/value", (0.5, 0.5), (1.02, 0.5))  # short of the next button, whose tip would cover the view
            self.expect_square(tuner, RED, 80)
            tuner.enter("inspector/size/value", "10,0")  # a decimal comma
            self.expect_square(tuner, RED, 20)
            tuner.keys("ctrl+z")
            self.expect_square(tuner, RED, 80)
            self.assertEqual(self.text(), CARD)
            tuner.keys("ctrl+s")
            self.assertEqual(self.text(), CARD.replace("40.0", '{ "value": 40.0, "bind": "power", "mode": "multiply" }'))

            tuner.enter("inspector/size/bind", "powr")
            self.assertRegex(tuner.state["error"], r"card\.json:10:\d+: error: .*power")
            self.expect_square(tuner, RED, 80)
            tuner.keys("ctrl+z")
            self.assertEqual((tuner.state["error"], tuner.state["edited"]), ("", False))
            tuner.keys("ctrl+q", last=True)
            self.assertEqual(tuner.process.wait(PATIENCE), 0)

    def test_outside_edits_conflicts_and_closing(self) -> None:
        green, blue = CARD.replace("ff0000", "00ff00"), CARD.replace("ff0000", "0000ff")
        with Tuner(self.path, "--zoom", "1") as tuner:
            self.write(green)
            self.expect_square(tuner, GREEN, 40)
            self.write(green[:60])
            wait_for("the error", lambda: "card.json:4:" in tuner.state["error"])
            self.expect_square(tuner, GREEN, 40)
            self.write(green)
            tuner.enter("inspector/size/value", "20")
            self.write(blue)
            tuner.click("dialog/Take theirs")
            self.expect_square(tuner, BLUE, 40)
            self.assertEqual(self.text("card.json.mine1"), green.replace("40.0", "20"))

            tuner.enter("inspector/name", 'a "b"', finish="")
            tuner.keys("ctrl+q")
            tuner.click("dialog/Save", last=True)
            self.assertEqual(tuner.process.wait(PATIENCE), 0)
        self.assertEqual(self.text(), blue.replace('"card"', r'"a \"b\""'))

    def test_curves_solo_and_a_signal_in_a_folder(self) -> None:
        with Tuner(self.folder, "--zoom", "1") as tuner:
            tuner.click("outline/duplicate")
            tuner.enter("inspector/color/value", "0000ff")
            self.expect_square(tuner, BLUE, 40)
            tuner.click("outline/0/solo")
            self.expect_square(tuner, RED, 40)
            tuner.choose("inspector/size/menu", "Curve")
            tuner.click("inspector/size/plot", 0.5, 0.7, times=2)
            tuner.drag("inspector/size/plot", (0.5, 0.7), (0.25, 1))
            tuner.process.terminate()
            self.assertEqual(tuner.process.wait(PATIENCE), 0)
        self.assertEqual(self.text(), CARD)
        (backup,) = Path(os.environ["XDG_STATE_HOME"]).glob("afterglow/*.unsaved")
        card, copy = json.loads(backup.read_text(encoding="utf-8-sig"))["elements"]
        self.assertNotIn("opacity", card | copy)
        first, added, last = copy["size"]["keys"]
        self.assertEqual((first, last, added[1] < 1), ([0, 40], [1, 40], True))
        self.assertAlmostEqual(added[0], 0.25, delta=0.03)

    def test_the_view_menu_sets_the_floor_and_the_bloom(self) -> None:
        card = {"name": "card", "type": "billboard", "size": 40, "color": "#00c000"}
        hot = {**card, "name": "hot", "size": 10, "color": "#ff0000", "intensity": 8, "offset": [-100, 50, 0]}
        self.write(json.dumps({"version": 1, "dimensions": 3, "elements": [card, hot]}))
        with Tuner(self.path, "--zoom", "1", "--camera", "0,10", "--floor", "0", "--bloom", "0") as tuner:
            self.assertAlmostEqual(tuner.picture().count(0, 192, 0), 40 * 20, delta=40)
            tuner.click("bar/view")
            tuner.click("bar/floor")
            self.expect_square(tuner, (0, 192, 0), 40)
            plain = tuner.picture()
            tuner.click("bar/bloom", 0.5)
            x, y = plain.width / 2 - 88, plain.height / 2 - 49
            self.assertGreater(tuner.picture().at(x, y)[0], plain.at(x, y)[0] + 20)

    def test_scrubbing_a_take_gives_the_same_picture_at_twice_the_scale(self) -> None:
        self.write(json.dumps({"version": 1, "elements": [
            {"name": "dust", "type": "particles", "rate": 60, "speed": 50, "spread": 360, "color": "#00ff00"},
            {"name": "card", "type": "billboard", "size": 10, "color": "#ff0000"}]}))
        take = self.folder / "take.jsonl"
        take.write_text("".join(json.dumps({"pose": {"position": [i, 0]}}) + "\n" for i in range(41)))
        with Tuner(self.path, "--zoom", "1", "--input", str(take), "--no-actor", size="1600x900", scale=2) as tuner:
            tuner.click("time/track", 0.5)
            self.assertEqual(tuner.state["frame"], 21)
            middle = tuner.picture()
            self.assertEqual(middle.count(*RED), 20 * 20)
            self.assertEqual(middle.at(middle.width / 2 + 2 * 20, middle.height / 2)[:3], RED)
            tuner.click("time/track", 0.9)
            self.assertNotEqual(tuner.picture(), middle)
            tuner.click("time/track", 0.5)
            tuner.keys("comma")
            self.assertEqual(tuner.state["frame"], 20)
            tuner.keys("period")
            self.assertTrue(tuner.picture() == middle)


if __name__ == "__main__":
    unittest.main()
