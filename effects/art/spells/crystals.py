"""Writes ice_spike.obj, a cluster of crystals 1 tall on its base, and ice_shard.obj, a splinter 1 long."""
import math
import random
from pathlib import Path

Vector = tuple[float, float, float]
Corner = tuple[Vector, float, float]  # a place, u and v
dice = random.Random(3)


def crystal(sides: int, radius: float, height: float, foot: float, lean: float, yaw: float) -> list[list[Corner]]:
    """Each face has a whole unit of u to itself, so that a snippet finds its edges. v rises to the point."""
    def place(angle: float, out: float, y: float) -> Vector:
        x, z = out * math.sin(angle), out * math.cos(angle)
        y, z = y * math.cos(lean) - z * math.sin(lean), y * math.sin(lean) + z * math.cos(lean) + 0.15 * lean
        return x * math.cos(yaw) + z * math.sin(yaw), y, z * math.cos(yaw) - x * math.sin(yaw)

    angles = [(k + dice.uniform(-0.25, 0.25)) * math.tau / sides for k in range(sides)]
    rises = [dice.uniform(0.55, 0.78) for _ in angles]
    feet = [place(a, foot * radius, -0.1) for a in angles]
    shoulders = [place(a, radius * (1.45 - rise), rise * height) for a, rise in zip(angles, rises)]
    faces: list[list[Corner]] = []
    for a in range(sides):
        b, u = (a + 1) % sides, 2 * a
        left, right = (shoulders[a], u, rises[a]), (shoulders[b], u + 1, rises[b])
        faces.append([(feet[a], u, 0), (feet[b], u + 1, 0), right, left])
        faces.append([left, right, (place(0, 0.2 * radius, height), u + 0.5, 1)])
    return faces


def write(name: str, faces: list[list[Corner]]) -> None:
    lines, count = [], 0
    for number, face in enumerate(faces, 1):
        p, q = ([face[to][0][i] - face[start][0][i] for i in range(3)] for start, to in ((0, 2), (1, -1)))
        normal = [p[i - 2] * q[i - 1] - p[i - 1] * q[i - 2] for i in range(3)]
        lines.append("vn " + " ".join(f"{n / math.hypot(*normal):.3f}" for n in normal))
        for (x, y, z), u, v in face:
            lines += [f"v {x:.3f} {y:.3f} {z:.3f}", f"vt {u:g} {v:.2f}"]
        lines.append("f " + " ".join(f"{count + k}/{count + k}/{number}" for k in range(1, len(face) + 1)))
        count += len(face)
    (Path(__file__).resolve().parent.parent / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write("ice_spike.obj", crystal(6, 0.15, 1, 1, 0, 0) + crystal(5, 0.09, 0.55, 1, 0.45, 0.9)
          + crystal(5, 0.08, 0.42, 1, 0.6, -1.3) + crystal(4, 0.07, 0.32, 1, 0.6, 3))
    write("ice_shard.obj", crystal(4, 0.34, 0.9, 0.02, 0, 0))
