"""Writes the textures of the sword combo, the portal and the frost nova."""
import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

ART = Path(__file__).resolve().parent.parent
Field = Callable[[float, float], float]


def save(name: str, width: int, height: int, pixel: Callable[[int, int], tuple[float, ...]], levels: int = 255) -> None:
    """A pixel is grey and alpha, or red, green and blue. Fewer levels make a smaller file."""
    channels, rows = len(pixel(0, 0)), bytearray()
    for y in range(height):
        row = [round(min(max(v, 0), 1) * levels) * 255 // levels for x in range(width) for v in pixel(x, y)]
        rows += bytes([1] + [(v - left) % 256 for v, left in zip(row, [0] * channels + row)])
    header = struct.pack(">IIBBBBB", width, height, 8, 4 if channels == 2 else 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND"]
    body = b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    (ART / name).write_bytes(b"\x89PNG\r\n\x1a\n" + body)


def ramp(low: float, high: float, x: float) -> float:
    t = min(max((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def gradients(seed: int, cells: int) -> Field:
    """Gradient noise that repeats every 1."""
    dice = random.Random(seed)
    slopes = [(math.cos(a), math.sin(a)) for a in (dice.uniform(0, math.tau) for _ in range(cells * cells))]

    def at(x: float, y: float) -> float:
        (i, u), (j, v) = divmod(x * cells, 1), divmod(y * cells, 1)
        s, t, total = u * u * (3 - 2 * u), v * v * (3 - 2 * v), 0.0
        for a, b, weight in (0, 0, (1 - s) * (1 - t)), (1, 0, s * (1 - t)), (0, 1, (1 - s) * t), (1, 1, s * t):
            dx, dy = slopes[int(j + b) % cells * cells + int(i + a) % cells]
            total += weight * (dx * (u - a) + dy * (v - b))
        return total
    return at


def clouds(seed: int, cells: int, octaves: int) -> Field:
    layers = [gradients(seed + k, cells << k) for k in range(octaves)]
    return lambda x, y: sum(layer(x, y) * 0.55 ** k for k, layer in enumerate(layers))


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.ink = width, height, [[0.0] * width for _ in range(height)]

    def line(self, a: complex, b: complex, radius: float, value: float, blur: float = 1) -> None:
        reach = radius + blur

        def span(start: float, end: float, size: int) -> range:
            return range(max(int(min(start, end) - reach), 0), min(int(max(start, end) + reach) + 1, size))

        for y in span(a.imag, b.imag, self.height):
            for x in span(a.real, b.real, self.width):
                p = complex(x, y) - a
                distance = abs(p - (b - a) * min(max((p / (b - a)).real, 0), 1))
                self.ink[y][x] = max(self.ink[y][x], value * min(max((reach - distance) / blur, 0), 1) ** 2)


def turned(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def wisps() -> None:
    """It tiles. Red is clouds, green is thin veins, and blue is finer clouds."""
    broad, veins, fine, bend = clouds(1, 4, 4), clouds(11, 3, 3), clouds(21, 8, 3), clouds(31, 3, 2)

    def pixel(i: int, j: int) -> tuple[float, ...]:
        x, y = i / 128, j / 128
        u, v = x + 0.1 * bend(x, y), y + 0.1 * bend(y, x)
        return 0.5 + 0.85 * broad(u, v), math.exp(-7 * abs(veins(u, v))), 0.5 + 0.85 * fine(x, y)
    save("wisps.png", 128, 128, pixel)


def vapour() -> None:
    """Four torn puffs."""
    body, bend = clouds(41, 6, 4), clouds(51, 5, 2)

    def pixel(i: int, j: int) -> tuple[float, ...]:
        x, y = i / 256, j / 256
        out = math.hypot(i % 128 - 63.5, j % 128 - 63.5) / 63
        lumps = body(x + 0.07 * bend(x, y), y + 0.07 * bend(y, x))
        return 1, ramp(0, 1.05, 0.9 - out + 1.1 * lumps) * ramp(1, 0.6, out)
    save("vapour.png", 256, 256, pixel)


def dazzle() -> None:
    """A flash of needles, faint enough away from its heart to stay thin at a high intensity."""
    dice = random.Random(2)
    needles = [(turned(90 * k), 1.0, 1.0) for k in range(4)]
    needles += [(turned(360 / 22 * k + dice.uniform(-7, 7)), dice.uniform(0.3, 0.75), dice.uniform(0.15, 0.5))
                for k in range(22)]

    def pixel(i: int, j: int) -> tuple[float, ...]:
        at = complex(i - 127.5, j - 127.5) / 127
        light = 1.4 * math.exp(-16 * abs(at))
        for way, length, strength in needles:
            p = at / way
            left = 1 - p.real / length
            if 0 < left < 1:
                light += 0.7 * strength * left ** 2 * math.exp(-(p.imag / (0.005 + 0.014 * left)) ** 2)
        # The faintest light goes in the grey, since one step of alpha would show as a disc.
        return min(light / 0.04, 1) ** 0.45, max(light, 0.04 * (light > 0.0001))
    save("dazzle.png", 256, 256, pixel)


def rime() -> None:
    """Ferns of frost that grow from the middle."""
    dice, canvas, middle = random.Random(5), Canvas(512, 512), complex(256, 256)

    def fern(at: complex, heading: float, length: float, depth: int) -> None:
        step, curl = (10, 5, 3)[depth], dice.uniform(-2, 2)
        steps = max(round(length / step), 1)
        for k in range(steps):
            left, to = 1 - k / steps, at + step * turned(heading)
            canvas.line(at, to, (0.9, 0.6, 0.2)[depth] * left, (1, 0.85, 0.6)[depth], 1.4)
            for side in (-1, 1):
                if depth < 2 and dice.random() < 0.8:
                    reach = length * (0.36, 0.4)[depth] * min(left, 1.3 - left) * dice.uniform(0.4, 1.3)
                    fern(to, heading + side * dice.uniform(42, 58), reach, depth + 1)
            at, heading = to, heading + curl + dice.uniform(-3, 3)

    for k in range(12):
        fern(middle + dice.uniform(2, 24) * turned(30 * k), 30 * k, dice.uniform(200, 234), 0)
        fern(middle + 120 * turned(30 * k + 15), 30 * k + 15, dice.uniform(80, 120), 0)
    save("rime.png", 512, 512, lambda x, y: (1, canvas.ink[y][x]), 7)


def fissure() -> None:
    """A crack that runs to the right. Grey is its heat, and alpha is the broken ground around it."""
    dice, heat, ground = random.Random(8), Canvas(512, 192), Canvas(512, 192)

    def crack(at: complex, heading: float, steps: int, width: float, depth: int) -> None:
        for k in range(steps):
            left = 1 - k / steps
            to = at + dice.uniform(7, 15) * turned(heading + dice.uniform(-48, 48) - (depth == 0) * 2 * (at.imag - 96))
            radius = width * left ** 0.7 * dice.uniform(0.5, 1.2)
            heat.line(at, to, radius, 0.6 + 0.08 * width * left, 2.5)
            heat.line(at, to, radius, 0.1 + 0.05 * width * left, 9)
            ground.line(at, to, 2.4 * radius + 2, 1, 14)
            if depth < 2 and dice.random() < 0.33:
                aside = dice.choice((-1, 1)) * dice.uniform(30, 60)
                crack(to, heading + aside, int(2 + (6 - 4 * depth) * left), radius * 0.5, depth + 1)
            at = to

    crack(complex(76, 96), 0, 43, 5, 0)
    for heading in 65, 115, 175, 240, 295:
        crack(complex(76, 96), heading, 5, 3, 1)
    save("fissure.png", 512, 192, lambda x, y: (heat.ink[y][x], ground.ink[y][x]), 51)


if __name__ == "__main__":
    wisps()
    vapour()
    dazzle()
    rime()
    fissure()
