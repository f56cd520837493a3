"""Works the tuner's real window with xdotool. `play --describe` says where its widgets are and when it has caught up."""
import json
import os
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pixels import Picture, grab_screen

TOOL = os.path.abspath(os.environ.get("AFTERGLOW", "build/afterglow"))
PATIENCE = int(os.environ.get("TEST_PATIENCE", "60"))  # seconds
MARKERS = [("F11", 300), ("F12", 301)]  # keys that do nothing, with GLFW's numbers for them


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)


class Tuner:
    program = [TOOL]

    def __init__(self, path: Path | str, *options: str, size: str = "1100x700", scale: float = 1) -> None:
        command = [*self.program, "play", str(path), "--describe", "--size", size, "--ui-scale", str(scale), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.scale = scale
        self.line = ""
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        wait_for("the first frame", lambda: self.state)
        window = subprocess.check_output(["xdotool", "search", "--sync", "--name", "Afterglow$"], text=True).split()[0]
        subprocess.run(["xdotool", "windowmove", window, "0", "0", "windowfocus", window], check=True)
        self.send("mousemove", 20, 20)

    def __enter__(self) -> "Tuner":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.reader.join()

    def read(self) -> None:
        assert self.process.stdout
        with self.process.stdout:
            for self.line in self.process.stdout:
                pass

    @property
    def state(self) -> Any:
        assert self.process.poll() is None, f"the tuner exited with status {self.process.returncode}"
        return json.loads(self.line) if self.line else {}

    def send(self, *words: object, last: bool = False) -> None:
        """Returns when the input has shown on the screen, unless it is the `last` that the tuner will take."""
        name, number = MARKERS[self.state["key"] == MARKERS[0][1]]
        subprocess.run(["xdotool", *map(str, words)], check=True)
        if not last:
            subprocess.run(["xdotool", "key", "--delay", "0", name], check=True)
            wait_for(f"xdotool {words}", lambda: (state := self.state)["key"] == number and state["settled"])

    def rect(self, widget: str) -> list[float]:
        wait_for(f"{widget} among {list(self.state['widgets'])}", lambda: widget in self.state["widgets"])
        return [self.scale * side for side in self.state["widgets"][widget]]

    def point(self, widget: str, x: float = 0.5, y: float = 0.5) -> tuple[int, int]:
        left, top, width, height = self.rect(widget)
        return round(left + x * width), round(top + y * height)

    def click(self, widget: str, x: float = 0.5, y: float = 0.5, button: int = 1, times: int = 1,
              last: bool = False) -> None:
        self.send("mousemove", *self.point(widget, x, y), "click", "--delay", 1, "--repeat", times, button, last=last)

    def choose(self, widget: str, item: str) -> None:
        self.click(widget)
        self.click(f"{widget.rpartition('/')[0]}/{item}")

    def drag(self, widget: str, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.send("mousemove", *self.point(widget, *start), "mousedown", 1, "mousemove", *self.point(widget, *end),
                  "mouseup", 1)

    def keys(self, *keys: str, last: bool = False) -> None:
        """GLFW takes the same key twice running, this fast, for one that is held."""
        self.send("key", "--delay", 0, *keys, last=last)

    def enter(self, widget: str, text: str, finish: str = "\r") -> None:
        self.click(widget, 0.3)
        self.send("type", "--delay", 0, "--", text + finish)

    def picture(self, widget: str = "view/canvas") -> Picture:
        return grab_screen().crop(*self.rect(widget))
