"""What came with Effekseer 1.6: layers of textures, falloff and procedural models."""
import math
import unittest
from collections.abc import Sequence
from typing import Any

from efkproj import *
from pixels import Picture

WIDE = scaled(8, 8, 8)
QUARTERS = ((-2, 2), (2, 2), (-2, -2), (2, -2))


def advanced(**groups: Keys) -> Keys:
    return {"AdvancedRendererCommonValuesValues": {name: keys | {"Enabled": True} for name, keys in groups.items()}}


def procedural(number: int, **keys: Any) -> Keys:
    return figure(MODEL, ModelReference=1, Reference=number, **keys)


def models(*settings: Keys) -> Keys:
    return {"ProceduralModels": {"ProceduralModelParameter": [{"Name": "made", "Shape": {"AxisType": 1}} | each for each in settings]}}


def lit_area(picture: Picture) -> float:
    return sum(picture.rgba[0::4]) / 255 / ZOOM ** 2


class LayersTest(EffekseerCase):
    def assert_quarters(self, expected: Sequence[Vector], frame: int = 0, about: Any = "") -> None:
        picture = self.look(frame)
        for (x, y), color in zip(QUARTERS, expected):
            self.assert_near(seen(picture, x, y), color, 3, (about, x, y))

    def test_an_alpha_texture_masks_by_its_red_and_its_alpha_and_scrolls_by_itself(self) -> None:
        self.paint("t.png", [RED, GREEN], [BLUE, WHITE])
        self.paint("mask.png", [WHITE, (*WHITE, 102)], [(51, 255, 255), GREEN])
        scroll = {"UV": 3, "UVScroll": {"Size": drawn_xyz(8, 8), "Speed": drawn_xyz(1, 0)}}
        self.load(node("n", WIDE, material(ColorTexture="t.png"), advanced(AlphaTextureParam={"Texture": "mask.png", **scroll})))
        self.assert_quarters([RED, (0, 102, 0), (0, 0, 51), BLACK])
        self.assert_quarters([(102, 0, 0), GREEN, BLACK, (51, 51, 51)], 4)

    def test_each_way_to_blend_a_second_texture(self) -> None:
        self.paint("t.png", [(102, 102, 102)])
        self.paint("over.png", [(51, 0, 102), (255, 255, 0, 51)])
        ways = (((51, 0, 102), (133, 133, 82)), ((153, 102, 204), (153, 153, 102)), ((51, 102, 0), (51, 51, 102)), ((20, 0, 41), (20, 20, 0)))
        for way, colors in enumerate(ways):
            self.load(node("n", WIDE, material(ColorTexture="t.png"),
                           advanced(BlendTextureParams={"BlendTextureParam": {"Texture": "over.png", "BlendType": way}})))
            self.assert_quarters(colors, about=way)

    def test_a_distortion_texture_shifts_the_others(self) -> None:
        self.paint("t.png", [RED, GREEN], [BLUE, WHITE])
        self.paint("shift.png", [(255, 128, 0), (128, 0, 0)])
        self.load(node("n", WIDE, material(ColorTexture="t.png"),
                       advanced(UVDistortionTextureParam={"Texture": "shift.png", "UVDistortionIntensity": 0.5})))
        self.assert_quarters([GREEN, WHITE, WHITE, GREEN])

    def test_a_preview_had_the_switch_beside_the_settings(self) -> None:
        self.paint("mask.png", [WHITE, BLACK])
        for is_on, right in ((True, BLACK), (False, WHITE)):
            self.load(node("n", WIDE, {"AdvancedRendererCommonValuesValues": {
                "EnableAlphaTexture": is_on, "AlphaTextureParam": {"Texture": "mask.png"}}}), version="1.60α3")
            self.assert_quarters([WHITE, right])

    def test_a_cutoff_has_an_edge_and_follows_its_four_points(self) -> None:
        self.paint("t.png", [(*WHITE, 51), (*WHITE, 102)], [(*WHITE, 153), WHITE])
        points = {"No2Threshold": drawn(0.5), "No3Threshold": drawn(0.5), "TransitionFrameNum": drawn(4), "TransitionFrameNum2": drawn(4)}
        self.load(node("n", WIDE, life(20), material(ColorTexture="t.png"), advanced(AlphaCutoffParam={
            "Type": 1, "FourPointInterpolation": points, "EdgeParam": {"EdgeThreshold": 0.3, "EdgeColor": rgba(*RED)}})))
        self.assert_quarters([(51, 0, 0), (102, 102, 102), (153, 153, 153), WHITE])
        self.assert_quarters([BLACK, BLACK, (153, 0, 0), WHITE], 10)

    def test_a_missing_layer_is_named_and_the_rest_shows(self) -> None:
        self.assertIn("gone.png", self.load(node("n", WIDE, advanced(AlphaTextureParam={"Texture": "gone.png"}))))
        self.assert_quarters([WHITE] * 4)


