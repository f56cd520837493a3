"""Packs lopsided pictures as each format does, and checks by pixels that the sheet shows them as they were."""
import json
import unittest
from dataclasses import dataclass
from typing import Any

from converted import ConvertedCase, plist
from pixels import Picture

WIDE, HIGH = 12, 10  # of every whole frame
CELL = 16
BLACK = bytes([0, 0, 0, 255])


@dataclass
class Frame:
    """Its cell in the page is the one of its number."""
    number: int
    turns: int  # quarters clockwise
    left: int = 0
    top: int = 0
    width: int = WIDE
    height: int = HIGH

    @property
    def x(self) -> int:
        return CELL * self.number + 1

    def rows(self) -> list[list[bytes]]:
        return [[bytes([20 * x + 20, 20 * y + 20, 30 * self.number, 255]) for x in range(self.width)] for y in range(self.height)]

    def stored(self) -> list[list[bytes]]:
        rows = self.rows()
        for _ in range(self.turns):
            rows = [list(row) for row in zip(*reversed(rows))]
        return rows

    def offset(self) -> tuple[float, float]:
        """Between the centres, with y up."""
        return self.left + (self.width - WIDE) / 2, (HIGH - self.height) / 2 - self.top


def frames_turned_by(*turns: int) -> list[Frame]:
    return [frame for i, each in enumerate(turns) for frame in (Frame(2 * i, each), Frame(2 * i + 1, each, 1, 4, 8, 5))]


def collage(width: int, pieces: list[tuple[int, int, list[list[bytes]]]]) -> Picture:
    pixels = [BLACK] * (width * CELL)
    for left, top, rows in pieces:
        for y, row in enumerate(rows):
            start = (top + y) * width + left
            pixels[start:start + len(row)] = row
    return Picture(width, CELL, b"".join(pixels))


def sparrow(lines: list[str], image: str = "page.png") -> str:
    return f'<TextureAtlas imagePath="{image}">' + "".join(f"<SubTexture {line}/>" for line in lines) + "</TextureAtlas>"


def cocos_frame(f: Frame, form: int) -> dict[str, Any]:
    box, offset, whole = f"{{{{{f.x},2}},{{{f.width}, {f.height}}}}}", "{%g, %g}" % f.offset(), f"{{{WIDE},{HIGH}}}"
    if form == 0:
        return {"x": f.x, "y": 2, "width": f.width, "height": f.height, "offsetX": f.offset()[0], "offsetY": f.offset()[1],
                "originalWidth": -WIDE, "originalHeight": HIGH}
    if form < 3:
        return {"frame": box, "offset": offset, "sourceSize": whole, "rotated": f.turns == 1}
    return {"textureRect": box, "spriteSize": f"{{{f.width},{f.height}}}", "spriteOffset": offset, "spriteSourceSize": whole,
            "textureRotated": f.turns == 1, "aliases": []}


def old_region(f: Frame) -> str:
    rotate = ("false", "270", "180", "true")[f.turns]
    return (f"run\n  rotate: {rotate}\n  xy: {f.x}, 2\n  size: {f.width}, {f.height}\n  orig: {WIDE}, {HIGH}\n"
            f"  offset: {f.left}, {HIGH - f.top - f.height}\n  index: {f.number + 8}\n")


def new_region(f: Frame) -> str:
    offsets = f"\toffsets:{f.left},{HIGH - f.top - f.height},{WIDE},{HIGH}\n" if f.left else ""
    rotate = f"\trotate:{360 - 90 * f.turns}\n" if f.turns else ""
    return f"run\n\tindex:{f.number + 8}\n\tbounds:{f.x},2,{f.width},{f.height}\n{offsets}{rotate}"


