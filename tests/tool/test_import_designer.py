"""Particle Designer's emitters, against the closed forms of what cocos2d and Starling do."""
import base64
import cmath
import gzip
import json
import math
import statistics
import unittest
from typing import Any

from converted import ConvertedCase, plist
from pixels import Picture

Keys = dict[str, Any]
CHANNELS = ("Red", "Green", "Blue", "Alpha")


def color(name: str, *values: float) -> Keys:
    return {name + channel: value for channel, value in zip(CHANNELS, values)}


PLAIN: Keys = {
    "maxParticles": 121, "particleLifespan": 2.0, "duration": -1, "startParticleSize": 10, "finishParticleSize": 10,
    "blendFuncSource": 1, "blendFuncDestination": 771, **color("startColor", 1, 1, 1, 1), **color("finishColor", 1, 1, 1, 1)}
FLYING: Keys = {"angle": 30, "speed": "100", "gravityx": 20.0, "gravityy": -60}
CIRCLING: Keys = {"emitterType": 1, "angle": 30, "maxRadius": 100, "minRadius": 20, "rotatePerSecond": 45}


def pex(keys: Keys) -> str:
    tags: dict[str, str] = {}
    for key, value in keys.items():
        part = next((end for end in (*CHANNELS, "x", "y", "Name", "Data") if key.endswith(end)), "")
        tag = key.removesuffix(part).removesuffix("File").removesuffix("Image")
        tags[tag] = f'{tags.get(tag, "")} {part.lower() or "value"}="{value}"'
    return "<particleEmitterConfig>" + "".join(f"<{tag}{rest}/>" for tag, rest in tags.items()) + "</particleEmitterConfig>"


def place(item: Any) -> complex:
    return complex(*item["position"][:2])


