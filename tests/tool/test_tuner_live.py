"""Live editing, what outlasts the process, and going into a nested effect."""
import json
import os
import subprocess
import unittest
from pathlib import Path

from driver import PATIENCE, TOOL, Tuner, wait_for
from tuner_case import BLUE, CARD, GREEN, RED, TunerCase


class LiveTest(TunerCase):
    def backups(self) -> list[Path]:
        return list(Path(os.environ["XDG_STATE_HOME"]).glob("afterglow/*.unsaved"))

    def test_a_watching_game_follows_a_drag_and_revert_takes_it_back(self) -> None:
        command = [TOOL, "trace", str(self.path), "--watch"]
        with Tuner(self.path, "--zoom", "1", "--live") as tuner, \
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:
            def size_in_game() -> float:
                assert game.stdin and game.stdout
                print("{}", file=game.stdin, flush=True)
                return float(json.loads(game.stdout.readline())["items"][0]["size"][0])

            x, y = tuner.point("inspector/size/value")
            tuner.send("mousemove", x, y, "mousedown", 1)
            sizes = [size_in_game()]
            for step in (20, 40):
                tuner.send("mousemove", x + step, y)
                wait_for("the game to follow", lambda: size_in_game() > sizes[-1])
                sizes.append(size_in_game())
            tuner.send("mouseup", 1)
            tuner.keys("ctrl+z")
            self.assertEqual(self.text(), CARD)
            tuner.keys("ctrl+y")
            self.assertEqual(size_in_game(), sizes[-1])

            tuner.choose("inspector/size/link", "power")
            good = self.text()
            tuner.enter("inspector/size/bind", "powr")
            self.assertEqual((self.text(), tuner.state["edited"], len(self.backups())), (good, True, 1))
            tuner.click("bar/Revert")
            self.assertEqual((self.text(), tuner.state["edited"], self.backups()), (CARD, False, []))

            tuner.click("bar/Live")
            tuner.enter("inspector/size/value", "7")
            self.assertEqual(self.text(), CARD)
            tuner.click("bar/Live")
            self.assertEqual(size_in_game(), 7)

    def test_edits_outlast_a_kill_and_a_change_of_the_file(self) -> None:
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.enter("inspector/size/value", "20")
        self.assertEqual(self.text(), CARD)
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.click("dialog/Recover")
            self.expect_square(tuner, RED, 20)
            tuner.enter("inspector/color/value", "00ff00")
        self.write(CARD.replace("ff0000", "0000ff"))
        with Tuner(self.path, "--zoom", "1", "--live") as tuner:
            self.assertEqual(len(self.backups()), 1)
            tuner.click("dialog/Recover")
            tuner.click("dialog/Keep mine")
            self.expect_square(tuner, GREEN, 20)
            self.assertEqual(self.text(), CARD.replace("ff0000", "00ff00").replace("40.0", "20"))
            self.assertIn("0000ff", self.text("card.json.theirs1"))
            self.assertEqual(self.backups(), [])

    def test_edits_outlast_the_display(self) -> None:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1100x700x24", "-noreset"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            self.addCleanup(server.kill)
            assert server.stdout
            usual = os.environ["DISPLAY"]
            os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
            try:
                with Tuner(self.path, "--zoom", "1") as tuner:
                    tuner.enter("inspector/size/value", "20")
                    server.terminate()
                    tuner.process.wait(PATIENCE)
            finally:
                os.environ["DISPLAY"] = usual
                server.terminate()
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.click("dialog/Keep a copy")
            self.assertEqual((self.text("card.json.mine1"), self.backups()), (CARD.replace("40.0", "20"), []))

    def test_a_nested_effect_opens_in_place_and_the_outer_keeps_its_edits(self) -> None:
        (self.folder / "inner.json").write_text(CARD, encoding="utf-8")
        self.write_effect({"name": "dot", "type": "billboard", "size": 4, "color": "#0000ff", "order": 1, "offset": [60, 0]},
                          {"name": "part", "type": "effect", "file": "inner.json"})
        with Tuner(self.path, "--zoom", "1") as tuner:
            tuner.enter("inspector/size/value", "8")
            tuner.click("outline/1/element", times=2)
            self.assertEqual(Path(tuner.state["file"]).name, "inner.json")
            tuner.enter("inspector/size/value", "20")
            tuner.click("bar/0/back")
            tuner.click("dialog/Save")
            self.expect_square(tuner, RED, 20)
            self.expect_square(tuner, BLUE, 8)
            tuner.click("outline/1/element", times=2)
            tuner.keys("ctrl+q")
            self.assertEqual(tuner.state["file"], str(self.path))
            tuner.click("dialog/Discard", last=True)
            self.assertEqual((tuner.process.wait(PATIENCE), self.backups()), (0, []))


if __name__ == "__main__":
    unittest.main()
