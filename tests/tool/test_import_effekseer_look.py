"""What Effekseer's nodes draw: figures, textures, colours and blends."""
import colorsys
import itertools
import statistics
import unittest
from collections.abc import Sequence
from typing import Any

from efkproj import *

CORNERS = ("LL", "LR", "UL", "UR")
CRISP = material(ColorTexture="t.png", Filter=0)


def corners(*points: Vector) -> Keys:
    return {"Position": 1} | {f"Position_Fixed_{name}": xyz(*point) for name, point in zip(CORNERS, points)}


def vertices(item: Any) -> list[Vector]:
    return [vertex["position"] for vertex in item["vertices"]]


def crescent(**keys: Any) -> Keys:
    return figure(RING, RingShape={"Type": 1, "Crescent": keys})


class SpriteTest(EffekseerCase):
    def test_kinds_of_billboard(self) -> None:
        turn = (0, 0, 30)
        cases = list(itertools.product((FACES_CAMERA, ROLLS, TURNS_ABOUT_Y, LIES_FIXED), (1, 2), (False, True)))
        self.load(*(node(f"n{i}", figure(SPRITE, Billboard=kind), births(count), rotated(*turn), scaled(2, 3, 1),
                         children=[node(f"child{i}")] * is_parent) for i, (kind, count, is_parent) in enumerate(cases)))
        frame = self.play(0)[0]
        for i, (kind, _, is_parent) in enumerate(cases):
            self.assert_near(edges(shown(frame, f"n{i}")[0]), edges_for((0, 0, 0) if kind == FACES_CAMERA else turn, (2, 3)),
                             about=cases[i])
            if is_parent:
                self.assert_near(edges(shown(frame, f"child{i}")[0]), edges_for((0, 0, 0), (2, 3)), about=cases[i])

    def test_what_each_kind_shows_from_the_side_and_above(self) -> None:
        kinds = {FACES_CAMERA: RED, TURNS_ABOUT_Y: GREEN, LIES_FIXED: BLUE}
        self.load(*(node(f"n{kind}", figure(SPRITE, Billboard=kind), scaled(3, 3, 3), colored(Fixed=rgba(*color)),
                         material(AlphaBlend=2)) for kind, color in kinds.items()))
        for camera, shares in (("60,0", (1, 1, 0.5)), ("0,60", (1, 0.5, 0.5))):
            pixels = self.look(camera=camera).rgba
            self.assert_near([sum(pixels[channel::4]) / 255 / (3 * ZOOM) ** 2 for channel in range(3)], shares, 0.06, camera)

    def test_corners_that_make_a_rectangle(self) -> None:
        box = corners((1, -1), (4, -1), (1, 5), (4, 5))
        self.load(*(node(f"n{count}", FLAT, figure(SPRITE, **box), births(count), rotated(0, 40, 20), scaled(2, 0.5, 1))
                    for count in (1, 2)))
        frame = self.play(0)[0]
        for item in shown(frame, "n1") + [shown(frame, "n2")[0]]:
            self.assert_near(item["position"], turned((2.5 * 2, 2 * 0.5, 0), (0, 40, 20)))
            self.assert_near(edges(item), edges_for((0, 40, 20), (6, 3)))

    def test_corners_of_any_shape_carry_the_texture(self) -> None:
        self.paint("t.png", [RED, GREEN], [BLUE, WHITE])
        self.load(node("n", CRISP, figure(SPRITE, **corners((-5, -4), (1, -4), (-1, 4), (5, 4)))))
        picture = self.look()
        for x, y, color in ((-0.5, 2, RED), (2.5, 2, GREEN), (-2.5, -2, BLUE), (0.5, -2, WHITE), (-4, 3, BLACK), (4, -3, BLACK)):
            self.assertEqual(seen(picture, x, y), color, (x, y))

    def test_corner_colours_multiply_the_whole(self) -> None:
        colors = (RED, GREEN, BLUE, WHITE)
        self.load(node("n", scaled(10, 10, 10), colored(Fixed=rgba(255, 255, 128)), figure(
            SPRITE, Color=1, **{f"Color_Fixed_{name}": rgba(*color) for name, color in zip(CORNERS, colors)})))
        picture = self.look()
        for (y, x), color in zip(itertools.product((-4.9, 4.9), repeat=2), colors):
            self.assert_near(seen(picture, x, y), times(color, (1, 1, 0.5)), 6, (x, y))
        self.assert_near(seen(picture, 0, -4.9), (128, 128, 0), 6)