class DesignerTest(ConvertedCase):
    def setUp(self) -> None:
        super().setUp()
        self.paint("t.png", 255, 255, 255, 255)

    def paint(self, name: str, *rgba: int, height: int = 4) -> str:
        """Returns the image as a file embeds it."""
        Picture(4, height, bytes(rgba) * 4 * height).save(self.folder / name, keeps_alpha=True)
        return base64.encodebytes(gzip.compress((self.folder / name).read_bytes())).decode()

    def emitter(self, form: str, **keys: Any) -> str:
        return self.convert(f"e.{form}", (pex if form == "pex" else plist)({**PLAIN, "textureFileName": "t.png", **keys}))

    def items(self, *moments: float, moved_to: float = 0) -> list[Any]:
        steps = [{"dt": 0}, *({"dt": now - before} for before, now in zip((0, *moments), moments))]
        take = "".join(json.dumps(step) + "\n" for step in steps)
        if moved_to:
            take += json.dumps({"dt": 0.001, "pose": {"position": [moved_to, 0]}}) + "\n"
        done = self.run_tool("trace", self.out, text=take)
        self.assertEqual(done.stderr, "", "nothing is dropped")
        return [json.loads(line)["items"] for line in done.stdout.splitlines()[1:]]

    def oldest(self, form: str, **keys: Any) -> Any:
        """The first particle, halfway through its two seconds."""
        self.emitter(form, **keys)
        self.assertEqual(self.run_tool("check", self.out).stderr, "")
        return self.items(1)[0][0]

    def centre(self) -> tuple[int, ...]:
        return self.shot(self.out, "4x4", "#406080").at(2, 2)[:3]

    def test_a_plain_emitter_is_short_and_has_no_expressions(self) -> None:
        told = self.emitter("plist", maxParticles=100, angle=90.0, angleVariance=10, speed=50, speedVariance=-5,
                            startParticleSizeVariance=2, finishParticleSize=-1, finishColorAlpha=0, finishColorBlue=0,
                            sourcePositionx=160, maxRadius="__maxRadius__")
        self.assertEqual((told, self.result()), ("", {"version": 1, "elements": [{
            "name": "e", "type": "particles", "rate": 50, "lifetime": 2, "speed": {"min": 45, "max": 55}, "spread": 20,
            "texture": "t.png", "size": {"min": 8, "max": 12}, "color": {"keys": [[0, "#ffffff"], [1, "#ffff00"]]},
            "opacity": {"keys": [[0, 1], [1, 0]]}}]}))

    def test_flight_in_each_runtimes_axes(self) -> None:
        flown = cmath.rect(100, math.radians(30)) + complex(20, -60) / 2
        cases: tuple[tuple[str, Keys, Any], ...] = (
            ("plist", {}, flown), ("plist", {"yCoordFlipped": -1}, -flown),
            ("pex", {"yCoordFlipped": -1}, flown.conjugate()))
        for form, keys, expected in cases:
            self.assertAlmostEqual(place(self.oldest(form, **FLYING, **keys)), expected, delta=0.2)

    def test_radial_and_tangential_acceleration(self) -> None:
        for form, flip in (("plist", 1), ("plist", -1), ("pex", 1)):
            position, velocity = 0j, 100 + 0j
            for _ in range(1000):
                velocity += (position / abs(position) if position else 0) * complex(-50, 80) / 1000
                position += flip * velocity / 1000
            item = self.oldest(form, speed=100, radialAcceleration=-50, tangentialAcceleration=80, yCoordFlipped=flip)
            self.assertAlmostEqual(place(item), position.conjugate() if form == "pex" else position, delta=1.5)

    def test_the_radius_mode(self) -> None:
        circled = -cmath.rect(60, math.radians(75))
        cases: tuple[tuple[str, Keys, Any], ...] = (
            ("plist", {}, circled), ("plist", {"minRadius": -1}, circled * 100 / 60),
            ("plist", {"yCoordFlipped": -1}, circled.conjugate()), ("pex", {}, circled.conjugate()))
        for form, keys, expected in cases:
            self.assertAlmostEqual(place(self.oldest(form, **{**FLYING, **CIRCLING, **keys})), expected, delta=0.1)

    def test_what_follows_the_emitter(self) -> None:
        cases: tuple[tuple[str, Keys, bool], ...] = (
            ("plist", CIRCLING, False), ("pex", CIRCLING, True), ("pex", FLYING, False),
            ("plist", {"positionType": 2}, True))
        for form, keys, follows in cases:
            self.emitter(form, **keys)
            before, after = self.items(1, moved_to=500)
            self.assertAlmostEqual(place(after[0]) - place(before[0]), 500 * follows, delta=1)

    def test_rotation_is_clockwise_or_starts_along_the_heading(self) -> None:
        cases: tuple[tuple[str, Keys, Any], ...] = (
            ("plist", {}, -30), ("pex", {}, -30), ("plist", {"rotationIsDir": True}, 10),
            ("plist", {"rotationIsDir": True, "yCoordFlipped": -1}, 10))
        for form, keys, expected in cases:
            item = self.oldest(form, **FLYING, rotationStart=10, rotationEnd=50, **keys)
            self.assertAlmostEqual(math.remainder(item["rotation"] - expected, 360), 0, delta=0.1)

    def test_sizes(self) -> None:
        self.paint("t.png", 255, 255, 255, 255, height=8)
        for form, end, expected in (("plist", 30, [20, 20]), ("plist", -1, [10, 10]), ("pex", 30, [20, 40]), ("pex", -1, [5, 10])):
            self.assertEqual(self.oldest(form, finishParticleSize=end)["size"], expected)

    def test_channels_vary_apart_and_are_clamped_as_each_runtime_does(self) -> None:
        keys: Keys = {"maxParticles": 2000, "duration": 0.01, "particleLifespan": 0.01, "particleLifespanVariance": 2,
                **color("startColorVariance", 1, 1), **color("finishColor", 0, 0)}
        for form in ("plist", "pex"):
            self.emitter(form, **keys)
            reds, greens = zip(*(item["color"][:2] for item in self.items(0)[0]))
            self.assertAlmostEqual(reds.count(1) / len(reds), 0.5, delta=0.06)
            self.assertLess(abs(statistics.correlation(reds, greens)), 0.1)
            # Only Starling lets a start past 1 keep the colour full for a while.
            self.assertEqual(any(item["color"][0] == 1 for item in self.items(0.2)[0]), form == "pex")

    def test_an_angle_of_more_than_a_turn_covers_its_overlap_twice(self) -> None:
        self.emitter("plist", maxParticles=3000, speed=10, angleVariance=270)
        left = [place(item).real < 0 for item in self.items(1.9)[0]]
        self.assertAlmostEqual(statistics.mean(left), 2 / 3, delta=0.04)

    def test_the_count_stays_at_max_particles_with_nothing_dropped(self) -> None:
        for form, life in (("plist", 0), ("plist", 0.2), ("plist", 2), ("pex", 0), ("pex", 0.2)):
            self.emitter(form, maxParticles=600, particleLifespan=life, particleLifespanVariance=2)
            for items in self.items(*((4, 6) if life == 2 else (0.5, 1.2, 2, 6))):
                self.assertAlmostEqual(len(items), 600, delta=60)

    def test_duration_and_rate(self) -> None:
        cases: tuple[tuple[Keys, Any], ...] = (
            ({"duration": 0.5}, 30), ({"duration": 0.01, "maxParticles": 1200}, 10),
            ({"duration": 0.01, "particleLifespan": 0, "particleLifespanVariance": 1e4}, 60),
            ({"emissionRate": 40}, 40), ({"maxParticles": 7}, 3))
        for keys, expected in cases:
            self.emitter("plist", **keys)
            self.assertAlmostEqual(len(self.items(1)[0]), expected, delta=expected // 10)
        self.emitter("plist", maxParticles=1)
        self.assertEqual([len(items) for items in self.items(1, 3, 5, 7)], [0, 1, 0, 1])
        self.assertIn("shows nothing", self.emitter("plist", particleLifespan=0))

    def test_young_and_old_are_shuffled_where_the_order_shows(self) -> None:
        for variance, destination, is_shuffled in ((1, 771, True), (0, 771, False), (1, 1, False)):
            self.emitter("plist", speed=100, particleLifespanVariance=variance, blendFuncDestination=destination)
            flown = [abs(place(item)) for item in self.items(4)[0]]
            self.assertEqual(flown != sorted(flown, reverse=True), is_shuffled)

    def test_blend_pairs_give_opengls_colours(self) -> None:
        self.paint("t.png", 255, 204, 153, 153)
        texel, tint, behind = (0.6, 0.48, 0.36), (0.8, 1.0, 0.6), (64 / 255, 96 / 255, 128 / 255)
        for pair in ((1, 771), (770, 1), (770, 771), (1, 1), (770, 772), (772, 771), (771, 1), (771, 771), (768, 1),
                     (769, 771), (0, 771), (775, 1), (1, 769), (774, 771)):
            alpha = 1 if pair == (774, 771) else 0.4
            told = self.emitter("plist", blendFuncSource=pair[0], blendFuncDestination=pair[1], **color("startColor", *tint, alpha),
                                **color("finishColor", *tint, alpha))
            self.assertEqual(told, "")
            for shown, texture, own, screen in zip(self.centre(), texel, tint, behind):
                light, cover = texture * own * (alpha if pair == (1, 771) else 1), 0.6 * alpha
                factors = {0: 0, 1: 1, 768: light, 769: 1 - light, 770: cover, 771: 1 - cover, 772: 1, 774: screen, 775: 1 - screen}
                self.assertAlmostEqual(shown, 255 * min(light * factors[pair[0]] + screen * factors[pair[1]], 1), delta=2, msg=pair)
        self.assertIn("no blend equals the factors 770 and 0", self.emitter("plist", blendFuncSource=770, blendFuncDestination=0))
        self.emitter("pex", blendFuncSource="SOURCE_ALPHA", blendFuncDestination="ONE")
        self.assertEqual(self.result()["elements"][0]["blend"], "additive")

    def test_which_texture_wins(self) -> None:
        red, white = (255, 0, 0), (255, 255, 255)
        data = self.paint("red.png", *red, 255)
        for form, name, expected in (("plist", "C:\\art\\T.png", white), ("plist", "gone.png", red), ("pex", "t.png", red)):
            self.assertEqual((self.emitter(form, textureFileName=name, textureImageData=data), self.centre()), ("", expected))
        cases: tuple[tuple[Keys, str], ...] = (
            ({}, '"gone.png" is missing'), ({"textureImageData": data[:40]}, "the embedded texture"))
        for keys, cause in cases:
            self.assertIn(cause, self.emitter("plist", textureFileName="gone.png", **keys))
            self.assertIn(cause, self.result()["comment"])
            self.assertEqual(self.result()["elements"][0]["texture"], "builtin:glow")
        self.paint("e_particle.png", *red, 255)
        self.assertIn('"e_particle.png" is used', self.emitter("pex", textureFileName="texture.png"))
        self.assertEqual(self.centre(), red)

    def test_keys_in_any_case_and_keys_that_are_left_out(self) -> None:
        text = pex({**PLAIN, "textureFileName": "t.png", "FinishParticleSizeVariance": 4, "fadeInTime": 0.5, "speed": "fast"})
        told = self.convert("e.pex", text.replace("Lifespan", "LifeSpan"))
        element = self.result()["elements"][0]
        self.assertEqual((element["lifetime"], element["size"]["max"]), (2, {"keys": [[0, 10], [1, 14]]}))
        self.assertRegex(told, r'speed is "fast".*\n.*leaves them out: fadeInTime\n$')

    def test_what_is_no_emitter(self) -> None:
        self.assertIn("emitterType is 7", self.convert("e.plist", plist({**PLAIN, "emitterType": 7}), 1))
        self.assertIn("maxParticles", self.convert("e.pex", pex({"speed": 1}), 1))


if __name__ == "__main__":
    unittest.main()
