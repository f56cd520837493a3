"""Plays the demo, whose path it takes, in a window: by itself, by the keys, backwards, and through a broken save."""

import shutil
import sys
import tempfile
from pathlib import Path

from screen import Picture, Screen, open_screen

NOTICE = (730, 12, 950, 30)  # "Playing itself"
REPORT = (950, 500)
LEFT_WALL = (0, 380, 50, 450)
MIDDLE = (240, 100, 720, 450)


def white(red: int, green: int, blue: int) -> bool:
    return min(red, green, blue) > 240


def scarf(red: int, green: int, blue: int) -> bool:
    return red > 150 and green < 90 and blue < 110


def hero_at_the_wall(picture: Picture) -> bool:
    return picture.count(LEFT_WALL, scarf) > 15


def play(screen: Screen, trail: Path) -> None:
    screen.wait_for("its notice", lambda p: p.count(NOTICE, white) > 20)
    screen.wait_for("the hero on her way", lambda p: p.count(MIDDLE, scarf) > 15)
    screen.xdotool("keydown", "Left")
    screen.wait_for("the player in charge", lambda p: p.count(NOTICE, white) == 0 and hero_at_the_wall(p))
    screen.xdotool("keyup", "Left", "keydown", "r")
    screen.wait_for("the way back", lambda p: p.count(MIDDLE, scarf) > 15 and not hero_at_the_wall(p))
    screen.xdotool("keyup", "r")

    good = trail.read_text()
    trail.write_text(good[:100])
    screen.wait_for("the error", lambda p: p.near(*REPORT, (160, 24, 48)))
    trail.write_text(good + "\n")
    screen.wait_for("the reload", lambda p: p.near(*REPORT, (32, 96, 64)))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, open_screen() as screen:
        shutil.copytree("effects", f"{scratch}/effects")
        with screen.running([Path(sys.argv[1]).resolve()], Path(scratch)):
            play(screen, Path(scratch, "effects/dash_trail.json"))


if __name__ == "__main__":
    main()
