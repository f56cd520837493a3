"""An X server of the test's own, with its pixels and its keyboard."""

import contextlib
import os
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

WIDTH, HEIGHT = 960, 540
Color = tuple[int, int, int]
Box = tuple[int, int, int, int]


class Picture:
    """Xvfb keeps its screen in an XWD file."""

    def __init__(self, xwd: bytes, left: int, top: int) -> None:
        self.data = xwd
        fields = struct.unpack_from(">25I", xwd)
        self.stride: int = fields[12]
        self.start: int = fields[0] + 12 * fields[19] + top * self.stride + left * 4

    def at(self, x: int, y: int) -> Color:
        blue, green, red = struct.unpack_from("3B", self.data, self.start + y * self.stride + x * 4)
        return red, green, blue

    def near(self, x: int, y: int, color: Color) -> bool:
        return all(abs(a - b) <= 8 for a, b in zip(self.at(x, y), color))

    def count(self, box: Box, wanted: Callable[[int, int, int], bool]) -> int:
        """Of every second pixel of every second row, from the box's left and top to its right and bottom."""
        return sum(wanted(*self.at(x, y)) for y in range(box[1], box[3], 2) for x in range(box[0], box[2], 2))


class Screen:
    def __init__(self, folder: Path, display: str) -> None:
        self.file = folder / "Xvfb_screen0"
        self.environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "XDG_DATA_HOME": str(folder)}
        # Mesa is unloaded before the leak check, which then takes its globals for leaks.
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.corner = (0, 0)

    def xdotool(self, *words: str) -> None:
        subprocess.run(["xdotool", *words], env=self.environment, check=True)

    def look(self) -> Picture:
        return Picture(self.file.read_bytes(), *self.corner)

    def wait_for(self, what: str, seen: Callable[[Picture], bool]) -> None:
        deadline = time.monotonic() + 30
        while not seen(self.look()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise AssertionError(f"{self.process.args!r} did not show {what}")
            time.sleep(0.05)

    @contextlib.contextmanager
    def running(self, command: Sequence[str | Path], folder: Path, corner: tuple[int, int] = (0, 0),
                **environment: str) -> Iterator[None]:
        """The window's top left is at `corner`. At the end, Escape must close it cleanly."""
        self.corner = corner
        self.process = subprocess.Popen(command, cwd=folder, env=self.environment | environment)
        try:
            yield
            self.xdotool("keydown", "Escape")
            if self.process.wait(60) != 0:
                raise AssertionError(f"{command} failed")
        finally:
            self.process.kill()
            self.process.wait()
            self.xdotool("keyup", "Escape")


@contextlib.contextmanager
def open_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-noreset",
                   "-nocursor"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield Screen(Path(folder), f":{int(server.stdout.readline())}")
            finally:
                server.terminate()
