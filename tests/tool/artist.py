"""Edits an effect in a live tuner with the mouse alone. It reads the file where an artist would read the screen."""
import colorsys
import json
from pathlib import Path
from typing import Any

from driver import Tuner

REFERENCE = Path(__file__).parents[2] / "docs/parameters.md"
DEFAULTS_IN_WORDS = ("duration", "inner_radius")  # a click makes each a number
WHEEL_UP, WHEEL_DOWN = 4, 5


def sections_of(name: str) -> list[str]:
    return [text.partition("\n")[0] for text in REFERENCE.read_text().split("\n## ") if f"\n| `{name}` |" in text]


class Artist:
    def __init__(self, tuner: Tuner, path: Path) -> None:
        self.tuner, self.path, self.chosen = tuner, path, 0

    def elements(self) -> Any:
        return json.loads(self.path.read_text())["elements"]

    def choose(self, index: int) -> None:
        self.tuner.click(f"outline/{index}/element", 0.7)
        self.chosen = index

    def add(self, what: str, under: int | None = None) -> int:
        """A kind or a preset. Returns its index."""
        self.chosen = len(self.elements())
        self.tuner.choose("outline/add element", what)
        if what == "node":  # it comes with a child
            index = self.chosen
            self.choose(index + 1)
            self.tuner.click("outline/delete")
            self.choose(index)
        if under is not None:
            self.tuner.send("mousemove", *self.tuner.point(f"outline/{self.chosen}/element", 0.7), "mousedown", 1,
                            "mousemove", *self.tuner.point(f"outline/{under}/element", 0.7), "mouseup", 1)
        return self.chosen

    def duplicate(self) -> None:
        self.tuner.click("outline/duplicate")
        self.chosen += 1

    def scroll_to(self, widget: str, folder: str = "inspector/") -> bool:
        """It stops where the widget is well inside the panel."""
        shown = self.tuner.state["widgets"]
        over = next(self.tuner.point(name, 0.02) for name in shown if name.startswith(folder))
        for wheel in (WHEEL_DOWN, WHEEL_UP):
            before = None
            while widget not in shown and shown != before:
                self.tuner.send("mousemove", *over, "click", "--delay", 0, "--repeat", 3, wheel)
                before, shown = shown, self.tuner.state["widgets"]
                before, shown = ({name: rect for name, rect in each.items() if name.startswith(folder)} for each in (before, shown))
        return widget in shown

    def reveal(self, name: str, part: str) -> str:
        widget = f"inspector/{name}/{part}"
        for section in sections_of(name.partition("/")[0]):
            if not self.scroll_to(widget) and self.scroll_to(f"inspector/{section}"):
                self.tuner.click(f"inspector/{section}")
        assert self.scroll_to(widget), f"no {widget}"
        return widget

    def pick(self, name: str, item: str, part: str = "") -> None:
        self.tuner.choose(self.reveal(name, part or name), item)

    def tick(self, name: str) -> None:
        self.tuner.click(self.reveal(name, name))

    def read(self, *steps: str | int) -> float | None:
        value = self.elements()[self.chosen]
        for step in steps:
            if isinstance(value, dict) and step not in value or isinstance(value, list) and int(step) >= len(value):
                return None
            value = value[step]
        return float(value)

    def slide(self, widget: str, wanted: float, *steps: str | int) -> None:
        """Drags a number until the file, at those steps into the element, has about the wanted value."""
        home, y = self.tuner.point(widget)
        x, move, value = home, 6, None
        self.tuner.send("mousemove", x, y, "mousedown", 1, "mousemove", x, y + 9)
        for _ in range(40):
            if not 20 < x + move < 1580:
                self.tuner.send("mouseup", 1, "mousemove", x := home, y, "mousedown", 1, "mousemove", x, y + 9)
            self.tuner.send("mousemove", x := x + move, y + 9)
            before, value = value, self.read(*steps)
            if value is not None and abs(value - wanted) <= max(0.011, abs(wanted) * 0.011):
                self.tuner.send("mouseup", 1)
                return
            if value is None or before is None or value == before:
                leftwards = move > 0 if value is None else value > wanted
                move = (-1 if leftwards else 1) * min(2 * abs(move), 150)
            else:
                move = round(max(-60, min(60, (wanted - value) * abs(move / (value - before))))) or (1 if wanted > value else -1)
        raise AssertionError(f"{widget} stays at {value}, not {wanted}")

    def put(self, **values: float) -> None:
        """A name such as tumble__y stands for a component, and frame__max for an end of a range."""
        for key, wanted in values.items():
            name, _, part = key.partition("__")
            if part in ("min", "max"):
                self.slide(self.reveal(name, part), wanted, name, part)
            elif part:
                self.slide(self.reveal(name, f"value/{part}"), wanted, name, "xyz".index(part))
            else:
                if name in DEFAULTS_IN_WORDS and self.read(name) is None:
                    self.tuner.click(self.reveal(name, "value"), 0.9)
                self.slide(self.reveal(name, "value"), wanted, name)

    def forget(self, *names: str) -> None:
        for name in names:
            self.pick(name, "Back to the default", "menu")

    def paint(self, widget: str, color: str) -> None:
        """`widget` is a colour's field."""
        hue, saturation, value = colorsys.rgb_to_hsv(*(byte / 255 for byte in bytes.fromhex(color)[:3]))
        self.tuner.click(f"{widget}/picker")
        self.tuner.click(f"{widget}/shade", 0.5, 0.5)
        self.tuner.click(f"{widget}/hue", 0.5, hue + 0.004)
        self.tuner.drag(f"{widget}/shade", (0.5, 0.5), (saturation, 1 - value))
        if len(color) > 6:
            self.tuner.drag(f"{widget}/alpha", (0.5, 0.5), (0.5, 1 - int(color[6:], 16) / 255))
        self.tuner.click("view/canvas", 0.02, 0.5)

    def color(self, **colors: str) -> None:
        for name, color in colors.items():
            self.paint(self.reveal(name, "value"), color)

    def show(self, art: str) -> None:
        self.tuner.click("dock/Art")
        assert self.scroll_to(f"art/tiles/{art}", "art/tiles/")
        self.tuner.click(f"art/tiles/{art}")

    def curve(self, name: str, *keys: tuple[float, float]) -> None:
        """Draws it in the large editor, from a flat curve at its greatest value. A key's height is a share of that."""
        self.pick(name, "Curve", "menu")
        self.tuner.click(self.reveal(name, "large"))
        top = 0 if name in ("opacity", "arc") else 0.2
        for at, share in keys:
            if 0 < at < 1:
                self.tuner.click("large/plot", at, top + (1 - top) * (1 - share) + 0.002, times=2)
        for at, share in keys:
            if at in (0, 1) and share < 1:
                self.tuner.drag("large/plot", (at, top), (at, top + (1 - top) * (1 - share)))
