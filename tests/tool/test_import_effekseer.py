"""When Effekseer's items are born, and where they go, against the closed forms of what its runtime does."""
import itertools
import math
import statistics
import unittest
from collections.abc import Callable, Sequence
from typing import Any

from efkproj import *

Way = Callable[[int], Vector]


def spawned(shape: str, turns: bool = False, **keys: Any) -> Keys:
    kind = ("Point", "Sphere", "Model", "Circle", "Line").index(shape)
    return {"GenerationLocationValues": {"EffectsRotation": turns, "Type": kind, shape: keys}}


def cross(a: Vector, b: Vector) -> Vector:
    return [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]


def unit(vector: Vector) -> Vector:
    return [each / math.hypot(*vector) for each in vector]


class TimingTest(EffekseerCase):
    def assert_counts(self, frames: list[Any], name: str, spans: Sequence[tuple[float, float]]) -> None:
        """Each span is an item's first and last frame."""
        self.assertEqual([len(shown(frame, name)) for frame in frames],
                         [sum(first <= now <= last for first, last in spans) for now in range(len(frames))], name)

    def test_items_are_born_on_their_frames_and_show_for_one_more_than_their_life(self) -> None:
        cases = list(itertools.product((1, 2, 7), (0, 1, 3), (0, 4), (1, 10)))
        self.load(*(node(f"n{i}", births(count, every), after(offset), life(frames))
                    for i, (count, every, offset, frames) in enumerate(cases)))
        played = self.play(36)
        for i, (count, every, offset, frames) in enumerate(cases):
            self.assert_counts(played, f"n{i}", [(offset + k * every, offset + k * every + frames) for k in range(count)])
        self.assertFalse(played[-1]["alive"])

    def test_births_wait_for_a_whole_frame(self) -> None:
        self.load(node("slow", births(6, 2.5)), node("fast", births(40, 0.25)), node("late", after(2.5)))
        played = self.play(16)
        for name, count, every, offset in (("slow", 6, 2.5, 0), ("fast", 40, 0.25, 0), ("late", 1, 0, 2.5)):
            self.assert_counts(played, name, [(offset + k * every, math.inf) for k in range(count)])

    def test_what_has_no_end(self) -> None:
        self.load(node("flow", life(5), common(MaxGeneration={"Infinite": True}, GenerationTime=drawn(2))),
                  node("one", life(5), common(RemoveWhenLifeIsExtinct=False)),
                  node("some", life(5), births(3, 2), common(RemoveWhenLifeIsExtinct=False)), node("usual"))
        played = self.play(130)
        self.assert_counts(played, "flow", [(born, born + 5) for born in range(0, 131, 2)])
        self.assert_counts(played, "one", [(0, math.inf)])
        self.assert_counts(played, "some", [(born, math.inf) for born in (0, 2, 4)])
        self.assert_counts(played, "usual", [(0, 100)])

    def test_random_lives_and_intervals(self) -> None:
        self.load(node("lives", births(300), life((10, 30))), node("gaps", births(20, (1, 3))))
        played = self.play(40)
        self.assertEqual([len(shown(played[now], "lives")) for now in (9, 31)], [300, 0])
        self.assertAlmostEqual(len(shown(played[20], "lives")), 150, delta=35)
        self.assertAlmostEqual(len(shown(played[20], "gaps")), 11, delta=3)

    def test_each_parent_has_children_of_its_own_while_it_lives(self) -> None:
        def family(name: str, count: int) -> Keys:
            ends = common(RemoveWhenParentIsRemoved=True)
            return node(name, EMPTY, births(count, 4), after(2), life(9), children=[
                node(f"{name}_stays", after(3), life(20)), node(f"{name}_ends", after(3), life(20), ends),
                node(f"{name}_flow", births(50, 4), life(6)), node(f"{name}_flow_ends", births(50, 4), life(6), ends),
                node(f"{name}_never", after(15))])
        self.convert("e.efkproj", project(family("one", 1), family("many", 3)))
        played = self.play(36)
        for name, parents in (("one", [2]), ("many", [2, 6, 10])):
            self.assert_counts(played, f"{name}_stays", [(born + 3, born + 23) for born in parents])
            self.assert_counts(played, f"{name}_ends", [(born + 3, born + 9) for born in parents])
            self.assert_counts(played, f"{name}_flow", [(born + k, born + k + 6) for born in parents for k in (0, 4, 8)])
            self.assert_counts(played, f"{name}_flow_ends",
                               [(born + k, born + min(k + 6, 9)) for born in parents for k in (0, 4, 8)])
            self.assert_counts(played, f"{name}_never", [])

    def test_a_parent_that_ends_with_its_children(self) -> None:
        self.load(node("parent", common(RemoveWhenLifeIsExtinct=False, RemoveWhenAllChildrenAreRemoved=True),
                       children=[node("child", births(3, 4), life(10))]))
        played = self.play(30)
        self.assert_counts(played, "child", [(0, 10), (4, 14), (8, 18)])
        self.assertAlmostEqual(sum(len(shown(frame, "parent")) for frame in played), 19.5, delta=0.5)


