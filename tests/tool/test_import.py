"""What `afterglow import` does for every format: the files that it reads and writes, and those that it refuses."""
import json
import os
import plistlib
import resource
import signal
import struct
import subprocess
import tempfile
import unittest
import zlib
from collections.abc import Callable
from pathlib import Path

from driver import TOOL
from pixels import read_png
from samples import efkefc, gif, pex, png, sparrow, tiff

RED, GREEN = png(255, 0, 0), png(0, 255, 0)


class ImportTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é%s")))
        self.imports = 0

    def put(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def listing(self) -> dict[str, bytes | None]:
        return {str(path.relative_to(self.folder)): path.read_bytes() if path.is_file() else None
                for path in self.folder.rglob("*")}

    def run_tool(self, *words: str, status: int = 0, prepare: Callable[[], None] | None = None) -> str:
        done = subprocess.run([TOOL, *words], capture_output=True, encoding="utf-8", cwd=self.folder, timeout=60,
                              preexec_fn=prepare)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done.stderr

    def convert(self, content: str | bytes) -> tuple[dict[str, bytes], str]:
        """Into a new folder. Returns its files and the warnings, and checks that nothing else has changed."""
        self.put("in/source", content)
        before = self.listing()
        self.imports += 1
        out = f"out{self.imports}"
        warnings = self.run_tool("import", "in/source", "--out", f"{out}/e.json")
        self.assertEqual({name: there for name, there in self.listing().items() if Path(name).parts[0] != out}, before)
        return {path.name: path.read_bytes() for path in (self.folder / out).iterdir()}, warnings

    def refuse(self, content: str | bytes, out: str = "new/deep/e.json", prepare: Callable[[], None] | None = None) -> str:
        self.put("in/source", content)
        before = self.listing()
        message = self.run_tool("import", "in/source", "--out", out, status=1, prepare=prepare)
        self.assertEqual(self.listing(), before)
        self.assertRegex(message, r"^[^\n]+: error: [^\n]+\n$")
        return message

    def test_the_command_line(self) -> None:
        self.assertIn("--out OUT.json", self.run_tool("import", "a.pex", status=2))
        self.assertIn("a.pex: error: cannot read it", self.run_tool("import", "a.pex", "--out", "a.json", status=1))
        self.assertIn("is a folder", self.refuse(pex("a.png"), out="in"))

    def test_text_is_the_same_however_it_was_saved(self) -> None:
        self.put("in/炎.png", RED)
        text = pex("炎.png")
        wanted, _ = self.convert(text)
        self.assertEqual(wanted["炎.png"], RED)
        for saved in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode(), text.encode("utf-16"),
                      ("\ufeff" + text).encode("utf-16-be")):
            self.assertEqual(self.convert(saved)[0], wanted)

    def test_a_binary_plist_is_the_same_as_its_xml(self) -> None:
        self.put("in/a.png", RED)
        frame: dict[str, object] = {"frame": "{{0,0},{4,2}}", "offset": "{0,0}", "sourceSize": "{4,2}", "aliases": [], "weight": 0.5}
        frames: dict[str, dict[str, object]] = {
            name: {**frame, "rotated": i % 2 == 1} for i, name in enumerate(["炎😀é", *"abcdefghijklmnop"])}
        atlas = {"frames": frames, "metadata": {"format": 2, "textureFileName": "a.png"}}
        particles = {"maxParticles": 300, "particleLifespan": 0.75, "duration": -1, "startParticleSize": 9.0,
                     "textureFileName": "b.png", "textureImageData": zlib.compress(GREEN, wbits=31)}
        for content, image in ((atlas, RED), (particles, GREEN)):
            wanted, _ = self.convert(plistlib.dumps(content))
            self.assertIn(image, wanted.values())
            self.assertEqual(self.convert(plistlib.dumps(content, fmt=plistlib.FMT_BINARY))[0], wanted)

    def test_a_named_file_is_found_as_its_author_meant(self) -> None:
        self.put("in/Art/Fire.png", RED)
        self.put("in/smoke.png", RED)
        self.put("shared/dust.png", RED)
        for name in ("Art/Fire.png", "art\\FIRE.PNG", "C:\\Users\\me\\Art\\Fire.png", "/home/me/smoke.png",
                     "..\\Shared\\dust.png", "../../../../smoke.png", str(self.folder / "shared/dust.png")):
            with self.subTest(name):
                files, warnings = self.convert(pex(name))
                [image] = files.keys() - {"e.json"}
                self.assertEqual(files[image], RED)
                self.assertEqual(json.loads(files["e.json"])["elements"][0]["texture"], image)
                self.assertNotIn("texture", warnings)

    def test_what_is_no_image_is_named_and_never_copied(self) -> None:
        self.put("diary.txt", "Dear diary")
        self.put("in/cut.png", RED[:50])
        self.put("in/a.dds", b"DDS " + bytes(200))
        self.put("in/vast.tif", tiff(bytes(8), 2, height=60000))
        self.put("in/far.png", "version https://git-lfs.github.com/spec/v1\n")
        os.mkfifo(self.folder / "in/pipe.png")
        for name, why in (("../diary.txt", "is not an image"), ("cut.png", "damaged"), ("a.dds", "DDS"), ("vast.tif", "too large"),
                          ("far.png", "Git LFS"), ("pipe.png", "is missing"), ("%s%n.png", "is missing")):
            with self.subTest(name):
                files, warnings = self.convert(pex(name))
                self.assertEqual(list(files), ["e.json"])
                self.assertRegex(warnings, f'(?m)^in/source: warning: .*"{name}" .*{why}')
                self.assertRegex(files["e.json"].decode(), f'"comment": .*{name}.*{why}')

    def test_other_images_become_png_with_straight_alpha(self) -> None:
        faint = bytes([200, 100, 50, 1, 0, 0, 255, 255])
        for content, wanted in ((tiff(faint, 2), faint), (gif(1, 2, 3), bytes([1, 2, 3, 255])),
                                (tiff(bytes([51, 20, 0, 51, 9, 8, 7, 255]), 1), bytes([255, 100, 0, 51, 9, 8, 7, 255]))):
            self.put("in/a.img", content)
            self.convert(pex("a.img"))
            self.assertEqual(read_png(self.folder / f"out{self.imports}/a.png").rgba, wanted)

    def test_nothing_is_overwritten(self) -> None:
        self.put("in/a.png", RED)
        self.put("out/Mine.json", "mine")
        (self.folder / "out/link.json").symlink_to("../elsewhere.json")
        for name in ("Mine.json", "mine.json", "link.json"):
            self.assertIn("exists already", self.refuse(pex("a.png"), out=f"out/{name}"))
        self.assertIn("Mine.json/: error: cannot make this folder", self.refuse(pex("a.png"), out="out/Mine.json/a.json"))
        self.put("out/a.png", GREEN)
        self.put("out/A_2.PNG", GREEN)
        (self.folder / "out/a_3.png").symlink_to("../elsewhere.png")
        before = self.listing()
        for name in ("first", "second"):
            self.run_tool("import", "in/source", "--out", f"out/{name}.json")
        effect = (self.folder / "out/first.json").read_bytes()
        self.assertIn(b'"a_4.png"', effect)
        self.assertEqual(self.listing(), {**before, "out/a_4.png": RED, "out/first.json": effect, "out/second.json": effect})

    def test_a_failure_half_way_leaves_nothing(self) -> None:
        def allow_only_the_image() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(RED), len(RED)))
        self.put("in/a.png", RED)
        self.assertIn("e.json: error: cannot create it", self.refuse(pex("a.png"), prepare=allow_only_the_image))

    def test_a_bad_file_is_refused_with_its_cause(self) -> None:
        endless = b"bplist00\xa1\x00\x08" + struct.pack(">6xBBQQQ", 1, 1, 1, 0, 10)
        cases: list[tuple[str | bytes, str]] = [
            ("", "empty"), ("{}", "none of the formats"), ("<svg/>", "none of the formats"),
            (pex("a.png")[:-9], "in/source:12:1: error: cannot read the XML"),
            ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
            ('<?xml version="1.0" encoding="Shift_JIS"?><a/>', "encoding"),
            ("<a>" * 257, "limit of 256"), ("<a>" + "<b/>" * 2_000_000, "limit of 2000000"),
            (b"SKFE" + bytes(20), "import the .efkefc"), (b"PK\3\4" + bytes(20), ".efkpkg"),
            (efkefc(BIN_=b"SKFE"), "no EDIT chunk"), (efkefc(EDIT=bytes(20))[:-1], "cut short"),
            (efkefc(EDIT=bytes(20)), "damaged"), (efkefc(EDIT=zlib.compress(bytes(65 << 20), 1)), "limit of 64 MiB"),
            (plistlib.dumps({"a": 1}, fmt=plistlib.FMT_BINARY)[:-3], "damaged"), (endless, "256 levels")]
        for content, cause in cases:
            with self.subTest(cause):
                self.assertIn(cause, self.refuse(content))
        os.truncate(self.folder / "in/source", (64 << 20) + 1)
        self.assertIn("larger than 64 MiB", self.run_tool("import", "in/source", "--out", "e.json", status=1))

    def test_the_library_names_these_formats_and_the_command(self) -> None:
        cases: list[tuple[str, str | bytes, str]] = [
            ("a.pex", "\ufeff" + pex("a.png"), "Particle Designer .pex"), ("a.xml", sparrow("a.png"), "Sparrow"),
            ("wide.xml", sparrow("a.png").encode("utf-16"), "XML"),
            ("a.plist", plistlib.dumps({"maxParticles": 1}), "Particle Designer .plist"),
            ("b.plist", plistlib.dumps({"frames": {}}), "cocos"),
            ("c.plist", plistlib.dumps({}, fmt=plistlib.FMT_BINARY), "binary .plist"),
            ("a.atlas", "\na.png\nsize: 8,8\nb\n  xy: 0, 0\n", "libGDX"), ("b.atlas", "1.png\nb\nbounds:0,0,1,1\n", "Spine"),
            ("a.efkproj", "<?xml?>\n<EffekseerProject/>", "Effekseer project"), ("a.efkefc", efkefc(), ".efkefc"),
            ("a.efk", b"SKFE\0", "Effekseer .efk;"), ("a.efkmodel", bytes(20), "Effekseer .efkmodel")]
        for name, content, words in cases:
            self.put(name, content)
            for key in ("sheet", "texture", "mesh"):
                self.put(f"{key}.json", json.dumps({"version": 1, "elements": [{"name": "a", "type": "particles", key: name}]}))
            lines = self.run_tool("check", name, "sheet.json", "texture.json", "mesh.json", status=1).splitlines()
            self.assertEqual([words in line and "`afterglow import " in line for line in lines], [True] * 4, lines)


if __name__ == "__main__":
    unittest.main()
