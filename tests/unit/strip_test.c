/* Rings, and ribbons that are chains, local, fixed or sorted in pieces. */
#include "play.h"

#include <math.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

static double area_of(const ag_draw_list *list) {
    double area = 0;
    for (int i = 0; i < list->index_count; i += 3) {
        const float *a = list->vertices[list->indices[i]].position, *b = list->vertices[list->indices[i + 1]].position,
                    *c = list->vertices[list->indices[i + 2]].position;
        double square = 0;
        for (int x = 0, y = 1; x < 3; x++, y = (y + 1) % 3)
            square += pow((b[x] - a[x]) * (c[y] - a[y]) - (b[y] - a[y]) * (c[x] - a[x]), 2);
        area += sqrt(square) / 2;
    }
    return area;
}

typedef struct bounds {
    float low[3], high[3];
} bounds;

static bounds bounds_of(const ag_draw_list *list) {
    bounds found = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < 3 * list->vertex_count; i++) {
        found.low[i % 3] = fminf(found.low[i % 3], list->vertices[i / 3].position[i % 3]);
        found.high[i % 3] = fmaxf(found.high[i % 3], list->vertices[i / 3].position[i % 3]);
    }
    return found;
}

static void a_ring_is_a_band_a_slash_a_polygon_or_a_tube(void **state) {
    (void)state;
    const struct {
        int dimensions;
        const char *keys;
        double area, low[3], high[3];
    } cases[] = {
        {2, "'inner_radius':6", pi * 64, {-10, -10, 0}, {10, 10, 0}},
        {2, "'inner_radius':0,'arc':-90,'scale':[2,1]", pi * 50, {0, -10, 0}, {20, 0, 0}},
        {2, "'inner_radius':0,'segments':4,'arc':135,'rotation':90", 75, {-10, -5, 0}, {0, 10, 0}},
        {3, "'inner_radius':10,'height':3,'arc':180", pi * 30, {-10, 0, -10}, {10, 3, 0}},
        {3, "'inner_radius':10,'height':3,'inner_height':-1,'scale_z':2", pi * 160, {-10, -2, -10}, {10, 6, 10}},
        {3, "'inner_radius':7,'inner_height':4,'middle':0.2", pi * 85, {-10, 0, -10}, {10, 4, 10}},
        {2, "'inner_radius':0,'middle':0", pi * 100, {-10, -10, 0}, {10, 10, 0}},
        {2, "'inner_radius':0,'middle':1", pi * 100, {-10, -10, 0}, {10, 10, 0}},
        {3, "'inner_radius':0,'angles':[90,0,0],'arc':90", pi * 25, {0, 0, 0}, {10, 10, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play p = test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'ring','radius':10,%s}]}",
                                 cases[i].dimensions, cases[i].keys);
        test_step(&p, 0);
        assert_near(area_of(test_draw(&p)), cases[i].area, cases[i].area * 2e-3);
        bounds found = bounds_of(test_draw(&p));
        assert_xyz(found.low, cases[i].low[0], cases[i].low[1], cases[i].low[2], 1e-3);
        assert_xyz(found.high, cases[i].high[0], cases[i].high[1], cases[i].high[2], 1e-3);
        test_end(&p);
    }
}

static void a_ring_can_face_the_camera_and_is_culled(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE_3D("ring", "'radius':1,'facing':'camera'"));
    ag_camera camera = ag_camera_3d((float[]){9, 0, 0}, (float[]){0, 0, 0}, 60, 1, 1, 99);
    p.camera = &camera;
    test_step(&p, 0);
    assert_xyz(bounds_of(test_draw(&p)).high, 0, 1, 1, 1e-5);
    test_step_to(&p, 0, 0, 6);
    assert_true(test_draw(&p)->run_count > 0);
    test_step_to(&p, 0, 0, 9);
    assert_int_equal(test_draw(&p)->run_count, 0);
    test_end(&p);
}