class RingTest(EffekseerCase):
    def ring(self, first: float, last: float, pieces: int, *circles: tuple[float, float]) -> list[Vector]:
        """Its vertices, from each circle's radius and height. Angles go anticlockwise from +y."""
        return [turned((0, radius, height), (0, 0, first + (last - first) * i / pieces))
                for i in range(pieces + 1) for radius, height in circles]

    def test_a_ring_under_its_transform(self) -> None:
        shape = figure(RING, VertexCount=6, Outer_Fixed={"Location": xyz(4, 2)}, Inner_Fixed={"Location": xyz(2, -2)},
                       CenterRatio_Fixed=0.25)
        turn, scale = (20, 50, 10), (1, 2, 3)
        self.load(*(node(f"n{count}", shape, births(count), at(1, 2, 3), rotated(*turn), scaled(*scale)) for count in (1, 2)))
        frame = self.play(0)[0]
        expected = [plus((1, 2, 3), turned(times(point, scale), turn)) for point in self.ring(0, 360, 6, (4, 2), (2.5, -1), (2, -2))]
        for name in ("n1", "n2"):
            self.assert_same_points(vertices(shown(frame, name)[0]), expected, name)

    def test_circles_that_move_and_their_colours(self) -> None:
        self.load(node("n", life(20), figure(
            RING, VertexCount=4, Outer=1, Outer_PVA={"Velocity": drawn_xyz(0.4, 0.2)}, Inner=2,
            Inner_Easing={"End": drawn_xyz(4, 0)}, OuterColor_Fixed=rgba(*RED), InnerColor_Fixed=rgba(*BLUE, 51),
            CenterColor=2, CenterColor_Easing={"End": drawn_rgba(51, 255, 51, 255)})))
        ring = self.only(self.play(10)[10], "n")
        self.assert_same_points(vertices(ring), self.ring(0, 360, 4, (6, 2), (4, 1), (2, 0)))
        for vertex in ring["vertices"]:
            color, down = {2: ((1, 0, 0, 0), 0), 1: ((0.6, 1, 0.6, 1), 0.5), 0: ((0, 0, 1, 0.2), 1)}[round(vertex["position"][2])]
            self.assert_near([*vertex["color"], vertex["uv"][1]], [*color, down])

    def test_crescents(self) -> None:
        eased = crescent(StartingAngle_Fixed=30, EndingAngle=2, EndingAngle_Easing={"Start": drawn(90), "End": drawn(330)})
        self.load(node("fixed", crescent(StartingAngle_Fixed=30, EndingAngle_Fixed=150), figure(RING, VertexCount=4)),
                  node("eased", eased, life(20), figure(RING, VertexCount=4)))
        frame = self.play(10)[10]
        for name, last in (("fixed", 150), ("eased", 210)):
            self.assert_same_points(vertices(self.only(frame, name)), self.ring(30, last, 4, (2, 0), (1.5, 0), (1, 0)), name)

    def test_a_crescent_fades_at_its_ends_and_its_texture_runs_along_it(self) -> None:
        self.paint("t.png", [RED, GREEN], [BLUE, WHITE])
        solid = figure(RING, OuterColor_Fixed={"A": 255}, InnerColor_Fixed={"A": 255})
        self.load(node("n", CRISP, solid, scaled(3, 3, 3), crescent(EndingAngle_Fixed=180, StartingFade=60, EndingFade=30)))
        picture = self.look()
        for degrees, radius, color, alpha in ((30, 5, RED, 0.5), (75, 5, RED, 1), (75, 4, BLUE, 1), (120, 5, GREEN, 1),
                                              (165, 4, WHITE, 0.5), (270, 4.5, BLACK, 1)):
            x, y, _ = turned((0, radius, 0), (0, 0, degrees))
            self.assert_near(seen(picture, x, y), [alpha * each for each in color], 12, degrees)

    def test_a_viewing_angle_counts_only_before_version_1_5(self) -> None:
        for version, first, last, pieces in (("1.43", 210, 330, 4), ("1.70", 0, 360, 4)):
            self.load(node("n", figure(RING, VertexCount=4, ViewingAngle_Fixed=120)), version=version)
            self.assert_same_points(vertices(self.only(self.play(0)[0], "n")),
                                    self.ring(first, last, pieces, (2, 0), (1.5, 0), (1, 0)), version)


