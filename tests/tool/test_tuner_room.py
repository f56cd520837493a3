"""The panels' sizes, the curve editor, the expression field and the stage."""
import json
import tempfile
import unittest
from pathlib import Path

from artist import Artist
from driver import Tuner, wait_for
from slider import write_slider
from tuner_case import GREEN, RED, TunerCase


class RoomTest(TunerCase):
    def test_seams_resize_panels_and_escape_closes_a_list(self) -> None:
        with Tuner(self.path, "--zoom", "1") as tuner:
            left, top, width, height = tuner.rect("view/canvas")
            for seam, by in (("left", (-40, 0)), ("right", (-30, 0)), ("low", (0, -50))):
                x, y = tuner.point(f"{seam}/seam")
                tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", x + by[0], y + by[1], "mouseup", 1)
            for found, wanted in zip(tuner.rect("view/canvas"), (left - 40, top, width + 10, height - 50)):
                self.assertAlmostEqual(found, wanted, delta=2)
            self.expect_square(tuner, RED, 40)
            tuner.click("inspector/size/menu")
            self.assertIn("inspector/size/Curve", tuner.state["widgets"])
            tuner.keys("Escape")
            self.assertNotIn("inspector/size/Curve", tuner.state["widgets"])

    def test_a_drag_moves_the_axis_that_shows_also_in_the_large_editor(self) -> None:
        self.write_effect({"name": "dot", "type": "billboard", "duration": 9, "offset": {"keys": [[0, [0, 0]], [1, [8, 8]]]}})
        with Tuner(self.path, "--zoom", "1") as tuner:
            plot = tuner.picture("inspector/offset/curve")
            self.assertEqual(plot.at(8, plot.height - 8)[:3], (255, 123, 133))  # x is red
            tuner.drag("inspector/offset/plot", (0, 1), (0, 0.5))
            self.assertEqual(self.saved(tuner)[0]["offset"]["keys"], [[0, [5, 0]], [1, [8, 8]]])
            tuner.click("inspector/offset/large")
            tuner.click("large/y")
            self.assertGreater(tuner.rect("large/plot")[3], 1.5 * tuner.rect("inspector/offset/plot")[3])
            tuner.drag("large/plot", (1, 0.2), (1, 1))
            self.assertEqual(self.saved(tuner)[0]["offset"]["keys"], [[0, [5, 0]], [1, [8, 0]]])

    def test_the_expression_field_offers_names_and_grows(self) -> None:
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.choose("inspector/size/link", "An expression")
            line = tuner.rect("inspector/size/bind")[3]
            tuner.send("type", "--delay", 0, "--", "smoo\t0, 2, po")
            self.assertIn("inspector/size/offer pow(", tuner.state["widgets"])
            tuner.click("inspector/size/offer power")
            more = ") + 0 * (time + time + time + time + time + time + time + time + time)"
            tuner.send("type", "--delay", 0, "--", more)
            self.assertGreater(tuner.rect("inspector/size/bind")[3], 1.5 * line)
            tuner.keys("Return")
            self.expect_square(tuner, RED, 20)
            self.assertEqual(self.saved(tuner)[0]["size"]["bind"], "smoothstep(0, 2, power" + more)
            tuner.enter("inspector/size/bind", "nonsense", finish="")
            tuner.keys("Escape")
            self.assertFalse(tuner.state["edited"])

    def test_the_stage_takes_a_style_and_a_character(self) -> None:
        character = Path(self.enterContext(tempfile.TemporaryDirectory())) / "c.gltf"  # a path that xdotool can type
        write_slider(character)
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.click("bar/view")
            tuner.click("bar/style.scale/value", 0.99)
            self.expect_square(tuner, RED, 160)
            tuner.enter("bar/style.tint/value", "000000")
            self.expect_square(tuner, RED, 0)
            tuner.enter("bar/character", "missing.glb")
            self.assertIn("missing.glb", tuner.state["notice"])
            self.assertFalse(tuner.state["edited"])
            self.write_effect({"name": "twin", "type": "clones", "count": 1, "delay": 0, "order": 1, "silhouette": 1, "color": "#00ff00"})
            tuner.click("bar/style.tint/reset")
            wait_for("the built-in hero", lambda: tuner.picture().count(*GREEN) > 0)
            self.write_effect({"name": "dot", "type": "billboard", "size": 0})
            tuner.enter("bar/character", str(character))
            wait_for("the character", lambda: tuner.picture().count(*RED) > 0)
            self.assertIn("bar/clip", tuner.state["widgets"])

    def test_the_mouse_alone_sets_lengths_in_metres_and_colours(self) -> None:
        self.write(json.dumps({"version": 1, "dimensions": 3, "elements": [{"name": "dust", "type": "particles", "size": 0.2}]}))
        with Tuner(self.path, "--live", "--floor", "none", "--bloom", "0") as tuner:
            artist = Artist(tuner, self.path)
            artist.pick("shape", "circle")
            tuner.drag(artist.reveal("offset", "value/x"), (0.1, 0.5), (0.9, 0.5))
            artist.color(color="ff0000")
            dust = artist.elements()[0]
            self.assertEqual(dust["radius"], 0.4)
            self.assertTrue(0 < dust["offset"][0] < 1)
            self.assertRegex(dust["color"], "#ff0.00")

    def test_ordinary_edits_leave_a_file_that_loads_in_its_own_units(self) -> None:
        dust = {"name": "dust", "type": "particles", "size": 1, "speed": {"min": 1, "max": 2, "bind": "power", "mode": "add"}}
        self.write(json.dumps({"version": 1, "dimensions": 3, "constants": {"power": {"register": "c0.x"}}, "elements": [dust]}))
        with Tuner(self.path, "--floor", "none", "--bloom", "0") as tuner:
            tuner.drag("inspector/speed/min", (0.1, 0.5), (2.5, 0.5))
            speed = self.saved(tuner)[0]["speed"]
            self.assertTrue(2 < speed["min"] == speed["max"])
            tuner.enter("inspector/size/value", "30")
            tuner.keys("ctrl+x")
            tuner.keys("ctrl+v")
            self.assertEqual(self.saved(tuner)[0]["size"], 30)
            tuner.click("outline/effect")
            tuner.click("inspector/pixels")
            tuner.choose("outline/add element", "billboard")
            self.assertEqual(self.saved(tuner)[1]["size"], 48)
            tuner.click("outline/power/name")
            tuner.click("inspector/delete")
            self.assertIn("unbind", tuner.state["notice"])
            self.assertFalse(tuner.state["edited"])

    def test_a_ribbon_sets_no_standing_spell_circling_and_a_motion_is_remembered(self) -> None:
        spiral = {"name": "spiral", "type": "ribbon", "offset": {"bind": "vec3(cos(time), 1, sin(time))", "mode": "add"}}
        self.write(json.dumps({"version": 1, "dimensions": 3, "elements": [spiral]}))
        with Tuner(self.path, "--floor", "none", "--bloom", "0") as tuner:
            self.assertEqual(tuner.state["position"], [0, 0, 0])
            tuner.choose("outline/add element", "ribbon")
            self.assertEqual((len(self.saved(tuner)), tuner.state["position"]), (2, [0, 0, 0]))
        with Tuner(self.path, "--floor", "none", "--bloom", "0") as tuner:
            self.assertEqual(tuner.state["position"], [0, 0, 0])
            tuner.choose("transport/motion", "Circle")
        self.write(json.dumps({"version": 1, "dimensions": 3, "elements": [spiral]}))
        with Tuner(self.path, "--floor", "none", "--bloom", "0") as tuner:
            self.assertNotEqual(tuner.state["position"], [0, 0, 0])


if __name__ == "__main__":
    unittest.main()
