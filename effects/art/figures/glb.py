"""Writes a mesh on the skeleton of motion.py as a GLB file, with the clips `run` and `flip`."""
import json
import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from motion import CYCLE, JOINTS, LAP, pose

Vector = tuple[float, float, float]
Turn = tuple[float, float, float, float]
KINDS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TYPES = {"B": 5121, "H": 5123, "f": 5126}


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    colors: list[Sequence[int]] = field(default_factory=list)
    joints: list[Sequence[int]] = field(default_factory=list)
    weights: list[Sequence[int]] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)

    def add(self, position: Vector, color: str, joints: str) -> int:
        """`joints` has up to four names, which share the vertex equally."""
        names = joints.split()
        share = 255 // len(names)
        self.positions.append(position)
        self.colors.append([round(255 * (byte / 255) ** 2.2) for byte in bytes.fromhex(color)] + [255])
        used = sorted(set(names))
        weights = [share * names.count(name) for name in used]
        weights[0] += 255 - sum(weights)
        self.joints.append(([list(JOINTS).index(name) for name in used] + [0] * 3)[:4])
        self.weights.append((weights + [0] * 3)[:4])
        return len(self.positions) - 1

    def normals(self) -> list[list[float]]:
        sums = [[0.0, 0.0, 1e-12] for _ in self.positions]
        for corners in self.triangles:
            a, b, c = (self.positions[corner] for corner in corners)
            for corner in corners:
                for i, j, k in (0, 1, 2), (1, 2, 0), (2, 0, 1):
                    sums[corner][i] += (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j])
        return [[value / math.hypot(*total) for value in total] for total in sums]


def turn(*steps: tuple[int, float]) -> Turn:
    """Turns by some degrees about an axis, and then about others that have turned along."""
    q = [0.0, 0.0, 0.0, 1.0]
    for i, degrees in steps:
        j, k = (i + 1) % 3, (i + 2) % 3
        s, c = math.sin(math.radians(degrees) / 2), math.cos(math.radians(degrees) / 2)
        q[i], q[j], q[k], q[3] = q[i] * c + q[3] * s, q[j] * c + q[k] * s, q[k] * c - q[j] * s, q[3] * c - q[i] * s
    return q[0], q[1], q[2], q[3]


def write(path: Path, mesh: Mesh, place: Callable[[Vector], Vector], rotate: Callable[[str, float, float], Turn]) -> None:
    """`place` takes a point of the skeleton into the file. `rotate` gets a joint's name, its angle and the phase."""
    binary = bytearray()
    views: list[object] = []
    accessors: list[object] = []

    def store(rows: Sequence[Sequence[float]], form: str, normalized: bool = False) -> int:
        packed = b"".join(struct.pack(f"<{len(row)}{form}", *row) for row in rows)
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(packed)})
        binary.extend(packed + bytes(-len(packed) % 4))
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{form}", packed)))
        bounds = {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}
        accessors.append({"bufferView": len(views) - 1, "componentType": TYPES[form], "count": len(rows),
                          "type": KINDS[len(rows[0])], **({"normalized": True} if normalized else {}),
                          **(bounds if form == "f" and len(columns) < 4 else {})})
        return len(accessors) - 1

    def clip(name: str, seconds: float, keys: int) -> object:
        times = [seconds * key / keys for key in range(keys + 1)]
        poses = [pose(time, name == "flip") for time in times]
        outputs = [(0, "translation", store([place((0, height, 0)) for height, _ in poses], "f"))]
        for node, joint in enumerate(JOINTS):
            turns = [rotate(joint, angles[joint], time / CYCLE) for time, (_, angles) in zip(times, poses)]
            outputs.append((node, "rotation", store(turns, "f")))
        clock = store([[time] for time in times], "f")
        return {"name": name, "samplers": [{"input": clock, "output": output} for _, _, output in outputs],
                "channels": [{"sampler": i, "target": {"node": node, "path": target}}
                             for i, (node, target, _) in enumerate(outputs)]}

    rests = {"": (0.0, 0.0, 0.0)} | {name: place(rest) for name, (_, rest) in JOINTS.items()}
    nodes: list[object] = []
    for name, (parent, _) in JOINTS.items():
        children = [i for i, other in enumerate(JOINTS.values()) if other[0] == name]
        nodes.append({"name": name, "translation": [round(a - b, 4) for a, b in zip(rests[name], rests[parent])],
                      **({"children": children} if children else {})})
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-v for v in rests[name]), 1] for name in JOINTS]
    attributes = {"POSITION": store(mesh.positions, "f"), "NORMAL": store(mesh.normals(), "f"),
                  "COLOR_0": store(mesh.colors, "B", True), "JOINTS_0": store(mesh.joints, "B"),
                  "WEIGHTS_0": store(mesh.weights, "B", True)}
    indices = store([[corner] for corners in mesh.triangles for corner in corners], "H")
    # For raylib 6.0, the skeleton's root has a parent, and the clips' rotations are floats.
    document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [len(nodes), len(nodes) + 1]}],
                "nodes": [*nodes, {"mesh": 0, "skin": 0}, {"name": "armature", "children": [0]}],
                "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
                "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": store(binds, "f")}],
                "animations": [clip("run", CYCLE, 24), clip("flip", LAP, 90)],
                "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(binary)}]}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON") + text +
                     struct.pack("<I4s", len(binary), b"BIN") + binary)