static void a_rings_colours_and_texture_run_across_it(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("ring", "'radius':20,'inner_radius':10,'opacity':0.5,'inner_color':'#ff000000','outer_"
                                    "color':'#00ff00','texture':'builtin:disc','tiles':[3,2],'uv_scroll':[0.5,0.25]"));
    test_step(&p, 0);
    test_step(&p, 1);
    const ag_draw_list *list = test_draw(&p);
    assert_near(area_of(list), pi * 300, 2);
    for (const ag_vertex *vertex = list->vertices; vertex < list->vertices + list->vertex_count; vertex++) {
        double inward = (20 - hypotf(vertex->position[0], vertex->position[1])) / 10,
               turns = atan2f(vertex->position[1], vertex->position[0]) / (2 * pi);
        assert_near(vertex->paint.color[0], 255 * inward, 1);
        assert_near(vertex->paint.color[3], 127.5 * (1 - inward), 1.1);
        assert_near(remainder(vertex->uv[0] + 3 * turns - 0.5, 1), 0, 1e-4);
        assert_near(remainder(vertex->uv[1] - 2 * inward - 0.25, 1), 0, 1e-4);
        assert_near(vertex->uv[1], 0.5, 0.5);
    }
    test_end(&p);
}

static void a_rings_middle_has_its_colour_and_half_of_its_picture(void **state) {
    (void)state;
    const char *const colors[] = {"", ",'middle_color':'#ff00ff'"};
    for (int i = 0; i < 2; i++) {
        test_play p =
            test_start(TEST_ONE_3D("ring", "'radius':20,'inner_radius':10,'height':5,'middle':0.8,"
                                           "'inner_color':'#000000','outer_color':'#ff0000','texture':'builtin:disc',"
                                           "'tiles':[1,3],'uv_offset':[0.5,0.25]%s"),
                       colors[i]);
        test_step(&p, 0);
        const ag_draw_list *list = test_draw(&p);
        assert_near(area_of(list), pi * 30 * hypot(10, 5), 2);
        for (const ag_vertex *vertex = list->vertices; vertex < list->vertices + list->vertex_count; vertex++) {
            double radius = hypotf(vertex->position[0], vertex->position[2]),
                   turns = atan2f(-vertex->position[2], vertex->position[0]) / (2 * pi),
                   inward = radius > 18 ? (20 - radius) / 4 : 0.5 + (18 - radius) / 16;
            assert_near(vertex->position[1], (radius - 10) / 2, 1e-4);
            assert_near(vertex->paint.color[0], 255 * fmin((1 + i) * (1 - inward), 1), 1.1);
            assert_near(vertex->paint.color[2], 255 * i * (1 - fabs(2 * inward - 1)), 1.1);
            assert_near(remainder(vertex->uv[0] - turns - 0.5, 1), 0, 1e-4);
            assert_near(remainder(vertex->uv[1] - 3 * inward - 0.25, 1), 0, 1e-4);
        }
        test_end(&p);
    }
}

static void an_upright_ring_takes_no_turn_from_the_pose(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ring", "'radius':10,'inner_radius':0,'arc':90,'offset':[5,0],'upright':true"));
    p.pose.rotation = 90;
    test_step(&p, 0);
    assert_xy(bounds_of(test_draw(&p)).low, 0, 5, 1e-4);
    assert_xy(bounds_of(test_draw(&p)).high, 10, 15, 1e-4);
    test_end(&p);
}

static void a_chain_runs_from_the_newest_particle_to_the_oldest(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        TEST_ELEMENT("p", "particles",
                     "'rate':10,'duration':1,'lifetime':0.45,'speed':100,'direction':[1,0],'color':{'keys':[[0,'#"
                     "000000'],[1,'#ff0000']]}") "," TEST_ELEMENT("e", "ribbon",
                                                                  "'form':'chain','parent':'p','width':{'keys':[[0,2],["
                                                                  "1,6]]},'follow':{'color':'always'}")));
    ag_pose far = ag_default_pose();
    far.position[1] = 500;
    ag_spawn(p.world, p.effect, &(ag_spawn_desc){.pose = &far});
    test_frames(&p, 1);
    assert_int_equal(test_draw(&p)->vertex_count, 0);
    test_frames(&p, 30);
    const ag_draw_list *list = test_draw(&p);
    assert_int_equal(list->vertex_count, 20);
    assert_near(area_of(list), 2 * 40 * 4, 1e-2);
    for (int i = 0; i < 5; i++) {
        assert_xy(list->vertices[2 * i].position, 10 * i, 1 + i / 2.0, 1e-4);
        assert_near(list->vertices[2 * i].paint.color[0], 255 * i / 4.5, 0.6);
    }
    test_frames(&p, 60);
    assert_false(ag_is_alive(p.world, p.instance));
    test_end(&p);
}

