"""Effekseer's projects as wholes: inputs, sounds, versions, what is left out, limits and names."""
import math
import re
import unittest
from typing import Any

from efkproj import *


def dynamic(*scripts: str, inputs: Vector = (0, 0, 0, 0)) -> Keys:
    return {"Inputs": {"DynamicInput": [{"Input": each} for each in inputs]},
            "Equations": {"DynamicEquation": [{"Name": f"script{i}", "Code": code} for i, code in enumerate(scripts)]}}


def steered(number: Number, equation: int) -> Keys:
    return drawn(number) | {"DynamicEquationMin": equation, "DynamicEquationMax": equation}


def sound(path: str, **keys: Any) -> Keys:
    return {"SoundValues": {"Type": 1, "Sound": {"Wave": path, **keys}}}


class InputsTest(EffekseerCase):
    def test_equations_read_constants_whose_defaults_are_the_inputs(self) -> None:
        self.load(node("placed", {"LocationValues": {"Fixed": {"Location": xyz(1, 2, 3) | {"DynamicEquation": 0}}}}),
                  node("grown", births(2), {"ScalingValues": {"Fixed": {"Scale": xyz(2, 3, 1) | {"DynamicEquation": 1}}}}),
                  node("flown", {"LocationValues": {"Type": 1, "PVA": {"Velocity": drawn_xyz(0.1, 0.2, 0) | {
                      "DynamicEquationMin": 1, "DynamicEquationMax": 1}}}}),
                  Dynamic=dynamic("half = @In0 / 2\n@O.x = @P.x + half\n@O.y = @P.y - (half - @In3) * 2\n@O.z = sin(@In1)",
                                  "@O = @P * @In1", inputs=(4, 0.5, 0, 3)))
        for options, (a, b, c) in (((), (4, 0.5, 3)), (("--set", "input0=-2", "--set", "input1=2"), (-2, 2, 3))):
            frame = self.play(10, *options)[10]
            self.assert_near(self.only(frame, "placed")["position"], (1 + a / 2, 2 - (a / 2 - c) * 2, math.sin(b)))
            self.assert_near(shown(frame, "grown")[0]["size"], (2 * b, 3 * b))
            self.assert_near(self.only(frame, "flown")["position"], (b, 2 * b, 0))

    def test_equations_for_births_and_lives(self) -> None:
        self.load(node("burst", births(2), common(MaxGeneration={"DynamicEquation": 0})),
                  node("flow", births(2, 2), common(MaxGeneration={"DynamicEquation": 0})),
                  node("spaced", births(3), common(GenerationTime=steered(2, 0))),
                  node("late", common(GenerationTimeOffset=steered(2, 0))),
                  node("brief", births(2), common(Life=steered(4, 0))),
                  Dynamic=dynamic("@O.x = @P.x * @In0", inputs=(1, 0, 0, 0)))
        played = self.play(20, "--set", "input0=3")
        for name, firsts, last in (("burst", [0] * 6, 20), ("flow", range(0, 12, 2), 20), ("spaced", (0, 6, 12), 20),
                                   ("late", [6], 20), ("brief", [0, 0], 11)):
            self.assertEqual([len(shown(frame, name)) for frame in played],
                             [sum(first <= now <= last for first in firsts) for now in range(21)], name)

    def test_a_script_that_is_not_understood_leaves_the_number(self) -> None:
        scripts = ("@O.x = unknown(@In0)", "@O.x = (1", '@O.x = 1", "enabled": "', "@O.x = " + "1 + " * 300 + "1")
        told = self.load(*(node(f"n{i}", {"LocationValues": {"Fixed": {"Location": xyz(1, 2, 3) | {"DynamicEquation": i}}}})
                           for i in range(len(scripts))), Dynamic=dynamic(*scripts))
        frame = self.play(0)[0]
        for i in range(len(scripts)):
            self.assertIn(f'n{i}: the equation "script{i}"', told)
            self.assert_near(self.only(frame, f"n{i}")["position"], (1, 2, 3))


