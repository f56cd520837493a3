"""Just enough of PNG, and of X's screen dumps, for the tool's tests."""
import struct
import subprocess
import zlib
from array import array
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Picture:
    width: int
    height: int
    rgba: bytes

    def at(self, x: float, y: float) -> tuple[int, ...]:
        start = 4 * (int(y) * self.width + int(x))
        return tuple(self.rgba[start:start + 4])

    def crop(self, x: float, y: float, width: float, height: float) -> "Picture":
        starts = (4 * (row * self.width + int(x)) for row in range(int(y), int(y) + int(height)))
        return Picture(int(width), int(height), b"".join(self.rgba[s:s + 4 * int(width)] for s in starts))

    def count(self, *rgb: int) -> int:
        return array("I", self.rgba).count(struct.unpack("I", bytes([*rgb, 255]))[0])

    def save(self, path: Path, keeps_alpha: bool = False) -> None:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        kept = bytearray(self.rgba)
        if not keeps_alpha:
            del kept[3::4]
        stride = len(kept) // self.height
        rows = b"".join(b"\0" + kept[y * stride:(y + 1) * stride] for y in range(self.height))
        header = b"IHDR" + struct.pack(">II5B", self.width, self.height, 8, 6 if keeps_alpha else 2, 0, 0, 0)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(rows, 9)) + chunk(b"IEND"))


def read_png(path: Path) -> Picture:
    """Reads what the tool writes: 8-bit RGBA in one IDAT chunk."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    rows = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:])
    stride = 4 * width
    rgba, above = bytearray(), bytearray(4 + stride)
    for y in range(height):
        kind, row = rows[y * (stride + 1)], bytearray(4) + rows[y * (stride + 1) + 1:(y + 1) * (stride + 1)]
        for i in range(4, 4 + stride if kind else 0):
            a, b, c = row[i - 4], above[i], above[i - 4]
            guess = (a, b, (a + b) // 2)[kind - 1] if kind < 4 else min((a, b, c), key=lambda v: abs(a + b - c - v))
            row[i] = (row[i] + guess) & 255
        rgba += row[4:]
        above = row
    return Picture(width, height, bytes(rgba))


def grab_screen() -> Picture:
    dump = subprocess.run(["xwd", "-root", "-silent"], capture_output=True, check=True).stdout
    width, height = struct.unpack(">II", dump[16:24])
    bits, stride = struct.unpack(">II", dump[44:52])
    step = bits // 8
    bgr = b"".join(dump[start:start + step * width] for start in range(len(dump) - stride * height, len(dump), stride))
    rgba = bytearray(b"\xff" * (4 * width * height))
    rgba[0::4], rgba[1::4], rgba[2::4] = bgr[2::step], bgr[1::step], bgr[0::step]
    return Picture(width, height, bytes(rgba))
