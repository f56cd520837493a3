"""What the tests of Effekseer's importer share: write a project, import it, and play it a frame at a time.

Starting the tool costs more than playing does, so a test's cases are the nodes of one project, told apart by name.
"""
import json
import math
import struct
import zlib
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from converted import ConvertedCase
from pixels import Picture
from samples import efkefc

Keys = dict[str, Any]
Vector = Sequence[float]
Number = float | tuple[float, float]

NONE, SPRITE, RIBBON, RING, MODEL, TRACK = 0, 2, 3, 4, 5, 6
FACES_CAMERA, TURNS_ABOUT_Y, LIES_FIXED, ROLLS = range(4)
FROM_NOTHING, AT_BIRTH, ALWAYS, FROM_ROOT = range(4)
RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
SIDE, ZOOM = 96, 8


def tags(content: Any) -> str:
    """A dictionary's keys are tags, and a list repeats its tag."""
    if not isinstance(content, dict):
        return escape(str(content))
    return "".join(f"<{key}>{tags(each)}</{key}>" for key, value in content.items()
                   for each in (value if isinstance(value, list) else [value]))


def project(*nodes: Keys, version: str = "1.70", **rest: Any) -> str:
    root = {"Root": {"Name": "Root", "Children": {"Node": list(nodes)}}, "ToolVersion": version, "Version": 3}
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tags({"EffekseerProject": root | rest})


def packed(text: str) -> bytes:
    """The same project as an .efkefc."""
    names: dict[str, int] = {}
    values: dict[str, int] = {}

    def tree(elements: Sequence[ElementTree.Element]) -> bytes:
        return struct.pack("<H", len(elements)) + b"".join(
            struct.pack("<H", names.setdefault(each.tag, len(names)))
            + (struct.pack("<IH", 1, values.setdefault(each.text, len(values))) if each.text else bytes(4))
            + struct.pack("<I", len(each) > 0) + (tree(list(each)) if len(each) else b"") for each in elements)

    def table(numbers: dict[str, int]) -> bytes:
        return struct.pack("<H", len(numbers)) + b"".join(
            struct.pack("<H", len(word.encode())) + word.encode() + struct.pack("<H", number) for word, number in numbers.items())
    body = tree([ElementTree.fromstring(text)])
    return efkefc(INFO=b"", EDIT=zlib.compress(table(names) + table(values) + body))


def merged(first: Keys, second: Keys) -> Keys:
    return first | {key: merged(first[key], value) if key in first and isinstance(value, dict) else value
                    for key, value in second.items()}


def node(name: str, *parts: Keys, children: Sequence[Keys] = ()) -> Keys:
    made: Keys = {}
    for part in parts:
        made = merged(made, part)
    return made | {"Name": name, "Children": {"Node": list(children)}}


def drawn(number: Number) -> Keys:
    """A setting that may be random, as it is here if it is a pair."""
    low, high = number if isinstance(number, tuple) else (number, number)
    return {"Center": (low + high) / 2, "Max": high, "Min": low}


def xyz(*numbers: float) -> Keys:
    return dict(zip("XYZ", numbers))


def drawn_xyz(*numbers: Number) -> Keys:
    return dict(zip("XYZ", map(drawn, numbers)))


def rgba(*channels: float) -> Keys:
    return dict(zip("RGBA", channels))


def drawn_rgba(*channels: Number) -> Keys:
    return dict(zip("RGBA", map(drawn, channels)))


def curve(*points: tuple[float, float], **rest: Any) -> Keys:
    """An F-curve that runs straight from each frame and value to the next."""
    return rest | {f"Key{i}": {"Frame": frame, "Value": value, "LeftX": frame, "LeftY": value, "RightX": frame,
                               "RightY": value, "InterpolationType": 1} for i, (frame, value) in enumerate(points)}


# ---- The parts of a node ----

def common(**keys: Any) -> Keys:
    return {"CommonValues": keys}


def births(count: int, every: Number = 0) -> Keys:
    return common(MaxGeneration={"Value": count}, GenerationTime=drawn(every))


def life(frames: Number) -> Keys:
    return common(Life=drawn(frames))


def after(frames: Number) -> Keys:
    return common(GenerationTimeOffset=drawn(frames))


def at(*place: float) -> Keys:
    return {"LocationValues": {"Fixed": {"Location": xyz(*place)}}}


def flying(*velocity: Number) -> Keys:
    return {"LocationValues": {"Type": 1, "PVA": {"Velocity": drawn_xyz(*velocity)}}}


def rotated(*degrees: float) -> Keys:
    return {"RotationValues": {"Fixed": {"Rotation": xyz(*degrees)}}}


def scaled(*factors: float) -> Keys:
    return {"ScalingValues": {"Fixed": {"Scale": xyz(*factors)}}}


def field(kind: int, **keys: Any) -> Keys:
    return {"LocationAbsValues": {"LocalForceField1": {"Type": kind, **keys}}}


def material(**keys: Any) -> Keys:
    return {"RendererCommonValues": keys}


def figure(kind: int, **keys: Any) -> Keys:
    name = {SPRITE: "Sprite", RIBBON: "Ribbon", RING: "Ring", MODEL: "Model", TRACK: "Track"}.get(kind)
    return {"DrawingValues": {"Type": kind} | ({name: keys} if name else {})}