class ChainTest(EffekseerCase):
    """Five items that rise, of which the oldest is at y = 4 in frame 4, and the newest at y = -4."""
    RISING = node("", births(5, 1), flying(0, 2, 0), {"LocationValues": {"PVA": {"Location": drawn_xyz(0, -4, 0)}}})

    def test_a_ribbon_spans_each_items_own_x_axis(self) -> None:
        spin = {"RotationValues": {"Type": 1, "PVA": {"Velocity": drawn_xyz(0, 20, 5)}}}
        self.load(node("n", self.RISING, spin, scaled(2, 1, 1), figure(RIBBON, Position=1, Position_Fixed_L=-1, Position_Fixed_R=3)))
        self.assert_same_points(vertices(self.only(self.play(4)[4], "n")), [
            plus((0, 2 * age - 4, 0), turned((2 * side, 0, 0), (0, 20 * age, 5 * age))) for age in range(5) for side in (-1, 3)])

    def test_each_parent_has_a_ribbon_whose_items_have_their_own_colours(self) -> None:
        fading = figure(RIBBON, ColorAll=2, ColorAll_Easing={"End": drawn_rgba(255, 5, 255, 255)})
        self.load(node("parent", EMPTY, births(2), children=[node("n", self.RISING, life(10), fading)]))
        points = [vertex for ribbon in shown(self.play(4)[4], "n") for vertex in ribbon["vertices"]]
        self.assertEqual(sum(ribbon["triangles"] for ribbon in shown(self.play(4)[4], "n")), 2 * 8)
        for vertex in points:
            age = (vertex["position"][1] + 4) / 2
            self.assert_near(vertex["color"], (1, 1 - 25 * age / 255, 1, 1))

    def test_widths_of_what_faces_the_camera(self) -> None:
        self.load(node("ribbon", self.RISING, scaled(3, 1, 1), figure(RIBBON, ViewpointDependent=True)),
                  node("track", self.RISING, scaled(2, 2, 2),
                       figure(TRACK, TrackSizeFor_Fixed=1, TrackSizeMiddle_Fixed=3, TrackSizeBack_Fixed=2)))
        frame = self.play(4)[4]
        for name, widths in (("ribbon", [3] * 5), ("track", [4, 5, 6, 4, 2])):
            self.assert_same_points(vertices(self.only(frame, name)), [
                (side * width / 2, 2 * age - 4, 0) for age, width in enumerate(widths) for side in (-1, 1)], name)

    def test_the_texture_runs_down_from_the_oldest_item(self) -> None:
        self.paint("t.png", [RED, GREEN], [BLUE, WHITE])
        shapes = {-4: figure(RIBBON), 0: figure(RIBBON, ViewpointDependent=True), 4: figure(TRACK)}
        self.load(*(node(f"n{x}", self.RISING, {"LocationValues": {"PVA": {"Location": drawn_xyz(x)}}}, CRISP, scaled(3, 3, 3), shape)
                    for x, shape in shapes.items()))
        picture = self.look(4)
        for x in shapes:
            self.assertEqual([seen(picture, x + side, y) for y in (2, -2) for side in (-1, 1)], [RED, GREEN, BLUE, WHITE], x)

    def test_colours_across_and_along(self) -> None:
        sides = {"Left": RED, "LeftMiddle": RED, "Center": GREEN, "CenterMiddle": WHITE, "Right": BLUE, "RightMiddle": BLACK}
        track = {"DrawingValues": {f"TrailColor{side}": {"Fixed": rgba(*color)} for side, color in sides.items()}}
        self.load(node("left", EMPTY, at(-3, 0, 0), children=[node("track", self.RISING, scaled(6, 6, 6), figure(TRACK), track)]),
                  node("right", EMPTY, at(3, 0, 0), children=[node("ribbon", self.RISING, scaled(6, 6, 6), figure(
                      RIBBON, Color=1, Color_Fixed_L=rgba(*RED), Color_Fixed_R=rgba(*BLUE)))]))
        picture = self.look(4)
        for x, y, color in ((-5.9, 0, RED), (-3, 0, WHITE), (-0.1, 0, BLACK), (-3, 3.9, GREEN), (-3, -3.9, GREEN),
                            (-0.1, 3.9, BLUE), (0.1, 0, RED), (5.9, 0, BLUE)):
            self.assert_near(seen(picture, x, y), color, 12, (x, y))


