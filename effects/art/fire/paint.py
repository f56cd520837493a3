"""Noise, colour ramps and a PNG writer for the fire textures."""
import math
import random
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

Texel = Sequence[float]
ART = Path(__file__).resolve().parent.parent
HEAT = [(0, 0, 0), (0.27, 0.06, 0.02), (0.58, 0.19, 0.03), (0.85, 0.39, 0.07), (1, 0.6, 0.2), (1, 0.84, 0.52)]
dice = random.Random(1)
SLOPES = [(math.cos(angle), math.sin(angle)) for angle in (dice.random() * math.tau for _ in range(4096))]
SPOTS = [(dice.random(), dice.random()) for _ in range(4096)]


def clamp(x: float) -> float:
    return 0 if x < 0 else 1 if x > 1 else x


def smooth(low: float, high: float, x: float) -> float:
    x = clamp((x - low) / (high - low))
    return x * x * (3 - 2 * x)


def noise(x: float, y: float, period: int = 64) -> float:
    """From about -1 to 1."""
    i, j = math.floor(x), math.floor(y)
    x, y = x - i, y - j
    u, v = x * x * (3 - 2 * x), y * y * (3 - 2 * y)
    left, right, top, bottom = i % period, (i + 1) % period, j % period * 64, (j + 1) % period * 64
    a, b, c, d = SLOPES[top + left], SLOPES[top + right], SLOPES[bottom + left], SLOPES[bottom + right]
    upper = (a[0] * x + a[1] * y) * (1 - u) + (b[0] * (x - 1) + b[1] * y) * u
    lower = (c[0] * x + c[1] * (y - 1)) * (1 - u) + (d[0] * (x - 1) + d[1] * (y - 1)) * u
    return 1.6 * (upper * (1 - v) + lower * v)


def clouds(x: float, y: float, cells: int, layers: int = 3) -> float:
    """Layers of noise that repeat at each whole x and y."""
    return sum(noise(x * (cells << n), y * (cells << n), min(cells << n, 64)) / (1 << n) for n in range(layers)) / 1.3


def crack(x: float, y: float, cells: int) -> float:
    """The distance to the nearest joint between plates, in plates. It repeats as `clouds` does."""
    x, y = x * cells, y * cells
    distances = []
    for j in range(math.floor(y) - 1, math.floor(y) + 2):
        for i in range(math.floor(x) - 1, math.floor(x) + 2):
            across, down = SPOTS[j % cells * 64 + i % cells]
            distances.append(math.hypot(i + across - x, j + down - y))
    distances.sort()
    return distances[1] - distances[0]


def glow(heat: float) -> list[float]:
    """The colour of fire, from black at 0 to yellow white at 1."""
    at = clamp(heat) * (len(HEAT) - 1.001)
    return [a + (b - a) * (at % 1) for a, b in zip(HEAT[int(at)], HEAT[int(at) + 1])]


def write(name: str, side: int, texel: Callable[[int, int], Texel], levels: int = 63) -> None:
    """A texel is grey, grey and alpha, RGB or RGBA. Fewer levels make a smaller file."""
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = b"".join(
        b"\0" + bytes(round(round(clamp(c) * levels) * 255 / levels) for x in range(side) for c in texel(x, y))
        for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, (0, 4, 2, 6)[len(texel(0, 0)) - 1], 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    (ART / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