def colored(**keys: Any) -> Keys:
    return {"DrawingValues": {"ColorAll": keys}}


EMPTY, FLAT = figure(NONE), figure(SPRITE, Billboard=LIES_FIXED)


def efkmodel(*corners: Vector) -> bytes:
    """One white triangle, whose normal is +z. Its front is where its corners run clockwise."""
    vertices = b"".join(struct.pack("<14fi", *corner, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, -1) for corner in corners)
    return struct.pack("<ifiii", 5, 1, 1, 1, 3) + vertices + struct.pack("<4i", 1, 0, 1, 2)


# ---- Effekseer's arithmetic ----

def plus(first: Vector, second: Vector, factor: float = 1) -> Vector:
    return [a + factor * b for a, b in zip(first, second)]


def times(first: Vector, second: Vector) -> Vector:
    return [a * b for a, b in zip(first, second)]


def turned(vector: Vector, degrees: Vector) -> Vector:
    """About z, then x, then y."""
    made = list(vector)
    for axis in (2, 0, 1):
        i, k, angle = (axis + 1) % 3, (axis + 2) % 3, math.radians(degrees[axis])
        made[i], made[k] = (made[i] * math.cos(angle) - made[k] * math.sin(angle),
                            made[i] * math.sin(angle) + made[k] * math.cos(angle))
    return made


def by_speeds(share: float, start: float, end: float) -> float:
    """The Hermite curve from 0 to 1 whose ends are that many degrees steeper than the diagonal."""
    first, last = (math.tan(math.radians(45 + speed)) for speed in (start, end))
    return share * share * (3 - 2 * share) + share * (1 - share) * (first * (1 - share) - last * share)


def shown(frame: Any, name: str) -> list[Any]:
    """What a node draws, itself or through a child whose name begins with its own."""
    return [item for kind in ("items", "meshes", "ribbons") for item in frame.get(kind, [])
            if item["element"].split(" ")[0] == name and item.get("size") != [0, 0]]


def edges(item: Any) -> Vector:
    """A sprite's or mesh's x edge and then its y edge, in the world. The camera looks along -z."""
    right, up = item.get("right", (1, 0, 0)), item.get("up", (0, 1, 0))
    flat = (turned(edge, (0, 0, item["rotation"])) for edge in ((item["size"][0], 0, 0), (0, item["size"][1], 0)))
    return [x * a + y * b for x, y, _ in flat for a, b in zip(right, up)]


def edges_for(degrees: Vector, scale: Vector = (1, 1)) -> Vector:
    return [*turned((scale[0], 0, 0), degrees), *turned((0, scale[1], 0), degrees)]


def seen(picture: Picture, x: float, y: float) -> tuple[int, ...]:
    return picture.at(SIDE / 2 + ZOOM * x, SIDE / 2 - ZOOM * y)[:3]


class EffekseerCase(ConvertedCase):
    maxDiff = None

    def load(self, *nodes: Keys, **rest: Any) -> str:
        """Returns the warnings of the import. `check` must have none."""
        told = self.convert("e.efkproj", project(*nodes, **rest))
        self.assertEqual(self.run_tool("check", self.out).stderr, "")
        return told

    def play(self, last: int, *options: str, poses: Sequence[Keys] = ()) -> list[Any]:
        """Frames 0 to `last`, of which the first have `poses`."""
        take = "".join(json.dumps({"pose": poses[i]} if i < len(poses) else {}) + "\n" for i in range(last + 1))
        done = self.run_tool("trace", self.out, *options, text=take)
        self.assertEqual(done.stderr, "", "nothing is dropped")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def look(self, frame: int = 0, background: str = "#000000", camera: str = "0,0") -> Picture:
        return self.shot(self.out, f"{SIDE}x{SIDE}", background, "--zoom", ZOOM, "--camera", camera, "--frames", frame + 1)

    def paint(self, name: str, *rows: Sequence[Sequence[int]]) -> None:
        """Each colour becomes 4 by 4 pixels."""
        pixels = b"".join(b"".join(bytes([*color, 255][:4]) * 4 for color in row) * 4 for row in rows)
        Picture(4 * len(rows[0]), 4 * len(rows), pixels).save(self.folder / name, keeps_alpha=True)

    def only(self, frame: Any, name: str) -> Any:
        items = shown(frame, name)
        self.assertEqual(len(items), 1, name)
        return items[0]

    def assert_near(self, actual: Vector, expected: Vector, delta: float = 0.01, about: Any = "") -> None:
        self.assertEqual(len(actual), len(expected), about)
        if not all(abs(a - b) <= delta for a, b in zip(actual, expected)):
            self.fail(f"{about}: {list(actual)} is not within {delta} of {[round(each, 4) for each in expected]}")

    def assert_same_points(self, actual: Sequence[Vector], expected: Sequence[Vector], about: Any = "") -> None:
        """In any order, and with any repeats."""
        for some, others, fault in ((actual, expected, "is not expected"), (expected, actual, "is missing")):
            for point in some:
                self.assertTrue(any(math.dist(point, other) < 0.01 for other in others), f"{about}: {point} {fault}")

    def assert_fills(self, numbers: Sequence[float], low: float, high: float) -> None:
        self.assert_near([min(numbers), max(numbers)], [low, high], (high - low) / 20)
        self.assertAlmostEqual(sum(numbers) / len(numbers), (low + high) / 2, delta=(high - low) / 15)