class SoundTest(EffekseerCase):
    def test_each_item_sounds_a_cue_after_its_delay(self) -> None:
        told = self.load(node("one", EMPTY, after(2), at(1, 2, 3), sound("Sound\\boom.wav", Delay=drawn(3), Volume=drawn(0.5))),
                         node("many", births(3, 4), sound("tick.wav")), node("mute", {"SoundValues": {"Sound": {"Wave": "no.wav"}}}))
        cues = [(now, event["name"], event["value"], event["position"])
                for now, frame in enumerate(self.play(12)) for event in frame["events"]]
        self.assertEqual(cues, [(0, "tick", 1, [0, 0, 0]), (4, "tick", 1, [0, 0, 0]), (5, "boom", 0.5, [1, 2, 3]), (8, "tick", 1, [0, 0, 0])])
        self.assertIn("boom.wav", told)


class VersionsTest(EffekseerCase):
    def test_one_effect_as_three_versions_store_it(self) -> None:
        self.paint("t.png", [RED, WHITE])
        book = {"Size": xyz(4, 4), "FrameLength": {"Value": 5}, "FrameCountX": 2}
        gravity, tint, keys = {"Gravity": xyz(0, -0.002, 0)}, rgba(0, 102, 204), {"X": curve((0, 0), (20, 4))}
        look = {"ColorTexture": "t.png", "AlphaBlend": 2}

        def moving(curves: Keys) -> Keys:
            return {"LocationValues": {"Type": 3, "LocationFCurve": {"FCurve": {"Keys": curves}}}}
        older = node("n", figure(SPRITE, ColorAll_Fixed=tint), material(UV=2, UVAnimation=book), moving(keys),
                     {"LocationAbsValues": {"Type": 1, "Gravity": gravity}})
        newest = node("n", colored(Fixed=tint), material(UV=2, UVAnimation={"AnimationParams": book}, **look),
                      moving(keys | {"Timeline": 0}), field(8, Gravity=gravity))
        for version, form, parts in (("0.7CTP1", 2, (older, figure(SPRITE, **look), common(GenerationTimeOffset=2))),
                                     ("1.43d", 3, (older, material(**look), after(2))), ("1.70e", 3, (newest, after(2)))):
            self.assertEqual(self.load(node("n", life(50), *parts), version=version, Version=form), "")
            item = self.only(self.play(12)[12], "n")
            self.assert_near([*item["position"], *item["color"], *item["uv"], item["additive"]],
                             [2, -0.11, 0, 0, 0.4, 0.8, 1, 0.5, 0, 1, 1, 1], 0.02, version)

    def test_what_older_versions_called_otherwise(self) -> None:
        self.paint("t.png", [RED])
        (self.folder / "m.efkmodel").write_bytes(efkmodel((0, 0, 0), (0, 2, 0), (2, 0, 0)))
        stripe = {"DrawingValues": {"Type": RIBBON, "Stripe": {"Position": 1, "Position_Fixed_R": 3}}}
        nodes = (node("stripe", stripe, births(2, 1), flying(0, 1, 0)), node("lens", material(ColorTexture="t.png", Distortion=True)),
                 node("model", figure(MODEL, Model="m.efkmodel"), material(ColorTexture="t.png")))
        for version, is_old in (("1.40", True), ("1.70", False)):
            self.load(*nodes, version=version)
            frame = self.play(1)[1]
            self.assertEqual(max(vertex["position"][0] for vertex in self.only(frame, "stripe")["vertices"]), 3)
            self.assertEqual(("distortion" in self.only(frame, "lens"), "lit" in self.only(frame, "model")), (is_old, is_old))

    def test_an_efkefc_gives_what_its_xml_does(self) -> None:
        text = project(node("火花", {"LocationValues": {"Fixed": {"Location": {"DynamicEquation": 0}}}}, children=[node("n", figure(RING))]),
                       Dynamic=dynamic("@O.x = @In0\n@O.y = 2 * @In1\n"))
        self.convert("e.efkproj", text)
        expected = self.result()
        self.convert("e.efkefc", packed(text))
        self.assertEqual(self.result(), expected)
        self.assert_near(self.only(self.play(0, "--set", "input0=3", "--set", "input1=4")[0], "火花")["position"], (3, 8, 0))

    def test_a_later_version_is_named(self) -> None:
        self.assertIn("Effekseer 1.80", self.load(node("n"), version="1.80"))
        self.assertIn("Effekseer 1.80", self.result()["comment"])

    def test_a_later_version_groups_the_times_of_births(self) -> None:
        self.load(node("n", births(3), common(Generation={"GenerationTime": drawn(2), "GenerationTimeOffset": drawn(1)})), version="1.80")
        self.assertEqual([len(shown(frame, "n")) for frame in self.play(6)], [0, 1, 1, 2, 2, 3, 3])