class ProceduralTest(EffekseerCase):
    FINE = {"Mesh": {"Divisions": xyz(64, 64)}}

    def test_the_outline_of_each_shape(self) -> None:
        cases: list[tuple[Keys, float]] = [
            ({"Radius": 3, "DepthMin": -3, "DepthMax": 3}, 9 * math.pi), ({"Radius": 3, "DepthMin": 0, "DepthMax": 3}, 4.5 * math.pi),
            ({"PrimitiveType": 1, "Radius": 2, "Depth": 5}, 10), ({"PrimitiveType": 2, "Radius": 3, "Radius2": 1, "Depth": 4}, 16),
            ({"PrimitiveType": 2, "Radius": 3, "Radius2": 1, "Depth": 4, "AxisType": 2}, 8 * math.pi)]
        for shape, area in cases:
            self.load(node("n", procedural(0, Culling=2), scaled(0.5, 0.5, 0.01)), ProceduralModel=models(self.FINE | {"Shape": shape}))
            self.assertAlmostEqual(lit_area(self.look()), area / 4, delta=area / 80, msg=shape)

    def test_its_front_is_its_outside(self) -> None:
        half = {"Mesh": {"AngleBeginEnd": xyz(-90, 90), "Divisions": xyz(16, 2)}, "Shape": {"PrimitiveType": 2, "Radius": 2, "Radius2": 2}}
        self.load(*(node(f"n{culling}", procedural(0, Culling=culling), at(0, 2 * culling - 2.5, 0)) for culling in range(3)),
                  ProceduralModel=models(half))
        picture = self.look()
        self.assertEqual([seen(picture, 0, y) for y in (-2, 0, 2)], [WHITE, BLACK, WHITE])

    def test_strands_wind_about_the_shape(self) -> None:
        strands = {"Type": 1, "Shape": {"PrimitiveType": 2, "Radius": 4, "Radius2": 4, "Depth": 4},
                   "Ribbon": {"Count": 1, "Vertices": 100, "Rotate": 0.25, "RibbonScales": xyz(0.6, 0.6)}}
        self.load(node("n", procedural(0, Culling=2), scaled(1, 1, 0.01)), ProceduralModel=models(strands))
        picture = self.look()
        self.assertEqual([seen(picture, 4 * math.sin(math.pi / 8), y) for y in (1, 2, -1)], [WHITE, BLACK, BLACK])

    def test_vertex_colours(self) -> None:
        rows = {f"Color{row}{column}": rgba(*color) for row, color in (("Upper", RED), ("Middle", GREEN), ("Lower", BLUE))
                for column in ("Left", "Center", "Right")}
        self.load(node("n", procedural(0), at(0, -4, 0), scaled(1, 1, 0.01)), ProceduralModel=models(
            self.FINE | {"Shape": {"PrimitiveType": 2, "Depth": 8}, "VertexColor": rows}))
        picture = self.look()
        for y, color in ((3.9, RED), (0, GREEN), (-2, (0, 128, 128))):
            self.assert_near(seen(picture, 0, y), color, 10, y)

    def test_falloff_goes_by_how_squarely_a_surface_faces_the_camera(self) -> None:
        falloff = {"ColorBlendType": 2, "BeginColor": rgba(*RED), "EndColor": rgba(*BLUE), "Pow": 2}
        self.load(node("n", procedural(0), advanced(FalloffParam=falloff), scaled(2, 2, 2)), ProceduralModel=models(self.FINE))
        picture = self.look()
        for x in (0, 1, 1.5):
            facing = 1 - (x / 2) ** 2
            self.assert_near(seen(picture, x, 0), (255 * facing, 0, 255 - 255 * facing), 20, x)

    def test_too_many_divisions_and_a_missing_model_are_named(self) -> None:
        told = self.load(node("fine", procedural(0)), node("lost", procedural(1)), ProceduralModel=models({"Mesh": {"Divisions": xyz(1e6, 3)}}))
        self.assertRegex(told, "fine: .*fewer divisions")
        self.assertRegex(told, "lost: its procedural model is missing")


if __name__ == "__main__":
    unittest.main()