#define JET "{'name':'p','type':'particles','rate':10,'lifetime':0.45,'velocity':[100,0],'size':0%s},"
#define CHAIN(keys) "{'name':'e','type':'ribbon','form':'chain','parent':'p'," keys "}"

static void a_chain_with_a_tip_spans_between_two_points_of_each_particle(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double low[3], high[3];
    } cases[] = {{"", {0, -1, 0}, {40, 3, 0}},
                 {",'scale':2,'space':'local'", {0, -2, 0}, {40, 6, 0}},
                 {",'turn':[90,0,0]", {0, 0, -1}, {40, 0, 3}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double *low = cases[i].low, *high = cases[i].high;
        test_play p = test_start(TEST_EFFECT_3D(JET CHAIN("'offset':[0,-1],'tip':[0,3],'width':99,"
                                                          "'follow':{'rotation':'always','scale':'always'}")),
                                 cases[i].keys);
        test_frames(&p, 31);
        assert_near(area_of(test_draw(&p)), 40 * (high[1] - low[1] + high[2] - low[2]), 1e-2);
        assert_xyz(bounds_of(test_draw(&p)).low, low[0], low[1], low[2], 1e-4);
        assert_xyz(bounds_of(test_draw(&p)).high, high[0], high[1], high[2], 1e-4);
        test_frames(&p, 2);
        const ag_draw_list *earlier = ag_build_draw_list_between(p.world, NULL, 0.5f);
        assert_xyz(bounds_of(earlier).low, 2.5, low[1], low[2], 1e-3);
        assert_xyz(bounds_of(earlier).high, 42.5, high[1], high[2], 1e-3);
        test_end(&p);
    }
}

static void a_ribbon_that_faces_about_an_axis_lies_across_that_and_the_view(void **state) {
    (void)state;
    const char *const forms[] = {"'form':'trail'", "'form':'beam','tip':[-2,0,0]"};
    for (int i = 0; i < 8; i++) {
        float unit = i & 2 ? 4 : 1, up = i & 4 ? -1 : 1;
        ag_camera camera =
            ag_camera_3d((float[]){9 * unit, 30 * unit * up, 40 * unit}, (float[]){0, 0, 0}, 60, 1, 1, 999);
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.unit = unit, .y_down = up < 0}),
                                    TEST_ONE_3D("ribbon", "%s,'facing':'axis','axis':[1,0,0],'width':2"), forms[i & 1]);
        p.camera = &camera;
        for (int frame = 0; frame <= 8; frame++)
            test_step_to(&p, TEST_FRAME, frame / 4.0 * unit, 0);
        const ag_draw_list *list = test_draw(&p);
        assert_near(area_of(list), 4 * unit * unit, 1e-3);
        for (const ag_vertex *vertex = list->vertices; vertex < list->vertices + list->vertex_count; vertex++)
            assert_near(3 * up * vertex->position[1] + 4 * vertex->position[2], 0, 1e-3);
        test_end(&p);
    }
}

