"""Other tools' effects and atlases, opened in the tuner or dropped on it."""
import json
import os
import subprocess
import unittest
from pathlib import Path

from drag_source import drop
from driver import TOOL, Tuner, wait_for
from samples import pex, png, sparrow
from tuner_case import BLUE, GREEN, TunerCase


def files_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class ImportTest(TunerCase):
    def put(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def test_an_effect_plays_at_once_and_is_written_only_when_saved(self) -> None:
        state, theirs = Path(os.environ["XDG_STATE_HOME"]), self.folder / "theirs"
        source = self.put("theirs/fire.pex", pex("art/a.png"))
        self.put("theirs/art/a.png", png(*GREEN))
        self.put("theirs/a.png", png(*BLUE))
        self.put("theirs/fire.json", "mine")
        before = files_in(theirs)
        with Tuner(source, "--zoom", "1") as tuner:
            self.expect_square(tuner, GREEN, 40)
            tuner.enter("inspector/size/value", "20")
            self.expect_square(tuner, GREEN, 20)
            self.assertEqual(files_in(theirs), before)
            tuner.keys("ctrl+s")
            self.assertEqual((tuner.state["file"], tuner.state["edited"]), (str(theirs / "fire_2.json"), False))
            self.assertEqual(files_in(theirs) - before, {"fire_2.json", "imported/a.png"})
            self.assertEqual((self.text("theirs/fire.json"), files_in(state)), ("mine", set()))
            self.expect_square(tuner, GREEN, 20)
            tuner.enter("inspector/size/value", "10")
            tuner.keys("ctrl+s")
            self.assertEqual(json.loads(self.text("theirs/fire_2.json"))["elements"][0]["size"], 10)

    def test_edits_outlast_a_crash_and_live_saves_beside_the_source(self) -> None:
        source = self.put("fire.pex", pex("a.png"))
        self.put("a.png", png(*GREEN))
        with Tuner(source, "--zoom", "1") as tuner:
            tuner.enter("inspector/size/value", "20")
            wait_for("the backup", lambda: list(Path(os.environ["XDG_STATE_HOME"]).rglob("*.unsaved")))
        with Tuner(source, "--zoom", "1", "--live") as tuner:
            tuner.click("dialog/Recover")
            self.expect_square(tuner, GREEN, 20)
            self.assertEqual(files_in(self.folder), {"card.json", "fire.pex", "a.png", "fire.json"})

    def test_dropped_files(self) -> None:
        atlas, image = self.put("theirs/blink.xml", sparrow("b.png")), self.put("theirs/b.png", png(*BLUE, width=16))
        self.write_effect({"name": "card", "type": "billboard", "size": 40})
        with Tuner(self.path, "--zoom", "1") as tuner:
            self.assertIn("cannot read the XML", drop(tuner, self.put("theirs/bad.pex", "<a>")))
            self.assertIn("Copied to art/blink.json", drop(tuner, atlas, image))
            self.expect_square(tuner, BLUE, 40)
            self.assertEqual(self.saved(tuner)[0]["sheet"], "art/blink.json")

            before = files_in(self.folder) | {"theirs/lost.pex"}
            self.assertIn("Imported", drop(tuner, self.put("theirs/lost.pex", pex("lost.png"))))
            tuner.click("notes/Close")
            self.assertNotIn("notes/Close", tuner.state["widgets"])
            tuner.keys("ctrl+q", last=True)
            self.assertEqual(tuner.process.wait(), 0)
        self.assertEqual((files_in(self.folder), files_in(Path(os.environ["XDG_STATE_HOME"]))), (before, set()))
        refusal = subprocess.run([TOOL, "play", atlas], capture_output=True, text=True, timeout=60)
        self.assertIn("it is an atlas", refusal.stderr)


if __name__ == "__main__":
    unittest.main()