class AtlasTest(ConvertedCase):
    def pack(self, frames: list[Frame], name: str = "page.png") -> None:
        collage(8 * CELL, [(f.x, 2, f.stored()) for f in frames]).save(self.folder / name)

    def show(self, count: int, animation: str = "run", background: str = "#000000") -> Picture:
        """Each frame with its pivot in the middle of a cell."""
        cards = [{"name": str(i), "type": "billboard", "sheet": "out.json", "animation": animation, "play": "hold", "frame": i,
                  "filter": "pixel", "offset": [CELL * (i + 0.5 - count / 2), 0]} for i in range(count)]
        effect = self.out.with_name("cards.json")
        effect.write_text(json.dumps({"version": 1, "elements": cards}))
        return self.shot(effect, f"{CELL * count}x{CELL}", background)

    def assert_shows(self, frames: list[Frame], animation: str = "run", pivot: tuple[int, int] = (WIDE // 2, HIGH // 2)) -> None:
        pieces = [(CELL * i + CELL // 2 - pivot[0] + f.left, CELL // 2 - pivot[1] + f.top, f.rows()) for i, f in enumerate(frames)]
        self.assertTrue(self.show(len(frames), animation) == collage(CELL * len(frames), pieces), self.out.read_text())

    def test_sparrow_with_either_size_of_a_rotated_frame(self) -> None:
        frames = frames_turned_by(0, 1)
        self.pack(frames)
        for upright in (False, True):
            lines = []
            for f in reversed(frames):
                size = (f.height, f.width) if f.turns and not upright else (f.width, f.height)
                lines.append(f'name="run{f.number:04}" x="{f.x}" y="2" width="{size[0]}" height="{size[1]}" '
                             f'rotated="{str(f.turns == 1).lower()}" frameX="{-f.left}" frameY="{-f.top}" '
                             f'frameWidth="{WIDE}" frameHeight="{HIGH}"')
            self.assertEqual("upright" in self.convert("a.xml", sparrow(lines)), upright)
            self.assert_shows(frames)

    def test_adobe_animates_names_and_pivots(self) -> None:
        frames = [Frame(i, 0) for i in range(4)]
        self.pack(frames, "a.png")
        lines = [f'name="hit{1 + i // 2}000{i % 2}" x="{f.x}" y="2" width="{WIDE}" height="{HIGH}"' for i, f in enumerate(frames)]
        lines[0] += ' pivotX="4" pivotY="7"'
        self.assertIn('"a.png" is used', self.convert("a.xml", sparrow(lines, "renamed.png")))
        self.assert_shows(frames[:2], "hit1", (4, 7))
        self.assert_shows(frames[2:], "hit2")

    def test_cocos_formats(self) -> None:
        for form in range(4):
            frames = frames_turned_by(0, 1) if form > 1 else frames_turned_by(0)
            self.pack(frames, "a.png")
            metadata = {"metadata": {"format": form, "textureFileName": "a.png"}} if form else {}
            told = self.convert("a.plist", plist({"frames": {f"run_{f.number}.png": cocos_frame(f, form) for f in frames}, **metadata}))
            self.assertEqual(told, "")
            self.assert_shows(frames)

    def test_cocos_aliases_anchors_and_polygons(self) -> None:
        frame = Frame(0, 1, 1, 4, 8, 5)
        self.pack([frame], "a.png")
        keys = {**cocos_frame(frame, 3), "aliases": ["run2"], "anchor": "{0.5,0.3}", "triangles": "0 1 2"}
        self.assertIn("run1: its polygon", self.convert("a.plist", plist({"frames": {"run1": keys}, "metadata": {"format": 3}})))
        self.assert_shows([frame, frame], pivot=(6, 7))

    def test_libgdx_and_spine_on_two_pages(self) -> None:
        frames = frames_turned_by(0, 1, 2, 3)
        self.pack(frames[1::2], "odd.png")
        self.pack(frames[::2], "even page.png")
        for region, start, line_end in ((old_region, "\n", "\n"), (new_region, "\ufeff", "\r\n")):
            text = "\n".join(f"{name}\nsize: 128,16\nfilter: Linear,Linear\n" + "".join(map(region, frames[first::2]))
                             for name, first in (("odd.png", 1), ("even page.png", 0)))
            self.assertEqual(self.convert("a.atlas", start + text.replace("\n", line_end)), "")
            self.assert_shows(frames)

    def test_a_premultiplied_page_is_not_multiplied_again(self) -> None:
        Picture(2, 2, bytes([102, 51, 0, 102]) * 4).save(self.folder / "a.png", keeps_alpha=True)
        keys = {"frames": {"run1": {"frame": "{{0,0},{2,2}}"}}, "metadata": {"format": 2, "premultiplyAlpha": True}}
        for name, text in (("a.atlas", "a.png\npma: true\nrun1\nbounds: 0,0,2,2\n"), ("a.plist", plist(keys))):
            self.convert(name, text)
            self.assertEqual(self.show(1, background="#0000ff").at(8, 8), (102, 51, 153, 255))

    def test_frames_that_lie_opposite_ways_do_not_blend(self) -> None:
        frames = [Frame(0, 0), Frame(1, 2)]
        self.pack(frames)
        self.convert("a.atlas", "page.png\n" + "".join(map(new_region, frames)))
        effect = self.out.with_name("blended.json")
        card = {"name": "a", "type": "billboard", "sheet": "out.json", "duration": 1, "filter": "pixel", "blend_frames": True}
        effect.write_text(json.dumps({"version": 1, "elements": [card]}))
        self.assertTrue(self.shot(effect, "16x16", "#000000", "--skip", 0.25) == collage(CELL, [(2, 3, frames[0].rows())]))

    def test_what_is_left_out_is_named_and_the_rest_shows(self) -> None:
        frame = Frame(0, 0)
        self.pack([frame])
        told = self.convert("a.atlas", f"gone.png\nscale:0.5\nrepeat:x\nlost\nbounds:0,0,1,1\n\npage.png\nsize: 9,9\nfilter: Nearest,Nearest\n{new_region(frame)}"
                                       'split: 1,1,1,1\npad: 0,0,0,0\n"far" %s\nbounds: 120,0,9,9\n')
        for words in ('"gone.png" is missing', "run_8: left out: split (of a nine-patch), pad", "and not 9 by 9", '"far" %s: left out', '"pixel"', "`scale`", "`repeat`"):
            self.assertIn(words, told)
        self.assertEqual(self.result()["textures"][0]["frames"][0]["comment"], "left out: split (of a nine-patch), pad")
        self.assert_shows([frame])

    def test_mistakes(self) -> None:
        self.pack([])
        for text, message in (("page.png\nrun\nbounds: 1, 2, 3\n", "line 3: `bounds` needs 4 numbers"),
                              ("page.png\nrun\nxy: 1, 2\n", '"run" has no size'),
                              ("page.png\nrun\nbounds:0,0,1,1\nrotate:45", "right angles"),
                              ("gone.png\nfilter: Nearest,Nearest\nrun\nbounds:0,0,1,1", '"gone.png" is missing'),
                              ("page.png\n" + "a\nbounds:0,0,1,1\n" * 65537, "limit of 65536 frames"),
                              (sparrow([]), "no frames"), (plist({"frames": {}, "metadata": {"format": 4}}), "format 4")):
            self.assertIn(message, self.convert("a.txt", text, 1))
        self.assertIn("UTF-16", self.convert("a.atlas", "page.png\nrun\nbounds:0,0,1,1", 1, "utf-16"))
        self.assertIn("save it as UTF-8", self.convert("a.xml", '<?xml version="1.0" encoding="UTF-8"?><TextureAtlas/>', 1, "utf-16"))


if __name__ == "__main__":
    unittest.main()