class InheritanceTest(EffekseerCase):
    ARM = (1, 2, 0.5)

    def heirs(self, ways: Sequence[Sequence[int]], count: int, born: int) -> list[Keys]:
        return [node(f"heir{count}_{place}{turn}{scale}", FLAT, at(*self.ARM), after(born), births(count),
                     common(LocationEffectType=place, RotationEffectType=turn, ScaleEffectType=scale))
                for place, turn, scale in ways]

    def assert_heirs(self, frame: Any, ways: Sequence[Sequence[int]], count: int, copies: int,
                     sources: dict[int, tuple[Vector, Vector, float]]) -> None:
        """`sources` has a place, a rotation and a scale for each way of inheriting."""
        for of_place, of_turn, of_scale in ways:
            name = f"heir{count}_{of_place}{of_turn}{of_scale}"
            place, turn, scale = sources[of_place][0], sources[of_turn][1], sources[of_scale][2]
            self.assertEqual(len(shown(frame, name)), count * copies, name)
            for item in shown(frame, name):
                self.assert_near(item["position"], plus(place, turned(self.ARM, turn), scale), about=name)
                self.assert_near(edges(item), edges_for(turn, (scale, scale)), about=name)

    def test_place_rotation_and_scale_from_a_parent(self) -> None:
        def parent_at(now: int) -> tuple[Vector, Vector, float]:
            return (0.5 * now, 0, -0.25 * now), (20, 3 * now, 5 * now), 2 + 0.1 * now
        still = ((0, 0, 0), (0, 0, 0), 1)
        ways = list(itertools.product((FROM_NOTHING, AT_BIRTH, ALWAYS), range(4), range(4)))
        for parents in (1, 2):
            self.load(node("parent", EMPTY, births(parents), flying(0.5, 0, -0.25), {
                "RotationValues": {"Type": 1, "PVA": {"Rotation": drawn_xyz(20), "Velocity": drawn_xyz(0, 3, 5)}},
                "ScalingValues": {"Type": 3, "SinglePVA": {"Scale": drawn(2), "Velocity": drawn(0.1)}}},
                children=self.heirs(ways, 1, 4) + self.heirs(ways, 2, 4)))
            frame = self.play(10)[10]
            for count in (1, 2):
                self.assert_heirs(frame, ways, count, parents,
                                  {FROM_NOTHING: still, AT_BIRTH: parent_at(4), ALWAYS: parent_at(10), FROM_ROOT: still})

    def test_place_rotation_and_scale_from_the_games_pose(self) -> None:
        first, later = ((3, 1, 2), (0, 0, 30), 2), ((-4, 0, 1), (0, 0, 100), 3)
        ways = list(itertools.product(range(4), repeat=3))
        self.load(*self.heirs(ways, 1, 0), *self.heirs(ways, 2, 0))
        frame = self.play(3, poses=[{"position": place, "rotation": turn[2], "scale": [scale] * 3}
                                    for place, turn, scale in (first, first, later)])[3]
        for count in (1, 2):
            self.assert_heirs(frame, ways, count, 1,
                              {FROM_NOTHING: ((0, 0, 0), (0, 0, 0), 1), AT_BIRTH: first, ALWAYS: later, FROM_ROOT: later})

    def test_transforms_compose_through_three_levels(self) -> None:
        levels = (((1, 2, 3), (10, 20, 30), 2), ((0, 1, -1), (-40, 70, 15), 0.5), ((2, 0, 1), (25, 0, 80), 3))
        cases = list(itertools.product((1, 2), (1, 2), (EMPTY, FLAT, figure(SPRITE), figure(RING))))
        tops = []
        for i, (outer, inner, middle) in enumerate(cases):
            below: list[Keys] = []
            for name, count, look, (place, turn, scale) in zip(("leaf", "middle", "top"), (1, inner, outer),
                                                               (FLAT, middle, EMPTY), reversed(levels)):
                below = [node(f"{name}{i}", look, births(count), at(*place), rotated(*turn), scaled(scale, scale, scale),
                              children=below)]
            tops += below

        def in_world(point: Vector) -> Vector:
            for place, turn, scale in reversed(levels):
                point = plus(place, turned(point, turn), scale)
            return point
        self.load(*tops)
        frame, centre = self.play(1)[1], in_world((0, 0, 0))
        for i, (outer, inner, _) in enumerate(cases):
            self.assertEqual(len(shown(frame, f"leaf{i}")), outer * inner)
            for item in shown(frame, f"leaf{i}"):
                self.assert_near(item["position"], centre, about=cases[i])
                self.assert_near(edges(item), plus([*in_world((1, 0, 0)), *in_world((0, 1, 0))], [*centre] * 2, -1),
                                 about=cases[i])

    def test_colour_from_a_parent(self) -> None:
        fading = colored(Type=2, Easing={"Start": drawn_rgba(255, 255, 0, 255), "End": drawn_rgba(55, 255, 200, 155)})
        cases = list(itertools.product((1, 2), (1, 2), range(4)))
        self.load(*(node(f"parent{i}", births(parents), life(20), fading, children=[
            node(f"child{i}", births(count), after(5), colored(Fixed=rgba(255, 51, 255, 204)), material(ColorInheritType=way))])
            for i, (parents, count, way) in enumerate(cases)))
        frame = self.play(15)[15]
        for i, (_, _, way) in enumerate(cases):
            taken = {AT_BIRTH: (205, 255, 50, 230), ALWAYS: (105, 255, 150, 180)}.get(way, (255,) * 4)
            self.assert_near(shown(frame, f"child{i}")[0]["color"], [each / 255 for each in times(taken, (1, 0.2, 1, 0.8))],
                             about=cases[i])

    def test_a_ring_and_a_track_pass_on_the_colour_of_their_middle(self) -> None:
        tint = rgba(51, 102, 255, 204)
        parents = (figure(RING, CenterColor_Fixed=tint), {"DrawingValues": {"Type": TRACK, "TrailColorCenterMiddle": {"Fixed": tint}}})
        cases = list(itertools.product(parents, (1, 2), (AT_BIRTH, ALWAYS)))
        self.load(*(node(f"parent{i}", keys, births(count), children=[node(f"child{i}", material(ColorInheritType=way))])
                    for i, (keys, count, way) in enumerate(cases)))
        frame = self.play(1)[1]
        for i, case in enumerate(cases):
            self.assert_near(shown(frame, f"child{i}")[0]["color"], (0.2, 0.4, 1, 0.8), about=case)
        self.assertEqual({vertex["color"][0] for vertex in self.only(frame, "parent0")["vertices"]}, {0.2, 1})


