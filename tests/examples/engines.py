"""Runs each engine example in a window and checks its pixels.

usage: engines.py FOLDER [--install]

FOLDER holds the built examples. With --install, it is first filled as docs/engines.md says: shared libraries are built
and installed there, and a copy of each example is built against them. LOVE, which needs those, then runs too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from screen import Picture, Screen, open_screen

ROOT = Path(__file__).resolve().parents[2]
GREEN, BLUE = (0, 204, 51), (32, 64, 255)
CENTRED = (160, 30)


def fiery(red: int, green: int, blue: int) -> bool:
    return red > 180 and red > blue + 60


def shows_square_between_orders(picture: Picture) -> bool:
    """The halo is behind the game's square. Flames cover the square's top and rise from there, not downwards."""
    return (picture.near(320, 272, GREEN) and picture.near(320, 300, BLUE) and picture.near(320, 440, (0, 0, 0))
            and picture.count((310, 204, 330, 228), fiery) > 60 and picture.count((280, 150, 360, 200), fiery) > 100)


def shows_canvas(picture: Picture) -> bool:
    return (picture.near(80, 96, GREEN) and picture.near(80, 110, BLUE) and picture.near(4, 156, (51, 51, 51))
            and picture.count((60, 35, 100, 60), fiery) > 25)


def shows_two_views(picture: Picture) -> bool:
    """The wall is on the left from the front and on the right from behind, and hides the far side of the hoop."""
    far_side = [picture.count((x, 170, x + 70, 215), lambda red, green, blue: red > 100 and red > green + 30)
                for x in (150, 260, 630, 740)]
    near_side = [picture.count((x, 280, x + 70, 345), fiery) for x in (150, 260, 630, 740)]
    return (picture.near(70, 180, GREEN) and picture.near(890, 180, GREEN) and min(near_side) > 30
            and far_side[0] == far_side[3] == 0 and min(far_side[1], far_side[2]) > 30)


def check_first(screen: Screen, program: Path, folder: Path) -> None:
    with screen.running([program], folder):
        for side in [(0, 100, 300, 260), (660, 100, 960, 260)]:
            screen.wait_for("a trail", lambda p: p.count(side, lambda r, g, b: b > 60) > 150)


def ghostly(red: int, green: int, blue: int) -> bool:
    """Cyan to magenta, which neither character is."""
    return blue > 90 and red + green > 110 and blue > min(red, green) + 40


def check_raylib(screen: Screen, program: Path, folder: Path) -> None:
    def shows_ghosts_behind_pillar(picture: Picture) -> bool:
        return (min(picture.count((x, 100, x + 90, 240), ghostly) for x in (335, 535)) > 60
                and picture.count((440, 100, 520, 240), lambda *color: color != (0, 117, 44)) == 0)

    with screen.running([program], folder):
        screen.wait_for("the model's afterimages", shows_ghosts_behind_pillar)
        for side in [(120, 482, 400, 520), (560, 482, 840, 520)]:
            screen.wait_for("the sprite's trail over the ground", lambda p: p.count(side, ghostly) > 250)


def check_love(screen: Screen, prefix: Path) -> None:
    paths = {"LD_LIBRARY_PATH": str(prefix / "lib"), "LUA_PATH": f"{prefix}/share/lua/5.1/?.lua"}
    subprocess.run(["love", ROOT / "tests/examples/love_controls"], env=screen.environment | paths, check=True, timeout=60)
    with tempfile.TemporaryDirectory() as scratch:
        game = Path(shutil.copytree(ROOT / "examples/love", f"{scratch}/game", ignore=lambda *_: ["afterglow.lua"]))
        archive = Path(shutil.make_archive(f"{scratch}/game", "zip", game)).rename(f"{scratch}/game.love")
        with screen.running(["love", archive], prefix, CENTRED, **paths):
            screen.wait_for("the effect", lambda p: shows_square_between_orders(p) and shows_canvas(p))
        with screen.running(["love", game], prefix, CENTRED, **paths):
            screen.wait_for("the effect", shows_square_between_orders)
            effect = game / "effect.json"
            effect.write_text(effect.read_text().replace("#2040ff", "#ff00ff"))
            screen.wait_for("the saved colour", lambda p: p.near(320, 300, (255, 0, 255)))


def build(source: Path, folder: Path, *options: str) -> None:
    subprocess.run(["cmake", "-G", "Ninja", "--log-level=WARNING", "-S", source, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--parallel", str(os.cpu_count())], check=True)


def install(folder: Path) -> Path:
    prefix = folder / "prefix"
    shutil.rmtree(prefix, ignore_errors=True)
    build(ROOT, folder / "libraries", "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib",
          *(f"-DAFTERGLOW_{part}=OFF" for part in ["TOOL", "MESHES", "TESTS", "EXAMPLES"]))
    subprocess.run(["cmake", "--install", folder / "libraries", "--prefix", prefix], check=True)
    for example in ROOT.glob("examples/*/CMakeLists.txt"):
        name = example.parent.name
        source = Path(shutil.copytree(example.parent, prefix / "sources" / name))
        build(source, folder / name, f"-DCMAKE_PREFIX_PATH={prefix}")
    return prefix


def main() -> None:
    built = Path(sys.argv[1]).resolve()
    prefix = install(built) if "--install" in sys.argv else None
    with open_screen() as screen:
        above_effects = prefix / "share/afterglow" if prefix else ROOT
        check_first(screen, built / "first/afterglow_first", above_effects)
        if (raylib := built / "raylib/afterglow_raylib").exists():
            check_raylib(screen, raylib, above_effects)
        else:
            print("there is no raylib 6, so its example is skipped")
        for program, corner, check in [("own_glad/afterglow_glad_first", (0, 0), shows_square_between_orders),
                                       ("own_glad/afterglow_glad_last", (0, 0), shows_square_between_orders),
                                       ("sdl2/afterglow_sdl2", CENTRED, shows_square_between_orders),
                                       ("depth/afterglow_depth", (0, 0), shows_two_views)]:
            with screen.running([built / program], ROOT / "examples", corner):
                screen.wait_for("the effect", check)
        if prefix:
            check_love(screen, prefix)


if __name__ == "__main__":
    main()
