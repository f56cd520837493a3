"""The floor, the bloom and the camera of `render`."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from driver import TOOL
from pixels import Picture, read_png

GREEN = (0, 192, 0)
CARD: dict[str, Any] = {"type": "billboard", "size": 4, "color": "#00c000"}
LEVEL = "--zoom 4 --camera 0,10"  # the card is 16 pixels a side


class StageTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def render(self, options: str, *elements: dict[str, Any], dimensions: int = 3, out: str = "out.png") -> Picture:
        named = [{"name": f"e{i}", **element} for i, element in enumerate(elements)]
        (self.folder / "e.json").write_text(json.dumps({"version": 1, "dimensions": dimensions, "elements": named}))
        words = f"render e.json --out {out} --size 64x64 --frames 1 {options}".split()
        subprocess.run([TOOL, *words], cwd=self.folder, check=True, timeout=120)
        return read_png(self.folder / "out.png")

    def test_the_floor_hides_what_is_under_it(self) -> None:
        for floor, rows in (("none", 16), ("-3", 16), ("-1", 12), ("0", 8), ("2.5", 0)):
            with self.subTest(floor=floor):
                self.assertEqual(self.render(f"{LEVEL} --floor {floor}", CARD).count(*GREEN), 16 * rows)
        self.assertEqual(self.render("--zoom 4 --camera 0,-10 --floor 0", CARD).count(*GREEN), 256)

    def test_the_floor_goes_under_what_hangs_and_stays_at_0_for_the_rest(self) -> None:
        self.assertEqual(self.render(LEVEL, CARD).count(*GREEN), 256)
        for grounded in (CARD | {"offset": [0, 1, 0]}, CARD | {"soft": 0.1}):
            self.assertTrue(self.render(LEVEL, grounded) == self.render(f"{LEVEL} --floor 0", grounded))

    def test_what_lies_on_the_floor_shows_whole(self) -> None:
        ring = {"type": "ring", "radius": 5, "inner_radius": 0, "color": "#00c000"}
        whole = self.render("--zoom 4 --floor none", ring).count(*GREEN)
        self.assertGreater(whole, 100)
        self.assertEqual(self.render("--zoom 4", ring).count(*GREEN), whole)
        self.assertTrue(self.render("--zoom 4", ring) == self.render("--zoom 4 --floor 0", ring))

    def test_the_floor_looks_alike_at_any_scale_and_follows_a_shift(self) -> None:
        small = self.render(LEVEL, CARD)
        self.assertTrue(small == self.render("--zoom 0.015625 --camera 0,10", {**CARD, "size": 1024}))
        (self.folder / "take").write_text('{"shift": [3, 40, 0]}')
        self.assertTrue(small == self.render(f"{LEVEL} --input take --no-actor", CARD))

    def test_the_fit_leaves_out_distortion_and_what_the_floor_hides(self) -> None:
        alone = self.render("--floor 0", CARD).count(*GREEN)
        wave = {"type": "billboard", "size": 50, "blend": "distort", "distortion": 0}
        self.assertEqual(self.render("--floor 0", CARD, wave).count(*GREEN), alone)
        self.assertEqual(self.render("--floor 0", CARD, {**CARD, "offset": [0, -50, 0]}).count(*GREEN), alone)

    def test_distortion_bends_the_floor(self) -> None:
        wave = {"type": "billboard", "size": 8, "blend": "distort", "depth_test": False}
        still, bent = (self.render("--zoom 4 --camera 0,60", {**wave, "distortion": far}) for far in (0, 1))
        self.assertGreater(max(abs(a - b) for a, b in zip(still.rgba, bent.rgba)), 15)

    def test_bloom_spreads_only_light_past_white(self) -> None:
        for dimensions in (2, 3):
            def beside(amount: float, intensity: float, dimensions: int = dimensions) -> tuple[int, ...]:
                card = {**CARD, "color": "#ff0000", "intensity": intensity}
                return self.render(f"{LEVEL} --background #000000 --bloom {amount}", card, dimensions=dimensions).at(44, 32)
            self.assertEqual(beside(4, 1), (0, 0, 0, 255))
            self.assertEqual(beside(0, 3), (0, 0, 0, 255))
            self.assertEqual(beside(1, 3)[1:], (0, 0, 255))
            self.assertTrue(20 < beside(1, 3)[0] < beside(2, 3)[0])

    def test_hot_colours_go_towards_white(self) -> None:
        greens = [self.render(LEVEL, {**CARD, "color": "#ff0000", "intensity": gain}).at(32, 32)[1] for gain in (1, 4, 60000)]
        self.assertTrue(0 == greens[0] < greens[1] < greens[2] == 255, greens)

    def test_a_background_or_a_sprite_sheet_turns_the_stage_off(self) -> None:
        hot = {**CARD, "color": "#ff0000", "intensity": 4}
        for options, around in (("--background #102030", (16, 32, 48)), ("--floor none --bloom 0", (20, 22, 31))):
            picture = self.render(f"{LEVEL} {options}", hot)
            self.assertEqual((picture.count(255, 0, 0), picture.count(*around)), (256, 64 * 64 - 256))
        self.assertEqual(self.render(LEVEL, hot, out="out.json").width, 16)
        self.assertEqual(self.render("--zoom 4 --floor 0", hot, dimensions=2).count(20, 22, 31), 64 * 64 - 256)

    def test_bloom_keeps_a_background_transparent(self) -> None:
        picture = self.render(f"{LEVEL} --background transparent --bloom 1", {**CARD, "opacity": 0.5})
        self.assertEqual(picture.at(2, 2), (0, 0, 0, 0))
        for got, wanted in zip(picture.at(32, 32), (*GREEN, 128)):
            self.assertAlmostEqual(got, wanted, delta=2)

    def test_the_camera_stands_where_it_is_told(self) -> None:
        card = {**CARD, "size": 1, "offset": [4, 0, 0]}
        for camera, x, y in (("0,0", 48, 32), ("180,0", 16, 32), ("90,89", 32, 48)):
            self.assertEqual(self.render(f"--zoom 4 --floor none --camera {camera}", card).at(x, y)[:3], GREEN)

    def test_mistakes_in_its_options(self) -> None:
        for words, message in (("--floor low", "auto or none"), ("--floor nan", "auto or none"), ("--bloom -1", "0 to 4"),
                               ("--bloom 5", "0 to 4"), ("--camera 10", "25,18"), ("--camera 0,90", "-89 to 89")):
            done = subprocess.run([TOOL, "render", "e.json", *words.split()], capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main()