static void a_chains_axis_turns_and_mirrors_with_each_particle(void **state) {
    (void)state;
    ag_camera camera = ag_camera_2d(-99, 99, -99, 99);
    for (int i = 0; i < 4; i++) {
        float facing = i & 1 ? -1 : 1;
        test_play p = test_start(TEST_EFFECT_3D(JET CHAIN("'facing':'axis','axis':[4,-3,0],'width':10,"
                                                          "'follow':{'rotation':'always'}")),
                                 i & 2 ? ",'rotation':90,'space':'local'" : ",'rotation':90");
        p.camera = &camera;
        p.pose.scale[0] = facing;
        test_frames(&p, 31);
        const ag_draw_list *list = test_draw(&p);
        assert_true(list->vertex_count >= 4);
        for (const ag_vertex *row = list->vertices; row < list->vertices + list->vertex_count; row += 2) {
            float across[] = {row[1].position[0] - row->position[0], row[1].position[1] - row->position[1]};
            assert_near(hypotf(across[0], across[1]), 10, 1e-3);
            assert_near(3 * facing * across[0] + 4 * across[1], 0, 1e-3);
        }
        test_end(&p);
    }
}

static void a_local_trail_moves_with_the_instance(void **state) {
    (void)state;
    const char *const texts[] = {
        TEST_ONE("ribbon",
                 "'space':'local','lifetime':9,'width':2,'offset':{'keys':[[0,[0,0]],[1,[10,0]]],'over':'time'}"),
        TEST_EFFECT(
            TEST_ELEMENT("p", "particles",
                         "'space':'local','bursts':[{'count':1}],'speed':10,'direction':[1,0],'lifetime':"
                         "9") "," TEST_ELEMENT("e", "ribbon", "'parent':'p','space':'local','lifetime':9,'width':2"))};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(texts[i]);
        for (int frame = 0; frame <= 60; frame++) {
            p.pose.rotation = (float)frame * 1.5f;
            p.pose.scale[0] = p.pose.scale[1] = 1 + (float)frame / 30;
            test_step_to(&p, TEST_FRAME, frame, 0);
        }
        bounds found = bounds_of(test_draw(&p));
        assert_xy(found.low, 57, 0, 0.02);
        assert_xy(found.high, 63, 30, 0.02);
        test_end(&p);
    }
}

static void a_fixed_ribbon_lies_across_its_axis(void **state) {
    (void)state;
    ag_camera camera = ag_camera_3d((float[]){3, 2, 9}, (float[]){0, 0, 0}, 60, 1, 1, 99);
    const char *const axes[] = {"[0,1,0]", "[0,0,1]", "[0,3,4]"};
    const double highs[][3] = {{2, 0, 1}, {2, 1, 0}, {2, 0.8, 0.6}};
    for (int i = 0; i < 3; i++) {
        test_play p = test_start(TEST_ONE_3D("ribbon", "'facing':'fixed','width':2,'axis':%s"), axes[i]);
        p.camera = &camera;
        for (int frame = 0; frame <= 8; frame++)
            test_step_to(&p, TEST_FRAME, frame / 4.0, 0);
        assert_xyz(bounds_of(test_draw(&p)).high, highs[i][0], highs[i][1], highs[i][2], 1e-4);
        test_end(&p);
    }
}

static void a_texture_stays_where_it_was_laid(void **state) {
    (void)state;
    const char *const parents[] = {"", "'parent':'p',"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(
            TEST_EFFECT(TEST_ELEMENT(
                "p", "particles",
                "'bursts':[{'count':1}],'gravity':[200,0],'lifetime':9") "," TEST_ELEMENT("e", "ribbon",
                                                                                          "%s'texture':'builtin:disc','"
                                                                                          "tile':7,'tile_from':'"
                                                                                          "world'")),
            parents[i]);
        for (int frame = 0; frame < 120; frame++) {
            test_step_to(&p, TEST_FRAME, frame * frame / 36.0, 0);
            const ag_draw_list *list = test_draw(&p);
            assert_true(frame < 2 || list->vertex_count > 0);
            for (int k = 0; k < list->vertex_count; k++)
                assert_near(remainder(list->vertices[k].uv[0] + list->vertices[k].position[0] / 7, 1), 0, 1e-3);
        }
        test_end(&p);
    }
}

