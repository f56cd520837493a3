"""Small files in other tools' formats."""
import struct
import zlib

SETTINGS = {"maxParticles": 20, "duration": -1, "particleLifeSpan": 1, "startParticleSize": 40, "finishParticleSize": 40,
            "blendFuncSource": 1, "blendFuncDestination": 771}


def pex(texture: str) -> str:
    """White particles that stand still, 40 across."""
    numbers = "".join(f'<{key} value="{value}"/>\n' for key, value in SETTINGS.items())
    colors = "".join(f'<{key} red="1" green="1" blue="1" alpha="1"/>\n' for key in ("startColor", "finishColor"))
    return f'<particleEmitterConfig>\n<texture name="{texture}"/>\n{numbers}{colors}</particleEmitterConfig>\n'


def sparrow(image: str) -> str:
    frames = "".join(f'<SubTexture name="blink{i}" x="{8 * i}" y="0" width="8" height="8"/>' for i in range(2))
    return f'<TextureAtlas imagePath="{image}">{frames}</TextureAtlas>'


def png(red: int, green: int, blue: int, width: int = 8) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    rows = (b"\0" + bytes([red, green, blue]) * width) * 8
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", width, 8, 8, 2, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))


def tiff(rgba: bytes, extra_sample: int, height: int = 2) -> bytes:
    """One pixel across. An extra sample of 1 is premultiplied alpha, and 2 is straight."""
    tags = {256: 1, 257: height, 258: 8, 259: 1, 262: 2, 273: 8, 277: 4, 278: height, 279: len(rgba), 338: extra_sample}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I", 8 + len(rgba)) + rgba + struct.pack("<H", len(tags)) + entries + bytes(4)


def gif(red: int, green: int, blue: int) -> bytes:
    """One pixel."""
    return (b"GIF89a" + struct.pack("<HHBBB", 1, 1, 0x80, 0, 0) + bytes([red, green, blue, 0, 0, 0])
            + b"," + struct.pack("<HHHHB", 0, 0, 1, 1, 0) + b"\x02\x02\x44\x01\0;")


def efkefc(**chunks: bytes) -> bytes:
    return b"EFKE" + bytes(4) + b"".join(tag.encode() + struct.pack("<I", len(body)) + body for tag, body in chunks.items())
