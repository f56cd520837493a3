"""The tool for Windows, unpacked from its zip and run under Wine. What it makes must match the Linux tool's."""
import json
import os
import shutil
import stat
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path, PureWindowsPath

from driver import TOOL, Tuner, wait_for
from pixels import read_png
from samples import pex, png, tiff
from tuner_case import CARD, GREEN, RED, TunerCase

FOREIGN = "пламя 炎"  # in no one code page


def on_drive(path: Path) -> str:
    """As Windows would spell it, with a drive and backslashes."""
    return str(PureWindowsPath("Z:", path))


class WineTuner(Tuner):
    def __exit__(self, *_: object) -> None:
        super().__exit__()
        wait_for("the window to go", lambda: subprocess.run(["xdotool", "search", "--name", "Afterglow$"],
                                                            capture_output=True).returncode)


class ZipTest(TunerCase):
    unpacked: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=FOREIGN)))
        with zipfile.ZipFile(os.environ["AFTERGLOW_ZIP"]) as archive:
            archive.extractall(folder)
        [cls.unpacked] = folder.iterdir()
        WineTuner.program = ["wine", str(cls.unpacked / "afterglow.exe")]

    def run_tool(self, *words: str, status: int = 0, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run([*WineTuner.program, *words], cwd=self.folder, input=given, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_it_holds_the_licences(self) -> None:
        found = {path.stem for path in (self.unpacked / "licences").iterdir()}
        self.assertLessEqual({"assimp", "cglm", "cjson", "dejavu", "expat", "glfw", "imgui", "libtiff", "libwebp", "runtime",
                              "stb", "zlib"}, found)

    def test_check_passes_the_gallery_and_places_a_mistake(self) -> None:
        effects = [path for path in (self.unpacked / "effects").glob("*.json") if "schema" not in path.name]
        self.run_tool("check", *map(on_drive, effects))
        (self.folder / f"{FOREIGN}.json").write_text(CARD.replace('"size"', '"sise"'), newline="")
        self.assertIn(f"{FOREIGN}.json:10:4: error", self.run_tool("check", f"{FOREIGN}.json", status=1).stderr.decode())

    def test_mistakes_on_the_command_line(self) -> None:
        self.assertIn(b"Usage: afterglow render", self.run_tool("render", "-h").stdout)
        self.assertIn(b"--zoom: unknown option", self.run_tool("trace", "heal", "--zoom", "2", status=2).stderr)
        self.assertIn(b"--out: missing argument", self.run_tool("render", "heal", "--out", status=2).stderr)

    def test_render_makes_the_same_pictures_as_on_linux(self) -> None:
        ours, theirs = self.folder / f"{FOREIGN}.png", self.folder / "linux.png"
        runner = self.unpacked / "effects/art/runner.glb"
        for words in (["dash_trail"], ["ground_blast"], ["phantom_run", "--character", str(runner)]):
            with self.subTest(words[0]):
                words += ["--size", "200x120", "--frames", "30", "--out"]
                self.run_tool("render", *(on_drive(runner) if word == str(runner) else word for word in words), on_drive(ours))
                subprocess.run([TOOL, "render", *words, theirs], check=True)
                found, wanted = read_png(ours).rgba, read_png(theirs).rgba
                self.assertGreater(len(set(wanted)), 50)
                self.assertLess(sum(abs(a - b) > 2 for a, b in zip(found, wanted, strict=True)), 50)

    def test_render_makes_an_animation_and_a_sheet_in_a_folder(self) -> None:
        (self.folder / "out").mkdir()
        for name in ("a.webp", "a.json"):
            self.run_tool("render", "heal", "--size", "64x64", "--frames", "9", "--out", f"out\\{name}")
        self.assertIn(b"ANMF", (self.folder / "out/a.webp").read_bytes())
        self.assertEqual(json.loads(self.text("out/a.json"))["meta"]["image"], "a.png")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a.json", "a.png", "a.webp"])

    def test_trace_answers_with_the_same_bytes_as_on_linux(self) -> None:
        take = b'{"dt": 0.1}\r\n' * 5
        wanted = subprocess.run([TOOL, "trace", "explosion"], input=take, capture_output=True, check=True).stdout
        self.assertEqual(wanted.count(b"\n"), 5)
        self.assertEqual(self.run_tool("trace", "explosion", given=take).stdout, wanted)

    def test_files_that_must_stay_are_left_alone(self) -> None:
        self.run_tool("new", "card.json", status=1)
        self.assertEqual(self.text(), CARD)
        self.run_tool("new", "fresh.json")
        self.assertNotIn("\r", self.text("fresh.json"))
        (self.folder / "kept.png").touch(stat.S_IREAD)
        self.assertIn(b"read-only", self.run_tool("render", "heal", "--out", "kept.png", status=1).stderr)

    def test_import_makes_the_same_files_as_on_linux(self) -> None:
        (self.folder / "Art").mkdir()
        (self.folder / f"Art/{FOREIGN}.tif").write_bytes(tiff(bytes(range(8)), 2))
        (self.folder / "a.pex").write_text(pex(f"D:\\theirs\\art\\{FOREIGN}.tif"))
        self.run_tool("import", "a.pex", "--out", "ours\\a.json")
        self.run_tool("import", "a.pex", "--out", "ours\\A.json", status=1)
        subprocess.run([TOOL, "import", "a.pex", "--out", "theirs/a.json"], cwd=self.folder, check=True)
        self.assertEqual(self.text("ours/a.json"), self.text("theirs/a.json"))
        self.assertEqual(read_png(self.folder / f"ours/{FOREIGN}.png").rgba, bytes(range(8)))

    def test_the_tuner_saves_an_import_beside_its_source(self) -> None:
        (self.folder / "a.pex").write_text(pex("a.png"))
        (self.folder / "a.png").write_bytes(png(*GREEN))
        with WineTuner(on_drive(self.folder / "a.pex"), "--zoom", "1") as tuner:
            self.expect_square(tuner, GREEN, 40)
            draft = Path(os.environ["WINEPREFIX"], "drive_c", tuner.state["file"].removeprefix("C:/")).parent
            self.assertTrue(draft.exists())
            tuner.keys("ctrl+s")
            self.assertEqual(sorted(os.listdir(self.folder)), ["a.json", "a.pex", "a.png", "card.json"])
            self.assertFalse(draft.exists())

    def test_the_tuner_saves_an_edit_and_follows_the_disk(self) -> None:
        self.path = self.path.rename(self.folder / f"{FOREIGN}.json")
        with WineTuner(on_drive(self.path), "--zoom", "1") as tuner:
            self.expect_square(tuner, RED, 40)
            tuner.enter("inspector/size/value", "20")
            self.expect_square(tuner, RED, 20)
            tuner.keys("ctrl+s")
            self.assertEqual(self.text(self.path.name), CARD.replace("40.0", "20"))
            self.assertEqual(os.listdir(self.folder), [self.path.name])
            self.write(CARD.replace("#ff0000", "#00ff00"))
            self.expect_square(tuner, GREEN, 40)

    def test_the_tuner_keeps_unsaved_edits_in_the_users_folder(self) -> None:
        [local] = Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local")
        shutil.rmtree(local / "afterglow", ignore_errors=True)
        with WineTuner(on_drive(self.path), "--zoom", "1") as tuner:
            tuner.enter("inspector/size/value", "20")
            wait_for("the backup", lambda: list(local.glob("afterglow/card.json-*.unsaved")))
        with WineTuner(on_drive(self.path), "--zoom", "1") as tuner:
            tuner.click("dialog/Recover")
            self.expect_square(tuner, RED, 20)


if __name__ == "__main__":
    unittest.main()