class NotesTest(EffekseerCase):
    def assert_noted(self, told: str, name: str, words: str) -> None:
        self.assertRegex(told, rf"warning: {name}: .*{re.escape(words)}")
        comments = [element.get("comment", "") for element in self.result()["elements"] if element["name"].split(" ")[0] == name]
        self.assertIn(words, " ".join(comments) if comments else self.result()["comment"].partition(f"{name}: ")[2])

    def test_what_is_left_out_is_named_with_its_node(self) -> None:
        cases: dict[str, Keys] = {
            "triggers": common(TriggerParam={"ToStartGeneration": 1}),
            "steer": common(LocationEffectType=5),
            "level of detail": common(LodParameter={"MatchingLODs": 1}),
            "NURBS curve": {"LocationValues": {"Type": 4}},
            "kind of force field": field(99),
            "kill rule": {"KillRulesValues": {"Type": 1}},
            "GPU particles": {"GpuParticles": {"Enabled": True}},
            "collisions": {"CollisionsValues": {"IsSceneCollisionEnabled": True}},
            "fire.efkmat": material(Material=128, MaterialFile={"Path": "fire.efkmat"}),
            "sorted by depth": {"DepthValues": {"ZSort": 1}},
            "does not grow with its scale": {"DepthValues": {"DepthOffset": 1, "IsDepthOffsetChangedDependingOnParticleScale": True}},
            "nothing in it is shown": {"IsRendered": False}}
        told = self.load(node("plain", births(5, 2), flying(0, 1, 0)), *(node(f"n{i}", keys) for i, keys in enumerate(cases.values())))
        for i, words in enumerate(cases):
            self.assert_noted(told, f"n{i}", words)
        self.assertNotIn("plain", told)
        self.assertNotIn("comment", self.result()["elements"][0])

    def test_a_tracks_smoothing_and_clock_are_named_where_they_were_chosen(self) -> None:
        self.paint("t.png", [RED])
        track = node("", figure(TRACK), births(3, 1), flying(0, 1, 0), material(ColorTexture="t.png"))
        moving = material(UV=3, UVScroll={"Size": drawn_xyz(1, 1), "Speed": drawn_xyz(0, 1)})
        chosen = {"DrawingValues": {"TrailSmoothing": 0, "TrailTimeSource": 0}}
        self.assertEqual(self.load(node("n", track, moving)), "")
        told = self.load(node("n", track, moving, chosen))
        self.assert_noted(told, "n", "smoothing")
        self.assert_noted(told, "n", "oldest item")
        self.assertNotIn("oldest item", self.load(node("n", track, chosen)))
        self.assert_noted(self.load(node("n", track, moving), version="1.62"), "n", "oldest item")

    def test_what_is_left_out_of_the_whole_is_named(self) -> None:
        told = self.load(node("n", sound("a.wav", Pitch=drawn(1))), node("m", figure(MODEL, Model="gone.fbx")),
                         Behavior={"Magnification": 10}, Global={"RandomSeed": 3})
        self.assert_noted(told, "a", "pitch")
        for words in ("magnification", "random seed", "1 of its nodes is off"):
            self.assertIn(words, told)
            self.assertIn(words, self.result()["comment"])

    def test_a_hidden_node_still_carries_its_children(self) -> None:
        self.assertEqual(self.load(node("hidden", {"IsRendered": False}, at(1, 2, 3), children=[node("child")])), "")
        frame = self.play(0)[0]
        self.assertEqual((shown(frame, "hidden"), self.only(frame, "child")["position"]), ([], [1, 2, 3]))

    def test_missing_and_damaged_files_are_named_for_each_node_and_the_rest_plays(self) -> None:
        (self.folder / "bad.png").write_bytes(b"\x89PNG\r\n\x1a\n")
        (self.folder / "bad.efkmodel").write_bytes(efkmodel((0, 0, 0), (0, 2, 0), (2, 0, 0))[:-5])
        cases = {"sprite": (material(ColorTexture="gone.png"), "gone.png"), "again": (material(ColorTexture="gone.png"), "gone.png"),
                 "ribbon": (node("", figure(RIBBON), births(3, 1), flying(0, 1, 0), material(ColorTexture="bad.png")), "bad.png"),
                 "model": (figure(MODEL, Model="gone.fbx"), "gone.efkmodel"), "cut": (figure(MODEL, Model="bad.efkmodel"), "cut short"),
                 "spawn": ({"GenerationLocationValues": {"Type": 2, "Model": {"Model": "gone.fbx"}}}, "gone.efkmodel")}
        told = self.load(*(node(name, keys) for name, (keys, _) in cases.items()))
        frame = self.play(2)[2]
        for name, (_, words) in cases.items():
            self.assert_noted(told, name, words)
            self.assertEqual(len(shown(frame, name)), 0 if name in ("model", "cut") else 1, name)
        self.load(node("alone", cases["model"][0]))
        self.assertEqual(len(self.play(0)[0]["meshes"]), 1, "a stand-in shows where nothing else would")


