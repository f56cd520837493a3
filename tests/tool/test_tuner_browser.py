"""The Art tab, the inspector's rows for art, and files that are dropped on the window."""
import json
import os
import struct
import tempfile
import unittest
from pathlib import Path
from typing import Any

from drag_source import drop
from driver import Tuner, wait_for
from pixels import Picture
from tuner_case import BLUE, GREEN, RED, TunerCase

TILES = "art/tiles/"
BROKEN = (0x3a, 0x17, 0x1d)
TRIANGLE = "v 0 0 0\nv 10 0 0\nv 0 10 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n"
CARD: dict[str, Any] = {"name": "card", "type": "billboard", "size": 40}


def put(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def paint(path: Path, *colors: tuple[int, int, int]) -> Path:
    """A row of squares, each 8 pixels across."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Picture(8 * len(colors), 8, b"".join(bytes([*color, 255]) * 8 for color in colors) * 8).save(path)
    return path


def write_sheet(path: Path, image: str) -> Path:
    frames = {f"blink_{i}.png": {"frame": {"x": 8 * i, "y": 0, "w": 8, "h": 8}} for i in range(2)}
    tags = [{"name": "last", "from": 1, "to": 1}]
    return put(path, json.dumps({"frames": frames, "meta": {"image": image, "frameTags": tags}}))


def write_gltf(path: Path, uri: str) -> Path:
    put(path.parent / uri.replace("%20", " "), struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
    return put(path, json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": uri, "byteLength": 36}]}))


def files_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def tiles(tuner: Tuner) -> set[str]:
    return {name.removeprefix(TILES) for name in tuner.state["widgets"] if name.startswith(TILES)} - {"grid"}


def expect_tile(tuner: Tuner, name: str, color: tuple[int, int, int]) -> None:
    wait_for(f"{color} in {name}", lambda: tuner.picture(TILES + name).count(*color) > 1000)


def is_lit(tuner: Tuner, name: str) -> bool:
    return tuner.picture(TILES + name).count(0xff, 0xb4, 0x54) > 100


class BrowserTest(TunerCase):
    def first(self, tuner: Tuner) -> Any:
        return self.saved(tuner)[0]

    def test_the_grid_follows_the_folder(self) -> None:
        paint(self.folder / "x/Красный шар.PNG", RED)
        paint(self.folder / "x/strip.png", GREEN, BLUE)
        write_sheet(self.folder / "x/blink.JSON", "strip.png")
        put(self.folder / "x/cut.json", '{"frames": {')
        put(self.folder / "x/effect.json", '{"version": 1, "comment": "frames", "elements": []}')
        put(self.folder / "x/wedge.obj", TRIANGLE)
        self.write_effect(CARD)
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.keys("space")
            tuner.click("dock/Art")
            self.assertIn("builtin:glow", tiles(tuner))
            tuner.enter("art/search", "X/")
            self.assertEqual(tiles(tuner), {"x/Красный шар.PNG", "x/strip.png", "x/blink.JSON", "x/cut.json", "x/wedge.obj"})
            expect_tile(tuner, "x/Красный шар.PNG", RED)
            expect_tile(tuner, "x/blink.JSON", GREEN)
            expect_tile(tuner, "x/cut.json", BROKEN)
            self.assertGreater(sum(red > 120 for red in tuner.picture(TILES + "x/wedge.obj").rgba[::4]), 300)
            self.assertEqual((tuner.state["notice"], tuner.state["error"]), ("", ""))
            tuner.send("mousemove", *tuner.point(TILES + "x/blink.JSON", 0.95, 0.95))
            expect_tile(tuner, "x/blink.JSON", BLUE)
            tuner.click(TILES + "x/cut.json")
            self.assertIn("Not done", tuner.state["notice"])
            self.assertFalse(tuner.state["edited"])

            tuner.choose("art/filter", "Sheets")
            self.assertEqual(tiles(tuner), {"x/blink.JSON", "x/cut.json"})
            paint(self.folder / "x/strip.png", RED, RED)
            (self.folder / "x/cut.json").unlink()
            write_sheet(self.folder / "x/effect.json", "strip.png")
            self.assertNotIn("art/too deep", tuner.state["widgets"])
            write_sheet(self.folder / "x/2/3/4/5/deep.json", "strip.png")
            tuner.rect("art/too deep")
            wait_for("the new list", lambda: tiles(tuner) == {"x/blink.JSON", "x/effect.json"})
            expect_tile(tuner, "x/blink.JSON", RED)

            image = paint(self.folder / "many/0.png", RED)
            for number in range(1, 4001):
                os.link(image, self.folder / f"many/{number}.png")
            tuner.rect("art/too many")

    def test_a_click_gives_art_and_a_double_click_adds_it(self) -> None:
        paint(self.folder / "x/red.png", RED)
        paint(self.folder / "x/strip.png", GREEN, BLUE)
        write_sheet(self.folder / "x/blink.json", "strip.png")
        put(self.folder / "x/wedge.obj", TRIANGLE)
        self.write_effect({**CARD, "texture": "x/strip.png", "grid": [2, 1]})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.click("dock/Art")
            tuner.enter("art/search", "x/")
            self.assertTrue(is_lit(tuner, "x/strip.png"))
            tuner.click(TILES + "x/blink.json")
            self.assertFalse(is_lit(tuner, "x/strip.png"))
            tuner.enter("inspector/search", "animation")
            tuner.click("inspector/animation/choose")
            self.assertIn("inspector/animation/blink", tuner.state["widgets"])
            tuner.click("inspector/animation/last")
            self.assertEqual(self.first(tuner), {**CARD, "sheet": "x/blink.json", "animation": "last"})
            tuner.click(TILES + "x/red.png")
            self.expect_square(tuner, RED, 40)
            red_card = {**CARD, "texture": "x/red.png"}
            self.assertEqual(self.first(tuner), red_card)
            tuner.click(TILES + "x/wedge.obj")
            self.assertIn('"card" takes no mesh', tuner.state["notice"])

            tuner.click(TILES + "x/strip.png", times=2)
            card, strip = self.saved(tuner)
            self.assertEqual((card, strip["name"], strip["texture"]), (red_card, "strip", "x/strip.png"))
            self.assertEqual(strip["size"][0], 2 * strip["size"][1])
            self.assertTrue(0.3 < strip["size"][0] / min(tuner.rect("view/canvas")[2:]) < 0.5)
            tuner.click(TILES + "x/wedge.obj", button=3)
            tuner.click(TILES + "Add as a new model")
            wedge = self.saved(tuner)[2]
            self.assertEqual((wedge["type"], wedge["mesh"]), ("model", "x/wedge.obj"))
            self.assertAlmostEqual(10 * wedge["size"] / strip["size"][0], 1, delta=0.1)

            tuner.enter("inspector/search", "normal_map")
            tuner.click("dock/Timeline")
            tuner.click("inspector/normal_map/browse")
            self.assertNotIn("builtin:cube", tiles(tuner))
            tuner.click(TILES + "builtin:disc")
            tuner.click("art/aim")
            tuner.click(TILES + "builtin:flame")
            self.assertEqual(self.saved(tuner)[2], {**wedge, "normal_map": "builtin:disc", "texture": "builtin:flame"})

    def test_dropped_files(self) -> None:
        away = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" ü")))
        art = self.folder / "art"
        self.write_effect(CARD)
        with Tuner(self.path, "--zoom", "1") as tuner:
            self.assertIn("Using own/a b.png", drop(tuner, paint(self.folder / "own/a b.png", BLUE)))
            self.assertIn("is not an image", drop(tuner, put(away / "notes.txt", "hello")))
            self.assertIn("is not a file", drop(tuner, away))
            self.assertIn("Not done", drop(tuner, put(away / "bad.png", "hello")))
            self.assertIn("no such file", drop(tuner, write_sheet(away / "lost.json", "lost.png")))
            self.assertFalse(art.exists())
            self.expect_square(tuner, BLUE, 40)

            self.assertIn("Copied to art/a.png", drop(tuner, paint(away / "a.png", RED)))
            self.assertIn("art/a_2.png", drop(tuner, paint(away / "a.png", GREEN)))
            self.assertIn("art/a.png", drop(tuner, paint(away / "a.png", RED)))
            self.expect_square(tuner, RED, 40)
            drop(tuner, write_sheet(away / "blink.json", "a.png"), paint(away / "a.png", GREEN, BLUE))
            drop(tuner, put(away / "plain.glsl", "vec4 effect(vec4 color) { return color; }"))
            self.assertEqual(self.first(tuner), {**CARD, "sheet": "art/blink_2/blink.json", "shader": "art/plain.glsl"})

            paint(away / "maps/skin.png", RED)
            material = put(away / "wedge.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd maps/skin.png\n")
            drop(tuner, material, put(away / "wedge.obj", "mtllib wedge.mtl\n" + TRIANGLE))
            self.assertEqual(self.saved(tuner)[1]["mesh"], "art/wedge.obj")
            drop(tuner, write_gltf(away / "models/tri.gltf", "../t%20ri.bin"))
            self.assertEqual(self.saved(tuner)[1]["mesh"], "art/models/tri.gltf")
            self.assertEqual(files_in(art), {"a.png", "a_2.png", "blink_2/blink.json", "blink_2/a.png", "plain.glsl",
                                             "wedge.obj", "wedge.mtl", "maps/skin.png", "models/tri.gltf", "t ri.bin"})

            other = put(away / "other.json", json.dumps({"version": 1, "elements": [{**CARD, "color": "#0000ff"}]}))
            drop(tuner, other)
            wait_for("the other effect", lambda: tuner.picture().count(*BLUE) > 1000)
            self.assertIn("Playing", drop(tuner, put(away / "long.jsonl", '{"dt": 0.01}\n' * 500)))
            self.assertIn("Playing", drop(tuner, put(away / "short.jsonl", '{"dt": 0.01}\n' * 3)))
            self.assertIn("no lines", drop(tuner, put(away / "empty.jsonl", "")))
            for _ in range(5):
                tuner.send("sleep", 0)
                self.assertLessEqual(tuner.state["frame"], 3)


if __name__ == "__main__":
    unittest.main()
