"""Builds an engine exhaust from an empty file with the tuner alone, and photographs the window for the manual.

    xvfb-run -a -s "-screen 0 1280x800x24" python3 tests/tool/screenshot.py docs/images/tuner.png
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from driver import TOOL, Tuner
from pixels import grab_screen


def add(tuner: Tuner, kind: str, name: str) -> None:
    tuner.choose("outline/add element", kind)
    tuner.enter("inspector/name", name)


def find(tuner: Tuner, name: str) -> None:
    tuner.enter("inspector/search", name)


def put(tuner: Tuner, **values: str) -> None:
    """A name such as direction__x stands for a component."""
    for key, value in values.items():
        name, _, component = key.partition("__")
        if f"inspector/{name}/menu" not in tuner.state["widgets"]:
            find(tuner, name)
        tuner.enter(f"inspector/{name}/value" + (f"/{component}" if component else ""), value)
    tuner.click("inspector/clear")


def bind(tuner: Tuner, *names: str) -> None:
    for name in names:
        tuner.choose(f"inspector/{name}/link", "power")


def set_ends(tuner: Tuner, name: str, *ends: tuple[float, str]) -> None:
    """Clicks the curve's first and last keys at the given heights, and types their values."""
    for x, (y, value) in zip((0.022, 0.978), ends):
        tuner.click(f"inspector/{name}/curve", x, y)
        tuner.enter(f"inspector/{name}/key", value)


def build(tuner: Tuner) -> None:
    tuner.choose("outline/add constant", "Number")
    add(tuner, "particles", "black smoke")
    tuner.enter("inspector/texture/texture", "builtin:smoke")
    put(tuner, rate="45", lifetime="1.5", speed="130", spread="16", direction__x="-1", direction__y="0", gravity__y="30",
        color="56566a")
    find(tuner, "rotation")
    tuner.choose("inspector/rotation/menu", "Random range")
    tuner.enter("inspector/rotation/max", "360")
    tuner.click("inspector/clear")
    tuner.choose("inspector/size/menu", "Curve")
    set_ends(tuner, "size", (0.27, "12"), (0.27, "80"))

    tuner.click("outline/duplicate")
    tuner.enter("inspector/name", "white smoke")
    put(tuner, rate="110", lifetime="0.7", speed="190", spread="10")
    bind(tuner, "rate")
    tuner.click("inspector/size/curve", 0.978, 0.27)
    tuner.enter("inspector/size/key", "42")
    tuner.choose("inspector/size/ease", "out_quad")
    tuner.choose("inspector/color/menu", "Gradient")
    set_ends(tuner, "color", (0.5, "ffb060"), (0.5, "d8e0f0"))
    tuner.click("inspector/color/curve", 0.3, times=2)
    tuner.enter("inspector/color/key", "ffffff")

    tuner.click("outline/0/element")
    bind(tuner, "size", "lifetime")

    add(tuner, "billboard", "glow")
    find(tuner, "blend")
    tuner.choose("inspector/blend/blend", "additive")
    put(tuner, size="76", opacity="0.7", color="ff9030")
    bind(tuner, "size", "opacity")

    tuner.click("outline/1/element")
    tuner.click("outline/power/value", 0.62)
    tuner.keys("f", "ctrl+s")
    tuner.click("time/track", 0.99)
    tuner.click("time/track", 0.6)
    tuner.send("mousemove", 700, 20)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "exhaust.json")
        path.touch()
        with Tuner(path, size="1280x800") as tuner:
            try:
                build(tuner)
            finally:
                grab_screen().crop(0, 0, 1280, 800).save(Path(sys.argv[1]))
        subprocess.run([TOOL, "check", path], check=True)
        print(path.read_text())


if __name__ == "__main__":
    main()