class SpawningTest(EffekseerCase):
    OFFSET, VELOCITY = (0.5, 0, 0.25), (0.1, 0.2, 0.3)
    MOTION = {"LocationValues": {"Type": 1, "PVA": {"Location": drawn_xyz(*OFFSET), "Velocity": drawn_xyz(*VELOCITY)}}}

    def assert_born(self, frame: Any, name: str, spots: Sequence[tuple[Vector, Sequence[Vector]]], turns: bool) -> None:
        """Each spot is a place and its three axes. The items, in order of birth, have had ten frames of MOTION."""
        self.assertEqual(len(shown(frame, name)), len(spots), name)
        for item, (place, own_axes) in zip(shown(frame, name), spots):
            axes = own_axes if turns else self.axes((0, 0, 0))
            for length, axis in zip(plus(self.OFFSET, self.VELOCITY, 10), axes):
                place = plus(place, axis, length)
            self.assert_near(item["position"], place, about=name)
            self.assert_near(edges(item), [*axes[0], *axes[1]], about=name)

    def axes(self, degrees: Vector) -> list[Vector]:
        return [turned(axis, degrees) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]

    def test_on_a_circle_in_order(self) -> None:
        cases = list(itertools.product(range(3), (1, 2), (False, True)))
        self.load(*(node(f"n{i}", FLAT, births(7), self.MOTION, spawned(
            "Circle", turns, AxisDirection=axis, Division=5, Radius=drawn(3), AngleStart=drawn(20), AngleEnd=drawn(220),
            AngleNoize=drawn(4), Type=order)) for i, (axis, order, turns) in enumerate(cases)))
        frame = self.play(10)[10]
        for i, (axis, order, turns) in enumerate(cases):
            steps = [k % 5 if order == 1 else 4 - k % 5 for k in range(7)]
            angles = [[24 + 40 * step if each == axis else 0 for each in range(3)] for step in steps]
            arm = ((0, 0, 3), (3, 0, 0), (0, 3, 0))[axis]
            self.assert_born(frame, f"n{i}", [(turned(arm, each), self.axes(each)) for each in angles], turns)

    def test_on_a_line_in_order(self) -> None:
        start = (1, -2, 3)
        cases = list(itertools.product(((6, 0, 0), (3, 4, -5), (-3, 1, 2), (0, 6, 0), (0, -6, 0)), (False, True)))
        self.load(*(node(f"n{i}", FLAT, births(6), self.MOTION, spawned(
            "Line", turns, Division=4, PositionStart=drawn_xyz(*start), PositionEnd=drawn_xyz(*plus(start, way)),
            PositionNoize=drawn(0.5), Type=1)) for i, (way, turns) in enumerate(cases)))
        frame = self.play(10)[10]
        for i, (way, turns) in enumerate(cases):
            x = unit(way)
            y = cross(cross(x, (-1, 0, 0)), x) if abs(x[1]) == 1 else unit(cross((0, 0, 1), x))
            places = [plus(plus(start, way, k % 4 / 3), x, 0.5) for k in range(6)]
            self.assert_born(frame, f"n{i}", [(place, (x, y, cross(x, y))) for place in places], turns)

    def test_on_a_sphere_and_at_a_point(self) -> None:
        self.load(*(node(f"{shape}{turns}", FLAT, self.MOTION, spawned(shape, turns, **keys)) for turns in (False, True)
                    for shape, keys in (("Sphere", {"Radius": drawn(3), "RotationX": drawn(50), "RotationY": drawn(110)}),
                                        ("Point", {"Location": drawn_xyz(1, 2, 3)}))))
        frame = self.play(10)[10]
        for turns in (False, True):
            self.assert_born(frame, f"Sphere{turns}", [(turned((0, 3, 0), (50, 110, 0)), self.axes((50, 110, 0)))], turns)
            self.assert_born(frame, f"Point{turns}", [((1, 2, 3), self.axes((0, 0, 0)))], turns)

    def test_at_random(self) -> None:
        many = births(300)
        self.load(node("box", many, spawned("Point", Location=drawn_xyz((-1, 3), (0, 8), 2))),
                  node("ball", many, flying(0, 1, 0),
                       spawned("Sphere", True, Radius=drawn((2, 4)), RotationX=drawn((0, 90)), RotationY=drawn((0, 360)))),
                  node("spokes", many, spawned("Circle", Division=4, Radius=drawn(2))),
                  node("beads", many, spawned("Line", Division=3, PositionEnd=drawn_xyz(4, 0, 0))))
        first, second = ({name: [item["position"] for item in shown(frame, name)] for name in ("box", "ball", "spokes", "beads")}
                         for frame in self.play(1))
        xs, ys, zs = zip(*first["box"])
        self.assert_fills(xs, -1, 3)
        self.assert_fills(ys, 0, 8)
        self.assertEqual(set(zs), {2})
        self.assertLess(abs(statistics.correlation(xs, ys)), 0.2)
        self.assert_fills([math.hypot(*place) for place in first["ball"]], 2, 4)
        self.assert_fills([math.degrees(math.acos(unit(place)[1])) for place in first["ball"]], 0, 90)
        self.assert_fills([math.degrees(math.atan2(x, z)) for x, _, z in first["ball"]], -180, 180)
        for before, later in zip(first["ball"], second["ball"]):
            self.assert_near(later, plus(before, unit(before)))
        self.assert_same_points(first["spokes"], [(0, 2, 0), (-2, 0, 0), (0, -2, 0), (2, 0, 0)])
        self.assert_same_points(first["beads"], [(0, 0, 0), (2, 0, 0), (4, 0, 0)])

    def test_on_a_model(self) -> None:
        (self.folder / "m.efkmodel").write_bytes(efkmodel((0, 0, 1), (0, 2, 1), (4, 0, 1)))
        self.load(*(node(f"n{turns}", births(100), flying(0, 0, 0.5), spawned("Model", turns, Model="m.efkmodel"))
                    for turns in (False, True)))
        for turns in (False, True):
            xs, ys, zs = zip(*(item["position"] for item in shown(self.play(4)[4], f"n{turns}")))
            self.assertTrue(all(x >= -0.001 and y >= -0.001 and x / 4 + y / 2 <= 1.001 for x, y in zip(xs, ys)))
            self.assertTrue(max(xs) > 2 and max(ys) > 1)
            self.assert_near([min(zs), max(zs)], [3, 3])


