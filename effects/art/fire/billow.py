"""Writes three flipbooks of one rolling cloud: as smoke, as fire that cools into smoke, and as normals."""
import math
import random
from dataclasses import dataclass

from paint import Texel, clamp, clouds, glow, smooth, write

SIDE, GRID = 120, 4
BLEND = 42  # the higher, the sharper the creases between lobes
Field = list[list[float]]
Ball = tuple[float, float, float, float]
dice = random.Random(5)


def grow(ball: Ball, count: int, share: float) -> list[Ball]:
    """Smaller balls, half sunk into this one."""
    balls = []
    for i in range(count):
        z, angle = 1 - 2 * (i + 0.5) / count, 2.4 * i + dice.uniform(0, 1.2)
        reach, ring = ball[3] * dice.uniform(0.68, 0.92), math.sqrt(1 - z * z)
        balls.append((ball[0] + reach * ring * math.cos(angle), ball[1] + reach * ring * math.sin(angle),
                      ball[2] + reach * z, ball[3] * share * dice.uniform(0.7, 1.25)))
    return balls


CORE = (0.0, 0.0, 0.0, 0.5)
LOBES = grow(CORE, 17, 0.5)
BALLS = [CORE] + LOBES + [small for lobe in LOBES for small in grow(lobe, 14, 0.42)]


def read(field: Field, x: float, y: float) -> float:
    x, y = min(max(x, 0), SIDE - 1.001), min(max(y, 0), SIDE - 1.001)
    i, j, u, v = int(x), int(y), x % 1, y % 1
    return (field[j][i] * (1 - u) + field[j][i + 1] * u) * (1 - v) + (field[j + 1][i] * (1 - u) + field[j + 1][i + 1] * u) * v


def blur(field: Field, reach: int) -> Field:
    for _ in range(4):
        rows = [[sum(row[max(x - reach, 0):x + reach + 1]) / (2 * reach + 1) for x in range(SIDE)] for row in field]
        field = [list(column) for column in zip(*rows)]
    return field


def heights(time: float) -> Field:
    """The front of the cloud, whose lobes roll from its middle out over its edge."""
    sums = [[1.0] * SIDE for _ in range(SIDE)]
    for x, y, z, radius in BALLS:
        out = math.hypot(x, y) + 1e-6
        roll = 0.85 * time * smooth(0, 0.3, out)
        moved, z = out * math.cos(roll) + z * math.sin(roll), z * math.cos(roll) - out * math.sin(roll)
        x, y = x * moved / out, y * moved / out
        left, top, span = int((x - radius + 1) * SIDE / 2), int((y - radius + 1) * SIDE / 2), int(radius * SIDE) + 2
        for j in range(max(top, 0), min(top + span, SIDE)):
            for i in range(max(left, 0), min(left + span, SIDE)):
                inside = radius ** 2 - (2 * i / SIDE - 1 - x) ** 2 - (2 * j / SIDE - 1 - y) ** 2
                if inside > 0:
                    sums[j][i] += math.exp(BLEND * (max(z, -0.1) + 0.2 + math.sqrt(inside)))
    field = [[math.log(total) / BLEND for total in row] for row in sums]
    warp = 2.8 + 4 * time
    return [[read(field, x + warp * clouds(x / SIDE, y / SIDE + 0.12 * time, 6),
                  y + warp * clouds(x / SIDE + 0.5 + 0.1 * time, y / SIDE + 0.3, 6)) for x in range(SIDE)] for y in range(SIDE)]


@dataclass
class Sample:
    smoke: Texel
    fire: Texel
    normal: Texel


def frame(time: float) -> list[list[Sample]]:
    height = heights(time)
    fine, wide = blur(height, 1), blur(height, 4)
    softness = 0.35 + 0.55 * time
    near = [[a + (b - a) * softness for a, b in zip(*rows)] for rows in zip(fine, wide)]
    cover = blur([[smooth(0.02, 0.3, h) for h in row] for row in height], 4)

    def sample(x: int, y: int) -> Sample:
        u, v = x / SIDE - 0.5, y / SIDE - 0.5
        wisp = clouds(u * (1 - 0.3 * time) + 0.2, v * (1 - 0.3 * time) + 0.7, 6, 4)
        bulge = math.tanh(14 * (height[y][x] - wide[y][x]))
        thickness = cover[y][x] * (0.55 + 0.55 * wide[y][x] + (0.24 + 0.22 * time) * wisp + 0.08 * bulge)
        alpha = smooth(0.1 + 0.15 * time, 0.78 + 0.5 * time, thickness) * smooth(0.5, 0.44, math.hypot(u, v))
        if alpha < 0.008:
            return Sample((0.8, 0), (0, 0, 0, 0), (0.5, 0.5, 1))
        grey = 0.84 + (0.14 - 0.07 * time) * bulge + 0.05 * wisp
        patch = clouds(u + 0.6, v + 0.15 * time, 3, 2)
        heat = 0.72 + 0.26 * wide[y][x] - (0.13 + 0.5 * time) * bulge + (0.22 + 0.2 * time) * wisp + 0.24 * patch - 2.1 * time
        soot = grey * (0.11 + 0.37 * smooth(0.3, 0.85, time)) * clamp(1 - 2 * heat)
        across = (read(near, x - 1, y) - read(near, x + 1, y)) * SIDE / 3.8
        up = (read(near, x, y + 1) - read(near, x, y - 1)) * SIDE / 3.8
        length = math.hypot(across, up, 1)
        return Sample((grey, alpha), [c + soot * tone for c, tone in zip(glow(heat), (1.08, 0.98, 0.94))] + [alpha],
                      [0.5 + 0.5 * c / length for c in (across, up, 1)])

    return [[sample(x, y) for x in range(SIDE)] for y in range(SIDE)]


FRAMES = [frame(n / (GRID * GRID - 1)) for n in range(GRID * GRID)]


def at(x: int, y: int) -> Sample:
    return FRAMES[y // SIDE * GRID + x // SIDE][y % SIDE][x % SIDE]


write("billow.png", SIDE * GRID, lambda x, y: at(x, y).smoke, 47)
write("billow_fire.png", SIDE * GRID, lambda x, y: at(x, y).fire)
write("billow_normals.png", SIDE * GRID * 2 // 3, lambda x, y: at(x * 3 // 2, y * 3 // 2).normal, 30)
