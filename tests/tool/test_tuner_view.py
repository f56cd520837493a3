"""The view's outlines, handles and cameras."""
import json
import math
import time
import unittest
from typing import Any

from driver import Tuner, wait_for
from pixels import Picture
from tuner_case import CARD, GREEN, RED, TunerCase

REACH = 76  # of a handle, in points


def middle_of(tuner: Tuner, color: tuple[int, int, int]) -> tuple[float, float]:
    picture = tuner.picture()
    left, top, _, _ = tuner.rect("view/canvas")
    places = places_of(picture, color)
    return left + sum(x for x, _ in places) / len(places) + 0.5, top + sum(y for _, y in places) / len(places) + 0.5


def places_of(picture: Picture, color: tuple[int, int, int]) -> list[tuple[int, int]]:
    places, at = [], -1
    while (at := picture.rgba.find(bytes([*color, 255]), at + 1)) >= 0:
        places.append((at // 4 % picture.width, at // 4 // picture.width))
    return places


def pull(tuner: Tuner, handle: str, x: int, y: int) -> None:
    """In two moves, so that a drag has more than one edit."""
    left, top = tuner.point(f"view/handle/{handle}")
    tuner.send("mousemove", left, top, "mousedown", 1, "mousemove", left + x // 2, top + y // 2)
    tuner.send("mousemove", left + x, top + y, "mouseup", 1)


class ViewTest(TunerCase):
    def write_3d(self, *elements: dict[str, Any]) -> None:
        self.write(json.dumps({"version": 1, "dimensions": 3, "elements": elements}))

    def assert_near(self, actual: Any, expected: Any, delta: float = 1.6) -> None:
        self.assertLessEqual(math.dist(actual, expected), delta, f"{actual} is not {expected}")

    def test_a_card_is_moved_turned_and_sized(self) -> None:
        with Tuner(self.path, "--zoom", "1") as tuner:
            self.assertNotIn("view/handle/centre", tuner.state["widgets"])
            self.assertNotIn("view/Top", tuner.state["widgets"])
            tuner.click("view/Move")
            x, y = tuner.point("view/handle/centre")
            pull(tuner, "x", 30, 20)
            self.assertEqual(tuner.point("view/handle/centre"), (x + 30, y))  # and the view has not panned
            pull(tuner, "centre", -10, -40)
            tuner.keys("ctrl+s")
            self.assertEqual(self.text(), CARD.replace('"color"', '"offset": [20, 40],\r\n\t\t\t"color"'))
            tuner.keys("ctrl+z")
            self.assertEqual(tuner.point("view/handle/centre"), (x + 30, y))
            tuner.send("keydown", "ctrl")
            pull(tuner, "y", 0, -29)
            tuner.send("keyup", "ctrl")
            tuner.keys("t")
            pull(tuner, "x", REACH, 0)
            tuner.keys("e")
            pull(tuner, "z", -108, 0)  # from the top right to the top left
            tuner.keys("q", "ctrl+s")
            card = json.loads(self.text()[1:])["elements"][0]
            self.assertEqual((card["offset"], card["size"], card["rotation"]), ([30, 32], [80, 40], 90))
            wait_for("the card alone", lambda: tuner.picture().count(*RED) >= 79 * 39)
            self.assertNotIn("view/handle/z", tuner.state["widgets"])

    def test_curves_ranges_bindings_and_points(self) -> None:
        self.write_effect({"name": "e", "type": "particles", "rate": 9, "shape": "ring", "inner_radius": 5,
                           "radius": {"min": 10, "max": {"keys": [[0, 20, "step"], [1, 30]]}},
                           "offset": {"keys": [[0, [0, 0]], [1, [0.25, 5]]], "bind": "power - 1", "mode": "add"},
                           "attraction": 5, "planes": [{"point": {"bind": "power", "mode": "replace"}}, {}]})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.keys("w")
            pull(tuner, "attractor", 100, -50)
            pull(tuner, "y", 0, -10)  # the arrows have gone to it
            pull(tuner, "plane 2", 0, 60)
            pull(tuner, "offset", -40, 0)
            pull(tuner, "plane 1", 30, 30)
            tuner.keys("t")
            pull(tuner, "centre", REACH, 0)
            tuner.keys("e")
            pull(tuner, "z", -108, 0)
            dust = self.saved(tuner)[0]
            self.assertEqual(dust["attractor"], [100, 60])
            self.assertEqual(dust["planes"], [{"point": {"bind": "power", "mode": "replace"}}, {"point": [0, -60]}])
            self.assertEqual(dust["offset"], {"keys": [[0, [-40, 0]], [1, [-39.75, 5]]], "bind": "power - 1", "mode": "add"})
            self.assertEqual((dust["radius"], dust["inner_radius"]),
                             ({"min": 20, "max": {"keys": [[0, 40, "step"], [1, 60]]}}, 10))
            self.assertEqual(dust["direction"], [-1, 0])

            beam = {"name": "beam", "type": "ribbon", "form": "beam", "parent": "arm", "tip": [20, 0]}
            arm = {"name": "arm", "type": "node", "rotation": 90, "scale": 2}
            self.write_effect(beam, arm)
            pull(tuner, "tip", -30, 0)
            self.assertEqual(self.saved(tuner)[0]["tip"], [20, 15])
            tuner.keys("space")
            self.write_effect(beam, {**arm, "start": 99})
            wait_for("the reload", lambda: "Reloaded" in tuner.state["notice"])
            pull(tuner, "tip", -30, 0)  # it shows where it last was, and no more
            self.assertFalse(tuner.state["edited"])

    def test_a_drag_in_3d_follows_the_mouse_under_a_spinning_node(self) -> None:
        self.write_3d({"name": "card", "type": "billboard", "parent": "arm", "size": 10, "color": "#ff0000"},
                      {"name": "arm", "type": "node", "angles": [20, 0, 30], "tumble": [0, 90, 0], "scale": [-2, 3]})
        with Tuner(self.path, "--zoom", "1", "--floor", "none", "--bloom", "0") as tuner:
            tuner.keys("w")
            x, y = tuner.point("view/handle/centre")
            tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", x + 90, y - 60)
            frame = tuner.state["frame"]
            time.sleep(0.1)
            self.assertEqual(tuner.state["frame"], frame)
            self.assert_near(tuner.point("view/handle/centre"), (x + 90, y - 60), 2.5)
            tuner.send("mouseup", 1)
            wait_for("play to go on", lambda: tuner.state["frame"] > frame)
            tuner.keys("space")
            handle = tuner.point("view/handle/centre")
            tuner.keys("q")
            self.assert_near(middle_of(tuner, RED), handle)

            self.write_3d({"name": "cube", "type": "model", "size": 9, "offset": [60, 30, 90], "color": "#ff0000"})
            tuner.click("dialog/Take theirs")
            tuner.keys("w")
            for side, right, up in (("Front", 1, 1), ("Side", -1, 1), ("Top", 1, -1)):
                tuner.click(f"view/{side}")
                at = tuner.point("view/handle/centre")
                self.assertEqual((at[0] > x, at[1] < y), (right > 0, up > 0))
            tuner.keys("f")
            self.assertNotIn("view/handle/y", tuner.state["widgets"])  # it points at the eye, also after the fit
            tuner.keys("e")
            centre, ring = tuner.point("view/canvas"), tuner.point("view/handle/y")
            away = ring[0] - centre[0], ring[1] - centre[1]
            pull(tuner, "y", away[1] - away[0], -away[0] - away[1])
            self.assert_near(self.saved(tuner)[0]["angles"], [0, 90, 0], 2.5)
            tuner.keys("4")
            self.assertIn("view/handle/x", tuner.state["widgets"])

    def test_outlines_lie_where_particles_are_born(self) -> None:
        node = {"name": "arm", "type": "node", "offset": [20, 5, 0], "rotation": 25, "scale": [-1.5, 1]}
        dust = {"name": "dust", "type": "particles", "parent": "arm", "offset": [10, 10, 0], "bursts": [{"count": 12}],
                "spots": 12, "emit_from": "edge", "lifetime": 1000, "size": 3, "color": "#00ff00", "radius": 90,
                "inner_radius": 40, "arc": 200, "length": 110, "extent": [160, 120, 70], "direction": [1, 2, 1]}
        shapes = {2: ("box", "circle", "cone", "sphere"), 3: ("line", "ring")}
        with Tuner(self.path, "--zoom", "1", "--floor", "none", "--bloom", "0", "--background", "#000000") as tuner:
            tuner.keys("space")
            for dimensions, shape in ((count, shape) for count in shapes for shape in shapes[count]):
                tuner.keys("q")
                before = tuner.picture()
                self.write(json.dumps({"version": 1, "dimensions": dimensions, "elements": [{**dust, "shape": shape}, node]}))
                wait_for("the reload", lambda: tuner.picture() != before)
                tuner.send("mousemove", 20, 20)  # so that the window settles
                born = places_of(tuner.picture(), GREEN)
                tuner.keys("w")
                picture = tuner.picture()
                self.assertGreater(len(born), 4, shape)
                for x, y in born:
                    near = (picture.at(x + i, y + k) for i in range(-4, 5) for k in range(-4, 5))
                    self.assertTrue(any(red > 130 for red, *_ in near), f"{shape} misses {x}, {y}")


if __name__ == "__main__":
    unittest.main()