def bounce(share: float) -> float:
    """A fall of 4 elevenths, and then hops."""
    for top, half in ((6, 2), (9, 1), (10.5, 0.5)):
        if abs(11 * share - top) <= half:
            return 1 + 8 * ((11 * share - top) ** 2 - half ** 2) / 121
    return (11 * share / 4) ** 2


def ease(kind: int, share: float) -> float:
    def slow_start(t: float) -> float:
        return {5: 2.8 * t ** 3 - 1.8 * t ** 2, 6: 1 - bounce(1 - t)}.get(kind // 10, t ** (kind // 10 + 1))
    both = slow_start(2 * share) / 2 if share <= 0.5 else 1 - slow_start(2 - 2 * share) / 2
    return (slow_start(share), 1 - slow_start(1 - share), both)[kind % 10]


def bent(now: float, *points: tuple[float, float]) -> float:
    """The line through the points, level beyond them."""
    return points[0][1] + sum((b[1] - a[1]) * min(max((now - a[0]) / (b[0] - a[0]), 0), 1) for a, b in zip(points, points[1:]))


class MotionTest(EffekseerCase):
    LIFE = 40

    def ways(self, name: str, curves: str, curves_type: int) -> dict[str, tuple[Keys, Way]]:
        """The kinds that location, rotation and scale share, and what each comes to in a frame."""
        start, end, velocity, acceleration = (1, 2, 3), (5, 4, 0.5), (0.2, -0.02, 0.1), (0.002, 0.004, -0.003)
        ends = {"Start": drawn_xyz(*start), "End": drawn_xyz(*end)}
        x, y, z = ((0, 1), (20, 6), (40, 2)), ((10, 2), (30, 4)), ((0, 3),)

        def between(*shares: float) -> Vector:
            return plus(start, times(plus(end, start, -1), shares))

        def keyed(timeline: int) -> Keys:
            keys = {"Timeline": timeline, "X": curve(*x), "Y": curve(*y), "Z": curve(*z)}
            return {"Type": curves_type, curves: {"FCurve": {"Keys": keys}}}
        return {
            "fixed": ({"Fixed": {name: xyz(*start)}}, lambda now: start),
            "pva": ({"Type": 1, "PVA": {name: drawn_xyz(*start), "Velocity": drawn_xyz(*velocity),
                                        "Acceleration": drawn_xyz(*acceleration)}},
                    lambda now: plus(plus(start, velocity, now), acceleration, now * now / 2)),
            "speeds": ({"Type": 2, "Easing": ends | {"StartSpeed": 30, "EndSpeed": -20}},
                       lambda now: between(*[by_speeds(now / self.LIFE, 30, -20)] * 3)),
            "apart": ({"Type": 2, "Easing": ends | {"IsIndividualTypeEnabled": True, "TypeX": 10, "TypeY": 32, "TypeZ": 21}},
                      lambda now: between(*(ease(kind, now / self.LIFE) for kind in (10, 32, 21)))),
            "frames": (keyed(0), lambda now: [bent(now, *axis) for axis in (x, y, z)]),
            "percent": (keyed(1), lambda now: [bent(100 * now / self.LIFE, *axis) for axis in (x, y, z)])}

    def follow(self, group: str, ways: dict[str, tuple[Keys, Way]], *parts: Keys) -> list[tuple[Any, Vector, str]]:
        """Each way as one item and as particles, through its life: an item, its expected value and its name."""
        self.load(*(node(f"{name}{count}", births(count), life(self.LIFE), {group: keys}, *parts)
                    for name, (keys, _) in ways.items() for count in (1, 2)))
        played = self.play(self.LIFE)
        return [(shown(played[now], f"{name}{count}")[0], way(now), f"{name}{count} in frame {now}")
                for name, (_, way) in ways.items() for count in (1, 2) for now in range(0, self.LIFE + 1, 2)]

    def test_location(self) -> None:
        for item, place, about in self.follow("LocationValues", self.ways("Location", "LocationFCurve", 3)):
            self.assert_near(item["position"], place, 0.03, about)

    def test_rotation(self) -> None:
        ways = self.ways("Rotation", "RotationFCurve", 5)
        ways["axis"] = ({"Type": 3, "AxisPVA": {"Axis": drawn_xyz(-1, 0, 0), "Rotation": drawn(10), "Velocity": drawn(4)}},
                        lambda now: (-10 - 4 * now, 0, 0))
        ways["eased_axis"] = ({"Type": 4, "AxisEasing": {"Axis": drawn_xyz(0, 1, 0), "Easing": {"End": drawn(200)}}},
                              lambda now: (0, 5 * now, 0))
        ways["wide"] = ({"Type": 1, "PVA": {"Rotation": drawn_xyz(40, 70, 110), "Velocity": drawn_xyz(5, -7, 9)}},
                        lambda now: plus((40, 70, 110), (5, -7, 9), now))
        for item, degrees, about in self.follow("RotationValues", ways, FLAT):
            self.assert_near(edges(item), edges_for(degrees), 0.001, about)

    def test_scale(self) -> None:
        (self.folder / "m.efkmodel").write_bytes(efkmodel((0, 0, 0), (1, 0, 0), (0, 1, 0)))
        ways = self.ways("Scale", "FCurve", 5)
        ways["even_pva"] = ({"Type": 3, "SinglePVA": {"Velocity": drawn(0.1), "Acceleration": drawn(0.01)}},
                            lambda now: [1 + now / 10 + now * now / 200] * 3)
        ways["even_eased"] = ({"Type": 4, "SingleEasing": {"End": drawn(5)}}, lambda now: [1 + now / 10] * 3)
        ways["even_curve"] = ({"Type": 6, "SingleFCurve": {"Keys": {"S": curve((0, 2), (100, 6))}}},
                              lambda now: [2 + now / 10] * 3)
        for item, scale, about in self.follow("ScalingValues", ways):
            self.assert_near(item["size"], scale[:2], 0.03, about)
        for item, scale, about in self.follow("ScalingValues", ways, figure(MODEL, Model="m.efkmodel")):
            self.assert_near([*item["size"], item["depth"]], scale, 0.03, about)

    def test_every_ease(self) -> None:
        def way(kind: int) -> tuple[Keys, Way]:
            return ({"Type": 2, "Easing": {"End": drawn_xyz(1), "Type": kind}}, lambda now: (ease(kind, now / self.LIFE), 0, 0))
        ways = {f"ease{family}{ends}_": way(10 * family + ends) for family in range(1, 7) for ends in range(3)}
        for item, place, about in self.follow("LocationValues", ways):
            self.assert_near(item["position"], place, 0.02, about)

    def test_an_ease_passes_its_middle_point_as_far_into_its_way_as_that_lies(self) -> None:
        self.load(node("n", life(40), {"LocationValues": {"Type": 2, "Easing": {
            "IsMiddleEnabled": True, "Middle": drawn_xyz(0, 2, 0), "End": drawn_xyz(6, 2, 0)}}}))
        played = self.play(40)
        for now, place in ((0, (0, 0, 0)), (10, (0, 2, 0)), (40, (6, 2, 0))):
            self.assert_near(self.only(played[now], "n")["position"], place, 0.05)

    def test_the_edges_handles_and_samples_of_curves(self) -> None:
        def way(x: Keys, expected: Callable[[int], float]) -> tuple[Keys, Way]:
            keys = {"Type": 3, "LocationFCurve": {"FCurve": {"Keys": {"Timeline": 0, "X": x}}}}
            return keys, lambda now: (expected(now), 0, 0)
        # Level handles a third of the way along make the Bezier curve a smooth step.
        smooth = {"Key0": {"Frame": 0, "Value": 0, "RightX": 10, "RightY": 0, "InterpolationType": 0},
                  "Key1": {"Frame": 30, "Value": 1, "LeftX": 20, "LeftY": 1, "InterpolationType": 0}}
        for item, place, about in self.follow("LocationValues", {
                "loop": way(curve((0, 0), (21, 1), EndType=1, Sampling=1), lambda now: now % 21 / 21),
                "back": way(curve((0, 0), (20, 1), EndType=2), lambda now: 1 - abs(now - 20) / 20 if now < 40 else 1),
                "early": way(curve((15, 0), (45, 1), StartType=1, Sampling=1), lambda now: (now - 15) % 30 / 30),
                "offset": way(curve((0, 0), (40, 1), OffsetMin=2, OffsetMax=2), lambda now: 2 + now / 40),
                "fine": way(smooth | {"Sampling": 1}, lambda now: by_speeds(min(now / 30, 1), -45, -45)),
                "coarse": way(smooth, lambda now: bent(now, (0, 0), (10, 7 / 27), (20, 20 / 27), (30, 1)))}):
            self.assert_near(item["position"], place, 0.01, about)

    def test_random_values_are_drawn_apart_and_kept(self) -> None:
        many = merged(births(300), life(20))
        self.load(node("flight", many, flying((0, 1), (0, 1), 0)),
                  node("ease", many, {"LocationValues": {"Type": 2, "Easing": {"Start": drawn_xyz((0, 4)), "End": drawn_xyz((10, 20))}}}),
                  node("uneven", many, {"ScalingValues": {"Type": 1, "PVA": {"Scale": drawn_xyz((1, 2), (1, 2))}}}),
                  node("even", many, {"ScalingValues": {"Type": 3, "SinglePVA": {"Scale": drawn((1, 2))}}}))
        played = self.play(20)

        def numbers(name: str, now: int, key: str, axis: int) -> list[float]:
            return [item[key][axis] for item in shown(played[now], name)]
        start, middle, end = (numbers("ease", now, "position", 0) for now in (0, 10, 20))
        self.assert_fills(start, 0, 4)
        self.assert_fills(end, 10, 20)
        self.assert_near([2 * each for each in middle], plus(start, end))
        self.assert_fills(numbers("flight", 10, "position", 1), 0, 10)
        self.assert_fills(numbers("even", 5, "size", 0), 1, 2)
        self.assertEqual(numbers("even", 5, "size", 0), numbers("even", 15, "size", 1))
        for pair in ((start, end), [numbers("flight", 10, "position", axis) for axis in (0, 1)],
                     [numbers("uneven", 10, "size", axis) for axis in (0, 1)]):
            self.assertLess(abs(statistics.correlation(*pair)), 0.2)


class ForcesTest(EffekseerCase):
    def flown(self, place: Vector, own: Vector, push: Callable[[Vector, Vector], Vector]) -> Vector:
        """After 60 frames, in each of which the field's push adds to the velocity, and then that to the place."""
        for _ in range(60):
            own = plus(own, push(place, own))
            place = plus(place, own)
        return place

    def test_fields(self) -> None:
        start, velocity = (2, 1, 0), (0.05, 0, 0.1)
        cases: dict[str, tuple[Keys, Callable[[Vector, Vector], Vector]]] = {
            "gravity": (field(8, Gravity={"Gravity": xyz(0.001, -0.004, 0)}), lambda place, own: (0.001, -0.004, 0)),
            "wind": (field(3, Power=0.2, Rotation=xyz(20, 50, 70)), lambda place, own: turned((0, 0.2 / 60, 0), (20, 50, 70))),
            "push": (field(2, Power=0.2), lambda place, own: [0.2 / 60 * each for each in unit(place)]),
            "drag": (field(7, Power=2), lambda place, own: [-2 / 60 * each for each in own]),
            "two": (merged(field(3, Power=0.1), {"LocationAbsValues": {"LocalForceField4": {"Type": 7}}}),
                    lambda place, own: plus((0, 0.1 / 60, 0), own, -1 / 60))}
        motion = {"LocationValues": {"PVA": {"Location": drawn_xyz(*start)}}}
        self.load(*(node(name, keys, motion, flying(*velocity)) for name, (keys, _) in cases.items()))
        frame = self.play(60)[60]
        for name, (_, push) in cases.items():
            self.assert_near(self.only(frame, name)["position"], self.flown(start, velocity, push), 0.15, name)

    def test_gravity_is_the_worlds_and_wind_the_parents(self) -> None:
        gravity = field(8, Gravity={"Gravity": xyz(0, -0.002, 0)})
        loose = common(LocationEffectType=AT_BIRTH, RotationEffectType=AT_BIRTH, ScaleEffectType=AT_BIRTH)
        told = self.load(node("parent", EMPTY, rotated(0, 0, 90), scaled(2, 2, 2), children=[
            node("bound", gravity), node("loose", gravity, loose), node("blown", field(3, Power=0.06)),
            node("blown_loose", field(3, Power=0.06), loose)]))
        frame = self.play(60)[60]
        for name, push in (("bound", (0, -0.002, 0)), ("loose", (0, -0.002, 0)), ("blown", (-0.002, 0, 0))):
            self.assert_near(self.only(frame, name)["position"], self.flown((0, 0, 0), (0, 0, 0), lambda *_: push), 0.1, name)
        self.assertEqual([line.split("warning: ")[1] for line in told.splitlines()],
                         ["blown_loose: its wind does not turn and scale with its parent"])

    def test_a_vortex_turns_a_twelfth_of_its_power_in_radians_a_frame(self) -> None:
        self.load(node("level", at(2, 1, 0), field(4, Power=0.6)), node("tilted", at(2, 0, 1), field(4, Power=-0.6, Rotation=xyz(90))))
        frame, degrees = self.play(20)[20], math.degrees(1)
        self.assert_near(self.only(frame, "level")["position"], turned((2, 1, 0), (0, degrees, 0)), 0.05)
        self.assert_near(self.only(frame, "tilted")["position"], turned((2, 0, 1), (0, 0, -degrees)), 0.05)

    def test_attraction_pulls_to_the_constant_target(self) -> None:
        self.load(node("n", field(9, Power=0.002)), Behavior={"TargetLocation": xyz(30, 40, 0)})
        for options, way in (((), (0.6, 0.8, 0)), (("--set", "target=0,0,-50"), (0, 0, -1))):
            expected = self.flown((0, 0, 0), (0, 0, 0), lambda *_: [0.002 * each for each in way])
            self.assert_near(self.only(self.play(60, *options)[60], "n")["position"], expected, 0.1)

    def test_turbulence_scatters_in_step_with_its_power(self) -> None:
        cloud = merged(births(100), spawned("Point", Location=drawn_xyz((-20, 20), (-20, 20), (-20, 20))))
        self.load(node("weak", cloud, field(1, Power=0.1)), node("strong", cloud, field(1, Power=0.3)))
        first, _, last = self.play(2)
        weak, strong = (statistics.mean(math.dist(a["position"], b["position"]) for a, b in zip(shown(first, name), shown(last, name)))
                        for name in ("weak", "strong"))
        self.assertAlmostEqual(strong / weak, 3, delta=0.6)

    def test_items_bounce_on_the_ground(self) -> None:
        switches = ("IsEnabled", "IsGroundCollisionEnabled")
        self.load(*(node(name, flying(0, -0.5, 0), {"CollisionsValues": {name: True, "Height": -5, "Bounce": 0.5}}) for name in switches))
        frame = self.play(30)[30]
        for name in switches:
            self.assert_near(self.only(frame, name)["position"], (0, 0, 0), 0.1, name)

    def test_a_kill_plane(self) -> None:
        sides = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
        self.load(*(node(f"n{i}", flying(*side), {"KillRulesValues": {"Type": 2, "PlaneAxis": i, "PlaneOffset": 4.5}})
                    for i, side in enumerate(sides)))
        played = self.play(6)
        for i in range(len(sides)):
            self.assertEqual([len(shown(frame, f"n{i}")) for frame in played], [1] * 5 + [0] * 2)


if __name__ == "__main__":
    unittest.main()