class ModelTest(EffekseerCase):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "m.efkmodel").write_bytes(efkmodel((0, 0, 0), (0, 2, 0), (2, 0, 0)))

    def test_a_model_under_its_transform(self) -> None:
        self.load(*(node(f"n{count}", figure(MODEL, Model="m.fbx"), births(count), at(1, 2, 3), rotated(20, 50, 10), scaled(2, 3, 4),
                         colored(Fixed=rgba(255, 51, 0))) for count in (1, 2)))
        frame = self.play(0)[0]
        self.assertEqual(len(frame["meshes"]), 3)
        for mesh in frame["meshes"]:
            self.assert_near([*mesh["position"], *edges(mesh), mesh["depth"], *mesh["color"]],
                             [1, 2, 3, *edges_for((20, 50, 10), (2, 3)), 4, 1, 0.2, 0, 1])

    def test_its_shape_and_its_one_side_or_two(self) -> None:
        cases = {(-5, 1): (0, 0), (1, 1): (0, 180), (-5, -5): (2, 0), (1, -5): (2, 180)}
        self.load(*(node(f"n{x}{y}", figure(MODEL, Model="m.efkmodel", Culling=culling), at(x + degrees / 45, y, 0),
                         rotated(0, degrees, 0), scaled(2, 2, 2)) for (x, y), (culling, degrees) in cases.items()))
        picture = self.look()
        self.assertEqual([seen(picture, x + 2, y + 1) for x, y in cases], [WHITE, BLACK, WHITE, WHITE])
        self.assertEqual([seen(picture, x, -2) for x in (-4.5, -1.5, 1.5, 4.5)], [WHITE, BLACK, BLACK, WHITE])


