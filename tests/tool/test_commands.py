"""Runs each command that needs no window."""
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from driver import TOOL
from pixels import Picture, read_png
from slider import write_slider

CARD: dict[str, Any] = {"type": "billboard", "size": 4, "color": "#ff0000"}
POWER = {"power": {"register": "c0.x", "default": 1}}
GROWING = {**CARD, "size": {"value": 4, "bind": "power", "mode": "multiply"}}
FLYING = {**CARD, "duration": "4f", "offset": {"keys": [[0, [0, 0]], [1, [8, 0]]]}}


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(suffix=" é%s")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def effect(self, *elements: dict[str, Any], name: str = "e.json", **top: Any) -> None:
        named = [{"name": f"e{i}", **element} for i, element in enumerate(elements)]
        (self.folder / name).write_text(json.dumps({"version": 1, **top, "elements": named}))

    def run_tool(self, words: str, status: int = 0, text: str = "") -> "subprocess.CompletedProcess[str]":
        environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        done = subprocess.run([TOOL, *words.split()], input=text, capture_output=True, encoding="utf-8",
                              cwd=self.folder, env=environment, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done

    def trace(self, text: str, options: str = "") -> list[Any]:
        return [json.loads(line) for line in self.run_tool(f"trace e.json {options}", text=text).stdout.splitlines()]

    def render(self, options: str) -> Picture:
        self.run_tool(f"render e.json --out out.png {options}")
        return read_png(self.folder / "out.png")

    def test_help_and_mistakes_on_the_command_line(self) -> None:
        self.assertRegex(self.run_tool("--version").stdout, r"^afterglow \d+\.\d+\.\d+\n$")
        for command in ("play", "new", "check", "render", "trace", "profile"):
            self.assertIn(command, self.run_tool("--help").stdout)
            self.assertIn(f"Usage: afterglow {command}", self.run_tool(f"{command} --help").stdout)
        for words, message in (("paly", "paly"), ("check", "usage"), ("trace e.json --zoom 2", "--zoom"),
                               ("render e.json --size 0x4", "640x360"), ("render e.json --frames 1.5", "whole number"),
                               ("render e.json --background red", "#rrggbb"), ("trace e.json --set a=nan", "power=2")):
            self.assertIn(message, self.run_tool(words, 2).stderr)

    def test_ghosts_copy_a_character_as_its_looping_clip_had_it(self) -> None:
        self.effect({"type": "afterimage", "interval": 0.75, "lifetime": 9})
        for z in (0, 1):
            write_slider(self.folder / "c.gltf", z)
            for clip, axis in (("", 0), ("--clip up", 1)):
                copies = self.trace('{"dt": 0.25}\n' * 8, f"--character c.gltf {clip}")[-1]["figures"]
                self.assertEqual([round(copy["least"][axis]) for copy in copies], [0, 45, 30])
        self.assertIn('no clip "run"; it has "right", "up"', self.run_tool("trace e.json --character c.gltf --clip run", 1).stderr)
        self.assertIn("none.glb", self.run_tool("trace e.json --character none.glb", 1).stderr)
        self.assertIn("--character", self.run_tool("trace e.json --clip up", 2).stderr)

    def test_a_character_is_the_actor_and_the_camera_fits_it(self) -> None:
        self.effect()
        Picture(1, 1, bytes([0, 255, 0, 255])).save(self.folder / "green.png")
        for z in (0, 1):
            write_slider(self.folder / "c.gltf", z, "green.png")
            options = "--character c.gltf --frames 31 --size 100x100"
            picture = self.render(f"{options} --zoom 1")
            self.assertEqual((picture.count(0, 255, 0), picture.crop(80, 40, 10, 10).count(0, 255, 0)), (100, 100))
            self.assertEqual(self.render(f"{options} --zoom 1 --no-actor").count(0, 255, 0), 0)
            self.assertAlmostEqual(self.render(options).crop(70, 0, 30, 100).count(0, 255, 0), 23 * 23, delta=50)

    def test_the_actor_is_a_takes_own_figure_until_the_next_pose(self) -> None:
        self.effect()
        square = {"vertices": [[x, y, 0, 0, 255, 0, 0, 255] for x in (0, 6) for y in (0, 6)], "indices": [0, 1, 2, 1, 2, 3]}
        lines = [{"pose": {"size": 4}, "figure": {"batches": [square]}}, {}, {"pose": {}}]
        (self.folder / "take").write_text("".join(json.dumps(line) + "\n" for line in lines))
        for frames, red, white in ((1, 36, 0), (2, 36, 0), (3, 0, 16)):
            picture = self.render(f"--input take --frames {frames} --size 20x20 --zoom 1")
            self.assertEqual((picture.count(255, 0, 0), picture.count(255, 255, 255)), (red, white))

    def test_profile_counts_a_characters_triangles(self) -> None:
        self.effect({"type": "clones", "count": 3, "delay": 0.05}, dimensions=3)
        character = Path(__file__).resolve().parents[2] / "effects/art/runner.glb"
        shutil.copy(character, self.folder)
        cost = json.loads(self.run_tool("profile e.json --character runner.glb --instances 1 --json").stdout)
        self.assertGreater(cost["triangles"], 3 * 1000)

    def test_supersampling_smooths_an_edge(self) -> None:
        self.effect({**CARD, "size": 3, "offset": [0, 2]})
        picture = self.render("--size 8x8 --zoom 1 --background #000000 --supersample 2")
        self.assertEqual([picture.at(x, 1)[0] for x in range(8)], [0, 0, 128, 255, 255, 128, 0, 0])

    def test_new_makes_a_good_effect_and_never_overwrites(self) -> None:
        self.run_tool("new e.json")
        self.assertGreater(len(self.trace("{}\n" * 9)[-1]["items"]), 5)
        (self.folder / "e.json").write_text("mine")
        self.assertIn("exists", self.run_tool("new e.json", 1).stderr)
        self.assertEqual((self.folder / "e.json").read_text(), "mine")

    def test_check_prints_programs_only_when_asked(self) -> None:
        self.effect({**CARD, "opacity": {"bind": "c2.z", "mode": "replace"}})
        self.assertEqual(self.run_tool("check e.json").stdout, "")
        printed = self.run_tool("check --programs e.json").stdout
        self.assertRegex(printed, r"(?s)^# e\.json: .*DRAW:\n.* = c2\.z\n.* = CLAMP\(s\d+, 0, 1\)\n")

    def test_check_skips_a_schema(self) -> None:
        self.effect(CARD)
        (self.folder / "effect.schema.json").write_text('{"type": "object"}')
        self.assertRegex(self.run_tool("check effect.schema.json e.json").stderr, r"^effect\.schema\.json: note: .*\n$")
        self.run_tool("check missing.schema.json", 1)

    def test_check_reports_every_file_and_compiles_snippets(self) -> None:
        self.effect(CARD)
        self.effect({**CARD, "sise": 1}, name="typo.json")
        self.effect({**CARD, "shader": "bad.glsl"}, name="shaded.json")
        (self.folder / "bad.glsl").write_text("// a comment\nthis is not GLSL;\n")
        self.assertEqual(self.run_tool("check e.json").stderr, "")
        errors = self.run_tool("check typo.json e.json shaded.json none.json", 1).stderr
        self.assertRegex(errors, r'(?s)typo\.json:1:\d+: error: .*"size".*bad\.glsl:2.*none\.json')

    def test_check_warns_of_an_idle_key_where_an_error_would_be(self) -> None:
        text = '\ufeff{"version": 1, "elements": [\r\n{"name": "é", "type": "particles", "bursts": [{}, {"%s": 2}]}]}'
        (self.folder / "e.json").write_text(text % "repeet", encoding="utf-8")
        place = self.run_tool("check e.json", 1).stderr.split(" ")[0]
        (self.folder / "e.json").write_text(text % "repeat", encoding="utf-8")
        self.assertEqual(self.run_tool("check e.json").stderr,
                         f"{place} warning: elements[0].bursts[1].repeat: a burst repeats only with `every`\n")
        self.assertEqual(self.run_tool("trace e.json", text="{}").stderr, "")

    def test_the_gallery_and_the_template_check_clean(self) -> None:
        shutil.copytree(Path(__file__).parents[2] / "effects", self.folder, dirs_exist_ok=True)
        self.run_tool("new e.json")
        names = [path.name for path in self.folder.glob("*.json") if ".schema" not in path.name]
        self.assertEqual(self.run_tool(f"check {' '.join(names)}").stderr, "")

    def test_a_take_cut_short_plays_its_whole_lines(self) -> None:
        self.effect(CARD)
        first, last = '{"pose": {"position": [2, 0]}}\n', '{"comment": "}\\"}", "pose": {"position": [9, 9]}}'
        for size in range(1, len(last), 3):
            done = self.run_tool("trace e.json", text=first + last[:size] + "\0" * (size % 2 * 99))
            self.assertRegex(done.stderr, r"^<stdin>:2:1: warning: .*cut short.*\n$")
            self.assertEqual(len(done.stdout.splitlines()), 1)
        self.assertEqual(len(self.trace(first + last + "\0\0")), 2)
        self.assertEqual(self.run_tool("trace e.json", text=first + last).stderr, "")
        for ending in (last[:-1], last[:5] + "\0" * 4096, "\0"):
            (self.folder / "take").write_text(first + ending)
            self.assertEqual(self.render("--input take --size 4x4 --zoom 1 --no-actor").count(255, 0, 0), 8)
        for ending in (last[:-1] + "\n{}", "\0\n{}", '{"dt": }', "nonsense"):
            (self.folder / "take").write_text(first + ending)
            for command in ("trace e.json", "render e.json --out out.png"):
                self.assertRegex(self.run_tool(f"{command} --input take", 1).stderr, r"^take:2:\d+: error: ")

    def test_an_image_stands_in_for_a_texture_that_only_the_game_has(self) -> None:
        self.effect({"type": "clones", "count": 1, "delay": 0})
        Picture(2, 1, bytes([255, 0, 0, 255, 0, 0, 255, 255])).save(self.folder / "hero.PNG")
        for texture, told in (("game:", "warning: .* lent"), ("game:hero", "warning: .* lent"), ("lost.png", "lost.png")):
            line = json.dumps({"pose": {"texture": texture, "size": 4, "uv": [0.5, 0, 1, 1]}})
            (self.folder / "take").write_text(f"{{}}\n{line}\n{line}\n")
            for command in ("trace e.json --input take", "render e.json --input take --out out.png --size 8x8 --zoom 1"):
                self.assertRegex(self.run_tool(command).stderr, rf"^take:2:.*{told}.*--sheet.*\n$")
                self.assertEqual(self.run_tool(f"{command} --sheet hero.PNG").stderr, "")
            self.assertEqual(read_png(self.folder / "out.png").count(0, 0, 255), 16)
        self.assertRegex(self.run_tool("trace e.json --sheet take", 1).stderr, "^take: error: .*PNG")

    def test_what_the_game_lent_to_a_figure_is_asked_for(self) -> None:
        self.effect({"type": "clones", "count": 1, "delay": 0})
        batch = {"texture": "game:atlas", "vertices": [[0, 0], [9, 0], [0, 9]], "indices": [0, 1, 2]}
        cases: list[tuple[dict[str, object], str]] = [
            ({"batches": [batch]}, "texture .* --sheet"),
            ({"meshes": [{"mesh": "builtin:cube", "texture": "game:"}]}, "texture .* --sheet"),
            ({"meshes": [{"mesh": "game:body"}]}, "mesh .* --character\n.*mesh 0 has not been lent.*")]
        for figure, told in cases:
            line = json.dumps({"pose": {}, "figure": figure})
            (self.folder / "take").write_text(f"{{}}\n{line}\n{line}\n")
            for command in ("trace e.json --input take", "render e.json --input take --out out.png --size 8x8 --zoom 1"):
                self.assertRegex(self.run_tool(command).stderr, rf"^take:2:1: warning: a {told}\n$")

    def test_render_shows_nothing_of_a_shift(self) -> None:
        self.effect({**CARD, "position": [-9, 4]}, {"type": "afterimage", "color": "#00ff00"})
        for name, by in (("plain", 0), ("shifted", -500)):
            lines = [{"pose": {"position": [0, 0], "size": 4}}, {"shift": [by, by], "pose": {"rotation": 0}},
                     {"pose": {"position": [by + 10, by]}}]
            (self.folder / name).write_text("\n".join(map(json.dumps, lines)))
        for view in ("--size 32x16", "--size 32x16 --zoom 1"):
            picture = self.render(f"--input shifted {view}")
            self.assertTrue(picture.count(255, 0, 0) and picture.count(255, 255, 255))
            self.assertTrue(picture == self.render(f"--input plain {view}"))

    def test_a_line_is_shown_at_its_share_of_the_update(self) -> None:
        self.effect({**CARD, "offset": [0, 4]})
        take = '{"pose": {"size": 4}}\n{"pose": {"position": [8, 0]}, "between": 0.25}\n'
        self.assertEqual([line["items"][0]["position"][0] for line in self.trace(take + "{}")], [0, 2, 8])
        (self.folder / "take").write_text(take)
        column = self.render("--input take --size 24x12 --zoom 1").crop(12, 0, 4, 12)
        self.assertEqual((column.count(255, 0, 0), column.count(255, 255, 255)), (16, 16))

    def test_a_style_comes_from_the_take_unless_it_is_held(self) -> None:
        self.effect(CARD)
        take = '{"style": {"scale": 2, "hue": 120}}\n{"style": {"tint": [1, 1, 1, 0.2]}}'
        for options, size in (("", 8), ("--set style.scale=3", 12)):
            item = self.trace(take, options)[1]["items"][0]
            self.assertEqual((item["size"], item["color"]), ([size, size], [0, 1, 0, 0.2]))

    def test_render_fits_a_mesh_wherever_its_vertices_are(self) -> None:
        model: dict[str, Any] = {"type": "model", "mesh": "m.obj", "color": "#ff0000"}
        turned: dict[str, Any] = {**model, "angles": [20, 30, 100], "rotation": 40, "size": [-2, 1]}
        particle: dict[str, Any] = {**turned, "type": "particles", "bursts": [{"count": 1}]}
        ghost: dict[str, Any] = {"type": "afterimage", "color": "#ff0000"}
        (self.folder / "take").write_text('{"pose": {"mesh": "m.obj", "rotation": 70, "scale": [-1, 1]}}')
        for element, dimensions, unit, away in ((model, 3, 1, 60), (model, 3, 1e4, 0), (model, 3, 1e-6, 5),
                                                (model, 2, 1, 900), (turned, 3, 1, 60), (turned, 2, 1, 60),
                                                (particle, 3, 1, 60), (ghost, 3, 1, 60)):
            with self.subTest(element=element, dimensions=dimensions, unit=unit):
                corners = ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1))
                lines = ["v " + " ".join(f"{(x + away) * unit:.9f}" for x in corner) for corner in corners]
                (self.folder / "m.obj").write_text("\n".join(lines) + "\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
                self.effect(element, dimensions=dimensions)
                options = "--size 64x64 --frames 1 --no-actor --floor none --bloom 0"
                picture = self.render(options + " --input take" * (element is ghost))
                self.assertGreater(picture.count(255, 0, 0), 100)
                self.assertEqual(picture.crop(1, 1, 62, 62).count(255, 0, 0), picture.count(255, 0, 0))

    def test_a_gallery_effect_is_found_by_name_from_an_installed_copy(self) -> None:
        self.effect(CARD)
        for folder in ("bin", "share/afterglow/effects"):
            (self.folder / folder).mkdir(parents=True)
        (self.folder / "e.json").rename(self.folder / "share/afterglow/effects/card.json")
        copy = shutil.copy(TOOL, self.folder / "bin")
        self.assertIn(b'"element": "e0"', subprocess.check_output([copy, "trace", "card"], input=b"{}"))

    def test_play_without_a_display_points_to_render(self) -> None:
        self.effect(CARD)
        self.assertIn("afterglow render", self.run_tool("play e.json", 1).stderr)

    def test_trace_reads_takes_as_they_are_saved(self) -> None:
        name = 'q"\\\n%sé'
        self.effect({**GROWING, "name": name}, constants=POWER)
        lines = self.trace('\ufeff{"set": {"power": 0.1}}\r\n\r\n  \n{"dt": 0.5' + " " * 200_000 + "}")
        self.assertEqual([line["time"] for line in lines], [0, 0.5])
        self.assertEqual((lines[1]["items"][0]["element"], lines[1]["items"][0]["size"]), (name, [0.4, 0.4]))
        done = self.run_tool("trace e.json", 1, '{}\n\n{"dt": }\n{}\n')
        self.assertRegex(done.stderr, r"<stdin>:3:\d+: error: ")
        self.assertEqual(len(done.stdout.splitlines()), 1)

    def test_trace_lists_ribbons_meshes_and_events_and_follows_the_seed(self) -> None:
        self.effect({"type": "ribbon", "form": "beam", "segments": 2}, {"type": "model"}, {"type": "cue", "value": 3},
                    {"type": "particles", "bursts": [{"time": 0, "count": 1}], "size": {"min": 1, "max": 99}})
        line = self.trace("{}", "--seed 1")[0]
        self.assertEqual([(ribbon["element"], ribbon["triangles"]) for ribbon in line["ribbons"]], [("e0", 4)])
        self.assertEqual([mesh["element"] for mesh in line["meshes"]], ["e1"])
        self.assertEqual([(event["name"], event["value"]) for event in line["events"]], [("e2", 3)])
        self.assertEqual(self.trace("{}", "--seed 1")[0], line)
        self.assertNotEqual(self.trace("{}", "--seed 2")[0], line)

    def test_trace_says_which_meshes_have_no_back_faces(self) -> None:
        self.effect({"type": "model"}, {"type": "model", "back_faces": False})
        self.assertEqual([mesh.get("back_faces") for mesh in self.trace("{}")[0]["meshes"]], [None, False])

    def test_trace_shows_tiles_and_scroll_unless_they_are_the_default(self) -> None:
        self.effect({"type": "billboard", "tiles": [3, 1]}, {"type": "billboard", "uv_scroll": [0, 0.5]},
                    {"type": "billboard", "facing": "fixed"})
        items = self.trace('{"dt": 0}\n{"dt": 0.5}')[1]["items"]
        self.assertEqual([(item.get("tiles"), item.get("scroll")) for item in items],
                         [([3, 1], None), (None, [0, 0.25]), (None, None)])

    def test_render_zooms_fits_and_sets_constants(self) -> None:
        self.effect({**GROWING, "offset": [0, 4]}, constants=POWER)
        picture = self.render("--size 32x32 --zoom 2 --set power=2 --background #000080 --frames 1")
        self.assertEqual(picture.crop(8, 0, 16, 16).count(255, 0, 0), 256)
        self.assertEqual(picture.count(0, 0, 128), 1024 - 256)
        self.assertTrue(26 * 26 < self.render("--size 32x32").count(255, 0, 0) < 32 * 32)
        self.assertIn('"powr"', self.run_tool("render e.json --out out.png --set powr=2", 1).stderr)

    def test_render_gives_straight_alpha(self) -> None:
        self.effect({**CARD, "color": "#ff800080", "offset": [-2, 0]},
                    {**CARD, "color": "#008000", "blend": "additive", "offset": [2, 0]})
        picture = self.render("--size 8x8 --zoom 1 --background transparent --frames 1")
        for got, want in zip(picture.at(1, 4) + picture.at(6, 4) + picture.at(0, 0),
                             (255, 128, 0, 128, 0, 255, 0, 128, 0, 0, 0, 0)):
            self.assertAlmostEqual(got, want, delta=2)

    def test_render_draws_the_actor_between_orders(self) -> None:
        self.effect({**CARD, "size": 8, "order": -1}, {**CARD, "size": 2, "color": "#0000ff"})
        (self.folder / "take").write_text('{"pose": {"size": [4, 4], "order": 7}}')
        picture = self.render("--input take --size 8x8 --zoom 1")
        self.assertEqual([picture.count(*rgb) for rgb in ((255, 0, 0), (255, 255, 255), (0, 0, 255))], [48, 12, 4])
        self.assertEqual(self.render("--input take --size 8x8 --zoom 1 --no-actor").count(255, 0, 0), 60)

    def test_render_moves_the_hero_for_a_trail(self) -> None:
        self.effect({"type": "afterimage", "lifetime": 9, "silhouette": 1, "color": "#ff0000"})
        picture = self.render("--size 160x60 --zoom 0.5 --seconds 2.5 --no-actor")
        self.assertTrue(picture.crop(0, 0, 40, 60).count(255, 0, 0) and picture.crop(120, 0, 40, 60).count(255, 0, 0))

    def test_render_makes_animations_and_contact_sheets(self) -> None:
        self.effect(FLYING)
        strip = self.render("--size 20x4 --zoom 1 --frames 4 --strip 2")
        self.assertEqual([x for x in range(40) if strip.at(x, 0)[0] == 255], [10, 11, 12, 13, 34, 35, 36, 37])
        self.run_tool("render e.json --out out.webp --size 20x4 --zoom 1")
        frames = (self.folder / "out.webp").read_bytes().split(b"ANMF")[1:]
        self.assertEqual([struct.unpack("<H", frame[16:18])[0] for frame in frames], [17, 16, 17, 17, 16])

    def test_render_centres_on_a_point(self) -> None:
        self.effect({**CARD, "offset": [30, 20]})
        self.assertEqual(self.render("--size 4x4 --zoom 1 --centre 30,20 --frames 1").count(255, 0, 0), 16)

    def test_lossy_frames_are_whole(self) -> None:
        self.effect(FLYING)
        self.run_tool("render e.json --out out.webp --size 64x16 --zoom 1 --quality 70")
        frames = (self.folder / "out.webp").read_bytes().split(b"ANMF")[1:]
        self.assertEqual({struct.unpack("<H", frame[10:12])[0] + 1 for frame in frames}, {64})

    def test_a_baked_sheet_plays_back_the_same(self) -> None:
        self.effect(FLYING, frame_rate=50)
        view = "--size 24x8 --zoom 1 --frames 4 --fps 50"
        direct = self.render(f"{view} --strip 4")
        self.run_tool(f"render e.json --out baked.json {view}")
        self.effect({"type": "billboard", "sheet": "baked.json", "size": [24, 8], "play": "once", "filter": "pixel"})
        self.assertEqual(self.render(f"{view} --strip 4"), direct)
        self.run_tool("new other.json")
        for out in ("e.json", "baked.png", "baked.json", "other.json"):
            self.assertIn("overwrite", self.run_tool(f"render e.json --out {out}", 1).stderr)

    def test_a_failed_render_leaves_no_file(self) -> None:
        self.effect(CARD)
        (self.folder / "take").write_text("{}\nnonsense\n")
        self.assertIn("take:2:", self.run_tool("render e.json --input take --out out.png", 1).stderr)
        self.assertIn("cannot write", self.run_tool("render e.json --frames 1 --out no/out.png", 1).stderr)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["e.json", "take"])

    def test_the_camera_fits_a_nested_ring_that_fades_at_its_rim(self) -> None:
        ring = {"type": "ring", "radius": 500, "inner_radius": 0, "duration": "2f", "color": "#ff0000"}
        for clear in ("inner_color", "outer_color"):
            self.effect({**ring, clear: "#ffffff00"}, name="ring.json")
            self.effect({"type": "node", "offset": [900, 0]}, {"type": "effect", "file": "ring.json", "parent": "e0"})
            picture = self.render("--size 64x64 --background #000000")
            self.assertEqual([picture.at(x, 32)[0] > 50 for x in (0, 17, 46, 63)], [False, True, True, False])

    def test_a_still_picture_is_of_a_ring_on_the_ground_at_its_fullest(self) -> None:
        self.effect({"type": "ring", "duration": 1, "radius": {"keys": [[0, 0], [0.5, 4], [1, 0]]}}, dimensions=3)
        self.assertTrue(self.render("--size 64x64") == self.render("--size 64x64 --frames 31"))

    def test_scrolling_does_nothing_to_a_ring_with_no_texture(self) -> None:
        self.effect({"type": "ring"})
        plain = self.render("--size 80x80 --zoom 1 --frames 20")
        self.effect({"type": "ring", "uv_scroll": 0.7})
        self.assertIn("uv_scroll: there is no `texture`", self.run_tool("check e.json").stderr)
        self.assertTrue(self.render("--size 80x80 --zoom 1 --frames 20") == plain)

    def test_a_nested_file_is_warned_of_only_when_it_is_checked(self) -> None:
        self.effect({"type": "node"}, name="inner.json")
        self.effect({"type": "effect", "file": "inner.json"})
        self.assertEqual(self.run_tool("check e.json").stderr, "")
        self.assertIn("a node draws nothing", self.run_tool("check inner.json").stderr)

    def test_the_stage_moves_for_a_trail_that_nothing_else_moves(self) -> None:
        (self.folder / "parts").mkdir()
        self.effect({"type": "ribbon", "offset": [20, 0]}, name="parts/trail.json")
        self.effect({"type": "effect", "file": "trail.json"}, name="parts/outer.json")
        nested = {"type": "effect", "file": "parts/outer.json", "parent": "e0"}
        for node, motion in (({"scale": 2}, "hero"), ({"spin": 360}, "still")):
            self.effect({"type": "node", **node}, nested)
            options = "--size 64x64 --frames 40"
            self.assertTrue(self.render(options) == self.render(f"{options} --motion {motion}"), motion)

    def test_profile_has_a_row_for_what_draws_under_a_node(self) -> None:
        self.effect(CARD, CARD, name="two.json")
        self.effect({"type": "node"}, {"type": "effect", "file": "two.json", "parent": "e0"},
                    {"type": "ring", "segments": 6, "parent": "e1"})
        self.assertRegex(self.run_tool("profile e.json --instances 1").stdout,
                         r" 3 +16 .*effect\)\n +2 +4 .* e1 .*\n +1 +12 .* e2 ")

    def test_profile_keeps_one_shots_going(self) -> None:
        self.effect({**CARD, "duration": "9f"})
        self.assertEqual(json.loads(self.run_tool("profile e.json --instances 20 --json").stdout)["items"], 18)

    def test_profile_counts_a_mesh_and_says_when_nothing_is_painted(self) -> None:
        self.effect({"type": "model", "mesh": "builtin:cube", "size": 0}, dimensions=3)
        printed = self.run_tool("profile e.json --instances 2").stdout
        self.assertRegex(printed, r"\n +2 +24 .* -  e0\n")
        self.assertIn("no pixel was painted", printed)

    def test_profile_counts_items_and_overdraw(self) -> None:
        self.effect({"type": "particles", "rate": 20, "lifetime": 0.5, "size": 1}, {**GROWING, "name": "big", "size": 96},
                    constants=POWER)
        result = json.loads(self.run_tool("profile e.json --instances 3 --json").stdout)
        self.assertEqual((result["items"], result["draw_calls"]), (33, 1))
        self.assertAlmostEqual(result["overdraw"], 0.03, delta=0.005)
        self.assertEqual(result["triangles"], 66)
        self.assertGreater(min(result["ns_per_item"], result["cpu_ms"], result["bytes_uploaded"]), 0)
        self.assertRegex(self.run_tool("profile e.json --instances 1").stdout, r" 10 .* 0\.00x  e0\n +1 .* 0\.01x  big\n")


if __name__ == "__main__":
    unittest.main()