class LimitsTest(EffekseerCase):
    def nested(self, levels: int, *parts: Keys) -> Keys:
        return node(f"level{levels}", at(1, 0, 0), *parts, children=[self.nested(levels - 1, *parts)] if levels > 1 else [])

    def test_the_deepest_and_the_widest_tree_play(self) -> None:
        # A field makes each node particles, which take two levels of elements.
        self.load(self.nested(15, field(3), figure(RING)))
        self.assertEqual(max(vertex["position"][0] for vertex in self.only(self.play(0)[0], "level1")["vertices"]), 15 + 2)
        self.load(*[node("n")] * 1000)
        self.assertEqual(len(shown(self.play(0)[0], "n")), 1000)

    def test_one_more_is_refused(self) -> None:
        for text in (project(self.nested(16)), project(*[node("n")] * 1001)):
            self.assertIn("more than 1000 nodes, or 15 levels", self.convert("e.efkproj", text, 1))

    def test_numbers_beyond_reason_still_load(self) -> None:
        for number in (1e30, -1e30):
            wild = node("", at(number, 0, 0), scaled(number, 1, 1), rotated(0, number, 0), life(number), after(number),
                        material(FadeInType=1, FadeIn={"Frame": number}, EmissiveScaling=number), field(7, Power=number))
            self.convert("e.efkproj", project(node("sprite", wild), node("ring", wild, figure(RING, VertexCount=number))))
            self.assertTrue(self.play(0)[0]["alive"])


class NamesTest(EffekseerCase):
    def test_any_name_stays_text(self) -> None:
        names = ['", "enabled": false, "x": "', "*/ void main() {} /*", "two\nlines\tand\\", "#define color", "../../up", "C:\\con",
                 "%s%n", "炎のリング", "שלום 🔥", "あ" * 100, "origin", "twin", "twin", "TWIN", ".", ""]
        places = [(3 * (i % 4) - 4.5, 3 * (i // 4) - 4.5) for i in range(len(names))]
        # Corner colours give each a snippet of its own, the trigger a warning, and the child needs its name as a parent.
        told = self.load(*(node(name, at(*places[i], 0), common(TriggerParam={"ToRemove": 1}), figure(
            SPRITE, Color=1, **{f"Color_Fixed_{corner}": rgba(10 * i, 255, 0) for corner in ("LL", "LR", "UL", "UR")}),
            children=[node(name, at(1, 0, 0))]) for i, name in enumerate(names)))
        picture = self.look()
        self.assertEqual([(seen(picture, x, y), seen(picture, x + 1, y)) for x, y in places],
                         [((10 * i, 255, 0), WHITE) for i in range(len(names))])
        self.assertEqual([": warning: " in line for line in told.splitlines()], [True] * len(names))
        kept = [element["name"] for element in self.result()["elements"]]
        for name in (*names[:2], *names[3:9]):
            self.assertIn(name, kept)
        files = [path for path in self.folder.rglob("*") if path.suffix == ".glsl"]
        self.assertEqual(len({path.name.lower() for path in files}), len(names))
        for path in files:
            self.assertEqual(path.parent, self.out.parent)
            self.assertNotRegex(path.name, r'^\.|[\x00-\x1f"*:<>?\\|]')
            self.assertNotRegex(path.read_text(encoding="utf-8"), "main|define|enabled")


if __name__ == "__main__":
    unittest.main()