class TextureTest(EffekseerCase):
    """The image is 4 by 2 cells of 4 pixels, each of its own colour."""
    CELLS = [[(60 * column + 30, 150 * row + 50, 90) for column in range(4)] for row in range(2)]

    def assert_windows(self, cases: Sequence[tuple[Keys, Vector]], frame: int) -> None:
        """Each case is the settings of a sprite, and the left, top, width and height that it must show, in cells."""
        self.paint("t.png", *self.CELLS)
        places = [(3 * (i % 4) - 4.5, 3 * (i // 4) - 4.5) for i in range(len(cases))]
        self.load(*(node(f"n{i}", CRISP, keys, scaled(3, 3, 3), at(*places[i], 0)) for i, (keys, _) in enumerate(cases)))
        picture = self.look(frame)
        for (x, y), (keys, (left, top, width, height)) in zip(places, cases):
            for across, down in itertools.product((0.125, 0.375, 0.625, 0.875), repeat=2):
                column, row = int((left + across * width) // 1), int((top + down * height) // 1)
                if keys["RendererCommonValues"].get("Wrap"):
                    column, row = min(max(column, 0), 3), min(max(row, 0), 1)
                self.assert_near(seen(picture, x + 3 * (across - 0.5), y - 3 * (down - 0.5)), self.CELLS[row % 2][column % 4], 1, keys)

    def test_fixed_parts(self) -> None:
        windows = ((1, 0, 2, 1), (3, 2, -2, -2), (3, 1, 4, 2), (-1, 0, 2, 4), (5, 0, -4, 2))
        self.assert_windows([(material(), (0, 0, 4, 2))] + [
            (material(UV=1, Wrap=wrap, UVFixed={"Start": xyz(4 * x, 4 * y), "Size": xyz(4 * width, 4 * height)}), (x, y, width, height))
            for x, y, width, height in windows for wrap in (0, 1)], 0)

    def test_scrolling_and_curves(self) -> None:
        def scrolling(wrap: int, *speed: float) -> Keys:
            return material(UV=3, Wrap=wrap, UVScroll={"Start": drawn_xyz(4, 0), "Size": drawn_xyz(8, 8), "Speed": drawn_xyz(*speed)})
        curves = material(UV=4, UVFCurve={"Start": {"Keys": {"Timeline": 0, "X": curve((0, 0), (20, 24))}},
                                          "Size": {"Keys": {"Timeline": 0, "X": curve((0, 4), (20, 12)), "Y": curve((0, 8))}}})
        self.assert_windows([(scrolling(0, 0.8, 0.4), (3, 1, 2, 2)), (scrolling(1, 0.8, 0.4), (3, 1, 2, 2)),
                             (scrolling(0, -0.8, 0), (-1, 0, 2, 2)), (merged(scrolling(0, 0.4, 0), births(2)), (2, 0, 2, 2)),
                             (curves, (3, 0, 2, 2))], 10)

    def test_pixels_count_against_128_unless_the_texture_is_the_reference(self) -> None:
        self.assert_windows([(material(UV=1, UVTextureReferenceTarget=0, UVFixed={"Start": xyz(32, 64), "Size": xyz(64, 64)}), (1, 1, 2, 1))], 0)

    def flipbook(self, left: int, columns: int, loop: int, length: int = 2, first: Number = 0) -> Keys:
        return material(UV=2, UVAnimation={"AnimationParams": {
            "Start": xyz(4 * left, 0), "Size": xyz(4, 4), "FrameLength": {"Value": length}, "FrameCountX": columns,
            "FrameCountY": 2, "LoopType": loop, "StartSheet": drawn(first)}})

    def cell(self, played: int, count: int, loop: int) -> int:
        return [min(played, count - 1), played % count, min(played % (2 * count), (-1 - played) % (2 * count))][loop]

    def test_a_flipbook_that_fills_its_image(self) -> None:
        self.paint("t.png", *self.CELLS)
        cases = list(itertools.product(range(3), (1, 2, 7), (0, 3), (1, 2)))
        self.load(*(node(f"n{i}", CRISP, births(count), self.flipbook(0, 4, loop, length, first))
                    for i, (loop, length, first, count) in enumerate(cases)),
                  node("random", CRISP, births(100), self.flipbook(0, 4, 1, first=(2, 5))))
        played = self.play(36)
        for i, (loop, length, first, _) in enumerate(cases):
            windows = [shown(frame, f"n{i}")[0]["uv"] for frame in played]
            self.assertEqual([round(4 * left + 8 * top) for left, top, _, _ in windows],
                             [self.cell(first + now // length, 8, loop) for now in range(37)], cases[i])
        self.assertEqual({round(4 * item["uv"][0] + 8 * item["uv"][1]) for item in shown(played[0], "random")}, {2, 3, 4})

    def test_a_flipbook_in_part_of_its_image(self) -> None:
        cases = [(loop, length, self.cell(9 // length, 6, loop)) for loop in range(3) for length in (1, 2, 3, 5)]
        self.assert_windows([(self.flipbook(1, 3, loop, length), (1 + cell % 3, cell // 3, 1, 1)) for loop, length, cell in cases], 9)

    def test_frames_fade_into_each_other_or_that_is_named(self) -> None:
        self.paint("t.png", *self.CELLS)
        fading = material(UVAnimation={"FlipbookInterpolationType": 1})
        told = self.load(node("whole", CRISP, self.flipbook(0, 4, 1), fading), node("part", CRISP, self.flipbook(1, 3, 1), fading))
        self.assertEqual([element.get("blend_frames") for element in self.result()["elements"]], [True, None])
        self.assertRegex(told, r"^[^\n]*part: the frames of its flipbook do not fade[^\n]*\n$")


class ColorTest(EffekseerCase):
    def test_colours_over_a_life(self) -> None:
        start, end = (255, 0, 100, 255), (55, 200, 100, 5)
        ends = {"Start": drawn_rgba(*start), "End": drawn_rgba(*end)}
        gradient = {"ColorMarkers": {"Key": [{"Position": place, "ColorR": red, "ColorG": 1 - red, "ColorB": 0.2, "Intensity": 1}
                                             for place, red in ((0, 1), (0.5, 0), (1, 1))]},
                    "AlphaMarkers": {"Key": [{"Position": 0, "Alpha": 1}, {"Position": 1, "Alpha": 0.2}]}}
        cases: dict[str, tuple[Keys, Any]] = {
            "fixed": ({"Fixed": rgba(*end)}, lambda t: end),
            "eased": ({"Type": 2, "Easing": ends | {"StartSpeed": -30, "EndSpeed": 20}},
                      lambda t: plus(start, plus(end, start, -1), by_speeds(t, -30, 20))),
            "curves": ({"Type": 3, "FCurve": {"FCurve": {"Keys": {"R": curve((0, 0), (50, 200)), "A": curve((0, 250), (100, 50))}}}},
                       lambda t: (min(400 * t, 200), 255, 255, 250 - 200 * t)),
            "gradient": ({"Type": 4, "Gradient": gradient},
                         lambda t: (255 * abs(2 * t - 1), 255 - 255 * abs(2 * t - 1), 51, 255 - 204 * t)),
            "hsv": ({"Type": 2, "Easing": {"Start": drawn_rgba(0, 204, 255, 255) | {"ColorSpace": 1},
                                           "End": drawn_rgba(252, 204, 153, 255) | {"ColorSpace": 1}}},
                    lambda t: (*colorsys.hsv_to_rgb(t, 0.8, 255 - 102 * t), 255))}
        self.load(*(node(f"{name}{count}", births(count), life(20), colored(**keys))
                    for name, (keys, _) in cases.items() for count in (1, 2)))
        for now, frame in enumerate(self.play(20)):
            for (name, (_, expected)), count in itertools.product(cases.items(), (1, 2)):
                self.assert_near([255 * each for each in shown(frame, f"{name}{count}")[0]["color"]], expected(now / 20), 2,
                                 f"{name}{count} in frame {now}")

    def test_random_colours(self) -> None:
        self.load(node("rgb", births(300), colored(Type=1, Random=drawn_rgba((0, 255), (51, 153), 0, (102, 255)))),
                  node("hsv", births(300), colored(Type=1, Random=drawn_rgba((42, 168), 255, (51, 255), 255) | {"ColorSpace": 1})))
        frame = self.play(0)[0]
        reds, greens, blues, alphas = zip(*(item["color"] for item in shown(frame, "rgb")))
        hues, saturations, values = zip(*(colorsys.rgb_to_hsv(*item["color"][:3]) for item in shown(frame, "hsv")))
        for numbers, low, high in ((reds, 0, 1), (greens, 0.2, 0.6), (alphas, 0.4, 1), (hues, 1 / 6, 4 / 6), (values, 0.2, 1)):
            self.assert_fills(numbers, low, high)
        self.assertEqual((set(blues), set(saturations)), ({0}, {1}))
        for pair in ((reds, greens), (reds, alphas), (hues, values)):
            self.assertLess(abs(statistics.correlation(*pair)), 0.2)

    def test_fades(self) -> None:
        cases = list(itertools.product((0, 5, 16), (0, 8), ((0, 0), (30, -10)), (1, 2)))
        self.load(*(node(f"n{i}", births(count), life(20), colored(Fixed={"A": 204}), material(
            FadeInType=int(rise > 0), FadeIn={"Frame": rise, "StartSpeed": speeds[0], "EndSpeed": speeds[1]},
            FadeOutType=int(fall > 0), FadeOut={"Frame": fall, "StartSpeed": speeds[0], "EndSpeed": speeds[1]}))
            for i, (rise, fall, speeds, count) in enumerate(cases)))
        played = self.play(19)
        for i, (rise, fall, speeds, _) in enumerate(cases):
            expected = [0.8 * (by_speeds(now / rise, *speeds) if now < rise else 1)
                        * (1 - by_speeds((now + fall - 20) / fall, *speeds) if now + fall > 20 else 1) for now in range(20)]
            self.assert_near([shown(frame, f"n{i}")[0]["color"][3] for frame in played], expected, about=cases[i])

    def test_a_fade_out_ends_with_each_random_life_or_follows_it(self) -> None:
        self.load(node("random", births(50), life((10, 30)), material(FadeOutType=1, FadeOut={"Frame": 5})),
                  node("later", life(10), material(FadeOutType=2, FadeOut={"Frame": 10})))
        played = self.play(30)
        for now in range(25):
            alphas = [item["color"][3] for item in shown(played[now], "random")]
            self.assertAlmostEqual(alphas.count(1), len(shown(played[now + 5], "random")), delta=0)
        self.assert_near([self.only(played[now], "later")["color"][3] for now in (10, 11, 16, 20)], (1, 1, 0.5, 0.1))


class BlendTest(EffekseerCase):
    BEHIND = (0.4, 0.6, 0.8)

    def test_blends(self) -> None:
        color, alpha = (0.6, 0.4, 0.2), 0.6
        self.load(*(node(f"n{blend}", at(2 * blend - 4, 0, 0), material(AlphaBlend=blend), colored(Fixed=rgba(153, 102, 51, 153)))
                    for blend in range(5)))
        picture = self.look(background="#6699cc")
        for blend, expected in enumerate((color, plus(self.BEHIND, plus(color, self.BEHIND, -1), alpha), plus(self.BEHIND, color, alpha),
                                          plus(self.BEHIND, color, -alpha), times(self.BEHIND, color))):
            self.assert_near(seen(picture, 2 * blend - 4, 0), [255 * each for each in expected], 2, blend)

    def test_nodes_draw_by_priority_and_then_in_the_order_of_the_tree(self) -> None:
        def pair(x: float, first: Keys, second: Keys) -> list[Keys]:
            return [node("red", at(x, 0, 0.2), colored(Fixed=rgba(*RED)), first), node("green", at(x, 0, 0), colored(Fixed=rgba(*GREEN)), second)]
        self.load(*pair(-4, {}, {}), *pair(-2, {"DepthValues": {"DrawingPriority": 1}}, {}), *pair(0, material(ZWrite=True), {}),
                  *pair(2, material(ZWrite=True), material(ZTest=False)), *pair(4, material(ZTest=False), {}))
        picture = self.look()
        self.assertEqual([seen(picture, x, 0) for x in range(-4, 5, 2)], [GREEN, RED, RED, GREEN, GREEN])

    def test_an_alpha_cutoff(self) -> None:
        self.paint("t.png", [(*WHITE, 51), (*WHITE, 204)])
        self.load(node("n", CRISP, scaled(4, 4, 4), {"AdvancedRendererCommonValuesValues": {
            "AlphaCutoffParam": {"Enabled": True, "Fixed": {"Threshold": 0.5}}}}))
        picture = self.look()
        self.assertEqual([seen(picture, x, 0)[0] for x in (-1, 1)], [0, 204])

    def test_distortion_shifts_the_scene_and_paints_nothing(self) -> None:
        self.paint("t.png", [(255, 128, 0)])
        self.load(node("behind", at(3, 0, 0), scaled(6, 12, 1), colored(Fixed=rgba(*BLUE))),
                  node("lens", CRISP, at(0, 3, 0), scaled(8, 4, 1), material(Material=6, DistortionIntensity=0.5)))
        picture = self.look()
        self.assertEqual([seen(picture, x, -3) for x in (-3, -0.2, 3)], [BLACK, BLACK, BLUE])
        self.assertEqual([seen(picture, x, 3) for x in (-3, -0.2, 3)], [BLACK, BLUE, BLUE])

    def test_soft_particles_and_other_settings_of_the_scene(self) -> None:
        def soft(is_on: bool) -> Keys:
            return {"AdvancedRendererCommonValuesValues": {"SoftParticleParams": {"Enabled": is_on, "Distance": 2, "DistanceNear": 3}}}
        self.load(node("soft", soft(True)), node("hard", soft(False)), node("lit", material(Material=7)),
                  node("near", {"DepthValues": {"DepthOffset": 1.5}}))
        frame = self.play(0)[0]
        self.assertEqual([[self.only(frame, name).get(key, 0) for key in ("soft", "near_fade", "lit", "depth_bias")]
                          for name in ("soft", "hard", "lit", "near")], [[2, 3, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.5]])


if __name__ == "__main__":
    unittest.main()
