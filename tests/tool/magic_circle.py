"""Builds a magic circle from an empty file with the mouse alone, and photographs the window for the manual.

    xvfb-run -a -s "-screen 0 1600x900x24" python3 tests/tool/magic_circle.py docs/images/tuner.png
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from artist import WHEEL_UP, Artist
from driver import TOOL, Tuner
from pixels import grab_screen

NAMES = ["spell", "circle", "light", "rim", "inner rim", "triangle", "opposite", "band", "runes", "surge", "wave", "pillar",
         "motes", "whirl", "wisps", "spirals", "cast"]


def add_tinted_node(artist: Artist, under: int, constant: str, turning: float) -> int:
    node = artist.add("node", under)
    artist.forget("spin")
    artist.pick("color", constant, "link")
    if turning:
        artist.put(tumble__y=turning)
    return node


def draw_circle(artist: Artist, spell: int) -> None:
    circle = add_tinted_node(artist, spell, "tint", 25)
    artist.add("ring", circle)
    artist.pick("blend", "additive")
    artist.put(radius=2.7, inner_radius=0, depth_bias=0.04, opacity=0.3)
    artist.forget("inner_color")
    artist.color(outer_color="ffffff00")

    artist.add("ring", circle)
    artist.forget("inner_color")
    artist.show("builtin:beam")
    artist.pick("blend", "additive")
    artist.put(radius=2.08, inner_radius=1.92, depth_bias=0.04, intensity=4)
    artist.curve("arc", (0, 0), (0.22, 1))
    artist.duplicate()
    artist.put(inner_radius=1.46, radius=1.56)
    artist.duplicate()
    artist.put(segments=3, inner_radius=1.38)
    artist.duplicate()
    artist.put(rotation=60)


def write_runes(artist: Artist, spell: int) -> None:
    artist.add("particles", add_tinted_node(artist, spell, "tint2", -18))
    artist.forget("speed", "spread", "opacity")
    artist.show("art/runes.png")
    artist.put(grid__x=4, grid__y=3)
    artist.pick("play", "hold")
    artist.pick("frame", "Random range", "menu")
    artist.put(frame__max=11, duration=0.6, rate=40, lifetime=3.6)
    for name, item in (("space", "local"), ("shape", "circle"), ("emit_from", "edge")):
        artist.pick(name, item)
    artist.put(radius=1.73, spots=24, size=0.38, rotation=-90)
    artist.tick("face_outward")
    artist.pick("blend", "additive")
    artist.pick("facing", "fixed")
    artist.put(angles__x=-90, depth_bias=0.04, intensity=3)


def raise_pillar(artist: Artist, spell: int) -> None:
    surge = add_tinted_node(artist, spell, "tint", 0)
    artist.put(start=1)
    artist.add("shock wave", surge)
    artist.add("ring", surge)
    artist.forget("inner_color")
    artist.show("builtin:smoke")
    artist.pick("blend", "additive")
    artist.put(radius=0.7, inner_radius=0.7, height=3.4, intensity=2)
    artist.color(outer_color="ffffff00")
    for name in ("tiles", "uv_scroll"):
        artist.pick(name, "Separate x and y", "menu")
    artist.put(tiles__x=9, tiles__y=0.7, uv_scroll__y=1.3)
    artist.add("twinkles", surge)
    artist.put(radius=1.6, rate=50)

    whirl = add_tinted_node(artist, spell, "tint2", 250)
    artist.put(start=1)
    wisps = artist.add("particles", whirl)
    artist.forget("spread", "opacity")
    artist.show("builtin:star")
    artist.put(duration=0.1, rate=60, lifetime=2.3, speed=1.3)
    for name, item in (("space", "local"), ("shape", "circle"), ("emit_from", "edge"), ("blend", "additive")):
        artist.pick(name, item)
    artist.put(radius=1.7, spots=6, outward=-0.35, size=0.5, intensity=4)
    artist.add("ribbon", wisps)
    artist.pick("follow/color", "always", "value")
    artist.show("builtin:beam")
    artist.put(lifetime=1, width=0.13, intensity=2.5)
    artist.add("cue")
    artist.put(start=1)


def build(tuner: Tuner, artist: Artist) -> None:
    tuner.click("inspector/3D")
    for color in ("40a0ff", "ffb848"):
        tuner.choose("outline/add constant", "Colour")
        artist.paint("inspector/value", color)
    spell = artist.add("node")
    tuner.click("transport/pause")
    artist.forget("spin")
    artist.put(duration=3.6)
    artist.curve("opacity", (0, 0), (0.05, 1), (0.82, 1), (1, 0))
    draw_circle(artist, spell)
    write_runes(artist, spell)
    raise_pillar(artist, spell)


def pose(tuner: Tuner, artist: Artist) -> None:
    """Only the names are typed."""
    for index, name in enumerate(NAMES):
        artist.choose(index)
        artist.scroll_to("inspector/name")
        tuner.enter("inspector/name", name)
    artist.choose(NAMES.index("wisps"))
    tuner.click("dock/Timeline")
    tuner.click("bar/Fit")
    tuner.click("view/canvas", 0.5, 0.8, button=WHEEL_UP, times=2)
    tuner.click("view/Move")
    tuner.click("time/track", 0.45)
    tuner.send("mousemove", 900, 20)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        path = Path(folder, "magic_circle.json")
        path.touch()
        Path(folder, "art").mkdir()
        shutil.copy("effects/art/runes.png", Path(folder, "art"))
        with Tuner(path, "--live", size="1440x860") as tuner:
            try:
                build(tuner, Artist(tuner, path))
                pose(tuner, Artist(tuner, path))
            finally:
                grab_screen().crop(0, 0, 1440, 860).save(Path(sys.argv[1]))
                print(path.read_text())
        subprocess.run([TOOL, "check", path], check=True)


if __name__ == "__main__":
    main()
