"""Writes the marks that fire leaves, a flash, heat haze, the noise of blaze.glsl, and a rock."""
import math
import random

from paint import ART, Texel, clouds, crack, glow, noise, smooth, write


def polar(x: int, y: int, side: int) -> tuple[float, float]:
    """The distance from the middle, which is 1 at the edge, and the angle in turns."""
    u, v = (2 * x + 1) / side - 1, (2 * y + 1) / side - 1
    return math.hypot(u, v), math.atan2(v, u) / math.tau


def scorch(x: int, y: int) -> Texel:
    out, turn = polar(x, y, 192)
    rays = 0.6 * noise(17 * turn, 1.2 * out, 17) + 0.45 * noise(53 * turn, 2.5 * out, 53)
    grit = clouds(x / 192, y / 192, 12)
    alpha = smooth(0.92, 0.42, out + 0.34 * rays * out + 0.09 * grit) * smooth(1, 0.88, out)
    return 0.09 + 0.05 * grit * alpha, alpha


def embers(x: int, y: int) -> Texel:
    out, u, v = polar(x, y, 256)[0], x / 256, y / 256
    joint = crack(u + 0.024 * clouds(u, v, 9), v + 0.024 * clouds(v, u, 9), 13)
    fuel = smooth(0.95, 0.05, out + 0.35 * clouds(u, v, 5, 2)) * smooth(1, 0.8, out)
    heat = fuel * (0.8 * smooth(0.04 + 0.13 * fuel, 0, joint) + 0.22 * smooth(0.5, 0, joint)) * (0.85 + 0.7 * clouds(v, u, 11, 2))
    return glow(heat) + [smooth(0.03, 0.35, heat)] if heat > 0.03 else (0, 0, 0, 0)


def coal(x: int, y: int) -> Texel:
    u, v = x / 96, y / 96
    joint, grit = crack(u + 0.03 * clouds(u, v, 5), v + 0.03 * clouds(v, u, 5), 6), clouds(u, v, 8)
    heat = smooth(0.17, 0, joint) * smooth(-0.5, 0.4, clouds(u, v, 2, 2)) * (0.75 + 0.25 * grit)
    return [c + (0.06 + 0.08 * smooth(0, 0.4, joint) + 0.04 * grit) * (1 - heat) for c in glow(heat)]


def flare(x: int, y: int) -> Texel:
    """Opaque, for adding. Its falloff is in the colour, whose dark steps stay fine at a high intensity."""
    out, turn = polar(x, y, 192)
    rays = smooth(-0.3, 1.1, 0.7 * noise(19 * turn, 0.3, 19) + 0.55 * noise(47 * turn, 5.4, 47))
    return [math.exp(-out * out * 14) * 0.6 + max(1 - out / (0.62 + 0.38 * rays), 0) ** 1.4 * (0.45 + 0.4 * rays)]


def eddies(x: int, y: int) -> Texel:
    u, v = x / 96, y / 96
    return [0.5 + 0.5 * c for c in (clouds(u, v, 4, 2), clouds(v + 0.37, u + 0.61, 5))] + [0]


def haze(x: int, y: int) -> Texel:
    """For the blend `distort`: a patch of eddies with a soft edge."""
    u, v = x / 64, y / 64
    return 0.5 + 0.5 * noise(5 * u, 7 * v), 0.5 + 0.5 * noise(5 * u + 9, 7 * v + 20), 0, smooth(1, 0.3, polar(x, y, 64)[0])


def rock() -> str:
    """A cube, blown up into a ball 1 across and chipped by planes."""
    dice, steps = random.Random(3), 4
    cuts = [([dice.gauss(0, 1) for _ in range(3)], dice.uniform(0.36, 0.48)) for _ in range(22)]
    lines = ["# A chipped rock, written by fire/scorch.py."]
    for side in range(6):
        sign = 1 - 2 * (side % 2)
        for j in range(steps + 1):
            for i in range(steps + 1):
                point = [sign, sign * (2 * i / steps - 1), 2 * j / steps - 1]
                point = point[side // 2:] + point[:side // 2]
                way = [c / math.hypot(*point) for c in point]
                reach = min([0.56] + [depth * math.hypot(*normal) / max(sum(a * b for a, b in zip(way, normal)), 1e-6)
                                      for normal, depth in cuts])
                lines += ["v " + " ".join(f"{c * reach:.3f}" for c in way), f"vt {i / steps / 2:g} {j / steps / 2:g}"]
                if i and j:
                    last = (side * (steps + 1) + j) * (steps + 1) + i + 1
                    lines.append("f " + " ".join(f"{n}/{n}" for n in (last - steps - 2, last - steps - 1, last, last - 1)))
    return "\n".join(lines) + "\n"


write("scorch.png", 192, scorch)
write("scorch_embers.png", 256, embers, 31)
write("scorch_coal.png", 96, coal)
write("blaze_flare.png", 192, flare, 255)
write("blaze_haze.png", 64, haze, 255)
write("blaze_eddies.png", 96, eddies, 255)
(ART / "rubble.obj").write_text(rock())
