"""The work that is measured. A peer's settings and Afterglow's effect file are made from the same description."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Sequence

Json = dict[str, Any]

POWER = {"power": {"register": "c0.x", "default": 1}}
BOUND = {"bind": "power", "mode": "multiply"}
TWO_COLORS = [(1, 0.8, 0.3, 0.5), (0.9, 0.3, 0.2, 0)]
SIX_COLORS = [(1, 1, 0.7, 0.2), (1, 0.8, 0.3, 0.5), (1, 0.5, 0.2, 0.4), (0.8, 0.3, 0.2, 0.4), (0.5, 0.3, 0.3, 0.2),
              (0.3, 0.3, 0.3, 0)]
# Near in hue: a crowd's images overlap heavily, and each program may choose the order between characters.
SIX_BLUES = [(0.4, 0.6, 1, 0.2), (0.35, 0.55, 1, 0.5), (0.3, 0.5, 0.95, 0.4), (0.35, 0.5, 1, 0.4), (0.3, 0.45, 0.9, 0.2),
             (0.25, 0.4, 0.9, 0)]
BLUE_FADE = [(0.3, 0.5, 1, 0.6), (0.3, 0.5, 1, 0)]


@dataclass
class Scene:
    effect: Json
    settings: Json
    files: dict[str, str] = field(default_factory=dict)  # texts that the settings name

    def but(self, **settings: Any) -> "Scene":
        return Scene(self.effect, self.settings | settings, self.files)


@dataclass
class Contest:
    name: str
    scene: Scene
    target: float  # how many times cheaper than the best of `rivals`
    rivals: Sequence[str] = field(default=("love",))
    whole_frame: bool = False
    exact: bool = False  # nothing is random, so pictures agree pixel by pixel
    sdl_peer: str = "sdl"
    exposures: int = 1  # pictures that are added up, where one has too few particles to even out chance
    most_draw_calls: int | None = None


def setting_text(value: Any) -> str:
    return ",".join(map(setting_text, value)) if isinstance(value, (list, tuple)) else str(value)


def setting_words(settings: Json) -> list[str]:
    return [f"{key}={setting_text(value)}" for key, value in settings.items()]


def curve(values: Sequence[Any]) -> Json:
    if len(values) == 1:
        return {"value": values[0]}
    return {"keys": [[i / (len(values) - 1), value] for i, value in enumerate(values)]}


def between(ends: Sequence[float]) -> Json:
    return {"value": ends[0]} if ends[0] == ends[1] else {"min": ends[0], "max": ends[1]}


def effect(*elements: Json, **top: Any) -> Json:
    return {"version": 1, **top, "elements": [{"name": f"e{i}"} | element for i, element in enumerate(elements)]}


def particles(spec: Json) -> Json:
    look = BOUND if spec["binds_look"] else {}
    return {
        "type": "particles",
        "texture": spec["texture"],
        "lifetime": between(spec["lifetime"]),
        "speed": between(spec["speed"]) | look,
        "spread": spec["spread"],
        "gravity": [0, -spec["gravity"]],
        "size": curve(spec["sizes"]) | look,
        "color": curve(spec["colors"]),
    } | ({"opacity": look} if look else {})


def emitters(instances: int, items: int, varied: bool = False, sizes: Sequence[float] = (8, 2)) -> Scene:
    """`power` drives the rate. Varied: lifetimes are random, curves have six keys, and it drives speed, size and
    opacity."""
    reach = 1 if instances > 1 else 3.5 if varied else 10  # a fountain fills the screen, and stays on it
    spec: Json = {
        "instances": instances, "stagger": 12, "warm": 200 if varied else 140, "texture": "disc.png",
        "rate": items / instances / 2, "lifetime": (1, 3) if varied else (2, 2), "binds_look": int(varied),
        "speed": (30 * reach, 45 * reach), "spread": 60, "gravity": 38 * reach,
        "sizes": (3, 8, 6, 7, 4, 2) if varied else sizes, "colors": SIX_COLORS if varied else TWO_COLORS,
    }
    emission = {"rate": {"value": spec["rate"]} | ({} if varied else BOUND), "limit": 2_000_000}
    return Scene(effect(particles(spec) | emission, constants=POWER), spec)


def ghosts(instances: int, size: int, varied: bool = False) -> Scene:
    """An image in every frame. Varied: in every third, with random lifetimes, six keys and `power` on the opacity."""
    interval = 3 if varied else 1
    spec: Json = {
        "instances": instances, "stagger": interval, "warm": 40, "texture": "figure.png", "interval": interval,
        "lifetime": (0.25, 0.35) if varied else (0.1, 0.1), "binds_look": int(varied),
        "sizes": (size,), "colors": SIX_BLUES if varied else BLUE_FADE,
    }
    element = {"type": "afterimage", "interval": f"{interval}f", "count": 6, "lifetime": between(spec["lifetime"]),
               "color": curve(spec["colors"])}
    return Scene(effect(element | {"opacity": BOUND}, constants=POWER) if varied else effect(element), spec)


def churn() -> Scene:
    """Each effect shows for three frames. `instances` is the number of places that they start from."""
    spec: Json = {
        "instances": 2000, "spawns": 200, "elements": 10, "burst": 2, "warm": 20, "texture": "disc.png",
        "lifetime": (0.045, 0.045), "binds_look": 0, "speed": (200, 400), "spread": 360, "gravity": 400,
        "sizes": (8, 2), "colors": TWO_COLORS,
    }
    element = particles(spec) | {"bursts": [{"time": 0, "count": spec["burst"]}]}
    return Scene(effect(*[element] * spec["elements"]), spec)


FOUNTAIN = emitters(1, 100_000)
SWARM = emitters(2000, 100_000)

CONTESTS = [
    Contest("fountain", FOUNTAIN, 10),
    Contest("fountain-varied", emitters(1, 100_000, varied=True), 10),
    Contest("swarm", SWARM, 25, most_draw_calls=1),
    Contest("swarm-varied", emitters(2000, 100_000, varied=True), 25),
    Contest("crowd", ghosts(10_000, 16), 3, ["sdl"]),
    Contest("crowd-varied", ghosts(10_000, 16, varied=True), 3, ["sdl"]),
    Contest("churn", churn(), 10),
    Contest("ghost-fill", ghosts(500, 64), 2, ["love", "sdl"], whole_frame=True, exact=True),
    Contest("fountain-2x2", emitters(1, 100_000, sizes=[2]), 1, whole_frame=True),
    Contest("swarm-2x2", emitters(2000, 100_000, sizes=[2]), 1, whole_frame=True),
]

# ---- Afterglow alone ----

FADE = curve([1, 0])
PUFF = {"type": "particles", "texture": "disc.png", "rate": 40, "lifetime": 0.5, "speed": between((60, 90)),
        "spread": 60, "gravity": [0, -200], "size": curve([8, 2]), "color": curve(TWO_COLORS)}
PUFF_3D = PUFF | {"shape": "sphere", "depth_sort": False}
CARRIER = PUFF | {"rate": 8, "size": 0}
DOT = {"type": "billboard", "texture": "disc.png", "size": 8}
TRAIL = {"type": "ribbon", "lifetime": 0.3, "width": curve([8, 0]), "opacity": FADE}


def turbulent(scene: Scene) -> Scene:
    """More arithmetic for the same records."""
    return Scene(effect(scene.effect["elements"][0] | {"turbulence": 30}, constants=POWER), scene.settings)


def feature(*elements: Json, dimensions: int = 2, **settings: Any) -> Scene:
    defaults = {"stagger": 12, "warm": 60, "texture": "figure.png", "sizes": 32, "dimensions": dimensions}
    bound = {"constants": POWER} if "power" in str(elements) else {}
    return Scene(effect(*elements, dimensions=dimensions, **bound), defaults | settings)


def expression(text: str) -> Json:
    return {"bind": text, "mode": "replace"}


FEATURES = {
    "particles": feature(PUFF),
    "afterimage": feature({"type": "afterimage", "interval": "3f", "lifetime": "18f", "opacity": FADE}),
    "clones": feature({"type": "clones", "count": 4, "delay": 0.1, "history": 0.5, "opacity": FADE}),
    "billboard": feature({"type": "billboard", "texture": "disc.png", "size": BOUND}),
    "instance-expression": feature(PUFF | {"scale": expression("mix(0.5, 2, power) * (1.5 + sin(time))")}),
    "item-expression": feature(PUFF | {"scale": expression("mix(0.5, 2, power) * (1.5 + sin(life * 6))")}),
    "forces": feature(PUFF | {"drag": 2, "radial": 40, "tangential": 80}),
    "turbulence": feature(PUFF | {"turbulence": 300}),
    "collision": feature(PUFF | {"gravity": [0, -800], "planes": [{"normal": [0, 1]}]}),
    "flipbook": feature(PUFF | {"texture": "figure.png", "grid": [4, 1], "spin": between((-90, 90))}),
    "stretch": feature(PUFF | {"stretch": 0.05}),
    "local-space": feature(PUFF | {"space": "local"}, moves=1),
    "sub-emitter": feature(PUFF | {"rate": 10}, PUFF | {"rate": 0, "parent": "e0", "bursts": [{"count": 3}]}, warm=90),
    "particle-trails": feature(PUFF | {"rate": 4}, TRAIL | {"parent": "e0", "lifetime": 0.15}),
    "ribbon": feature(TRAIL, moves=1),
    "smooth-ribbon": feature(TRAIL, circles=1),
    "beam": feature({"type": "ribbon", "form": "beam", "tip": [60, 0], "noise": 8}),
    "chain": feature(PUFF | {"size": 0, "spread": 0, "speed": 90}, {"type": "ribbon", "form": "chain", "parent": "e0",
                                                                   "width": curve([8, 0])}, circles=1),
    "ring": feature({"type": "ring", "radius": {"value": 20} | BOUND}),
    "node": feature({"type": "node", "spin": 180}, DOT | {"parent": "e0", "offset": [12, 0]}),
    "nested-effect": replace(feature({"type": "effect", "file": "puff.json"}),
                             files={"puff.json": json.dumps(effect(PUFF))}),
    "riding-billboard": feature(CARRIER, DOT | {"parent": "e0"}),
    "flight": feature(CARRIER, PUFF | {"parent": "e0", "on": "flight"}, warm=90),
    "flight-through-node": feature(CARRIER, {"type": "node", "parent": "e0"}, PUFF | {"parent": "e1"}, warm=90),
    "model": feature({"type": "model", "size": 16, "tumble": [40, 90, 0]}, dimensions=3),
    "mesh-particles": feature(PUFF_3D | {"mesh": "builtin:cube", "tumble": [40, 90, 0]}, dimensions=3),
    "unsorted-3d": feature(PUFF_3D, dimensions=3),
    "depth-sorted": feature(PUFF_3D | {"depth_sort": True}, dimensions=3),
    "soft-and-lit": feature(PUFF_3D | {"soft": 4, "lit": 1, "intensity": 2}, dimensions=3),
    "distorting": feature(PUFF_3D | {"blend": "distort"}, dimensions=3),
    "idle": feature(PUFF | {"start": 1000}),
    "finished": feature(PUFF | {"duration": 0.1}),
    "off-camera": feature(PUFF, camera_left=10_000),
}

THREE_TEXTURES = feature(*[PUFF | {"texture": f"builtin:{name}"} for name in ("disc", "spark", "smoke")], instances=2000)