static void a_spiral_passes_behind_and_in_front_of_a_pillar(void **state) {
    (void)state;
    const char *const pillars[] = {"'ring','radius':1,'inner_radius':1,'height':4",
                                   "'billboard','size':[2,4],'offset':[0,2,0]"};
    ag_camera camera = ag_camera_3d((float[]){0, 2, 12}, (float[]){0, 2, 0}, 60, 1, 1, 99);
    for (int i = 0; i < 2; i++) {
        test_play p = test_start(TEST_EFFECT_3D("{'name':'pillar','type':%s}," TEST_ELEMENT(
                                     "n", "node",
                                     "'tumble':[0,720,0],'offset':{'keys':[[0,[0,0]],[1,[0,4]]],"
                                     "'over':'time'}") "," TEST_ELEMENT("e", "ribbon",
                                                                        "'parent':'n','offset':["
                                                                        "1.5,0,0],'width':0.1,'"
                                                                        "lifetime':2")),
                                 pillars[i]);
        p.camera = &camera;
        test_frames(&p, 61);
        const ag_draw_list *list = test_draw(&p);
        const ag_run *first = list->runs, *last = list->runs + list->run_count - 1;
        assert_string_equal(first->element, "e");
        assert_string_equal(last->element, "e");
        assert_true(list->run_count >= 3);
        for (int k = 0; k < first->count; k++)
            assert_true(list->vertices[list->indices[first->first + k]].position[2] < 0.4f);
        for (int k = 0; k < last->count; k++)
            assert_true(list->vertices[list->indices[last->first + k]].position[2] > -0.4f);
        assert_true(first->count > 150 && last->count > 150);
        test_end(&p);
    }
}

static void tubes_inside_one_another_sort_alike_at_every_height(void **state) {
    (void)state;
    ag_camera camera = ag_camera_3d((float[]){2, 7, 9}, (float[]){0, 2, 0}, 60, 1, 1, 99);
    test_play p = test_start(TEST_EFFECT_3D(
        TEST_ELEMENT("outer", "ring", "'radius':1.03,'inner_radius':1.03,'height':4.4,'rotation':11") "," TEST_ELEMENT(
            "inner", "ring", "'radius':1,'inner_radius':1,'height':4")));
    p.camera = &camera;
    test_step(&p, 0);
    const ag_draw_list *list = test_draw(&p);
    int drawn_at[2][2][4] = {0}; /* by tube, side and storey */
    for (const ag_run *run = list->runs; run < list->runs + list->run_count; run++)
        for (int i = run->first; i < run->first + run->count; i += 3) {
            const float *a = list->vertices[list->indices[i]].position,
                        *b = list->vertices[list->indices[i + 1]].position;
            if (fabsf(a[2]) > 0.9f && a[1] + b[1] < 8)
                drawn_at[run->element[0] == 'o'][a[2] > 0][(int)(a[1] + b[1]) / 2] = i;
        }
    for (int storey = 0; storey < 4; storey++)
        assert_true(drawn_at[1][0][storey] < drawn_at[0][0][storey] &&
                    drawn_at[0][0][storey] < drawn_at[0][1][storey] && drawn_at[0][1][storey] < drawn_at[1][1][storey]);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_is_a_band_a_slash_a_polygon_or_a_tube),
        cmocka_unit_test(a_ring_can_face_the_camera_and_is_culled),
        cmocka_unit_test(a_rings_colours_and_texture_run_across_it),
        cmocka_unit_test(a_rings_middle_has_its_colour_and_half_of_its_picture),
        cmocka_unit_test(an_upright_ring_takes_no_turn_from_the_pose),
        cmocka_unit_test(a_chain_runs_from_the_newest_particle_to_the_oldest),
        cmocka_unit_test(a_chain_with_a_tip_spans_between_two_points_of_each_particle),
        cmocka_unit_test(a_ribbon_that_faces_about_an_axis_lies_across_that_and_the_view),
        cmocka_unit_test(a_chains_axis_turns_and_mirrors_with_each_particle),
        cmocka_unit_test(a_local_trail_moves_with_the_instance),
        cmocka_unit_test(a_fixed_ribbon_lies_across_its_axis),
        cmocka_unit_test(a_texture_stays_where_it_was_laid),
        cmocka_unit_test(a_spiral_passes_behind_and_in_front_of_a_pillar),
        cmocka_unit_test(tubes_inside_one_another_sort_alike_at_every_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
