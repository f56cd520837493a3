/* The part of a picture that a sprite shows, its repeats, and a model's pivot. */
#include "art.h"
#include "play.h"

#include <afterglow/tools.h>
#include <stdio.h>

#define assert_uv(sprite, left, top, right, bottom) check_uv(sprite, (const double[]){left, top, right, bottom})

static void check_uv(ag_sprite sprite, const double wanted[4]) {
    for (int i = 0; i < 4; i++)
        assert_near(sprite.uv[i], wanted[i] * 65535, 1);
}

static test_play start_card(const char *keys) {
    test_play p = test_start_in(scratch_world((ag_world_desc){0}), TEST_ONE("billboard", "%s"), keys);
    test_step(&p, 0);
    return p;
}

static void uv_is_live_and_needs_no_detail(void **state) {
    (void)state;
    test_play p = start_card("'texture':'builtin:noise','uv':{'bind':'c0','mode':'replace'}");
    test_set(&p, "c0", 0.125f, 0.875f, 0.75f, 0.25f);
    assert_uv(test_sprite(&p, NULL, 0), 0.125, 0.875, 0.75, 0.25);
    test_set(&p, "c0", -3, 0, 2, 1);
    assert_uv(test_sprite(&p, NULL, 0), 0, 0, 1, 1);
    assert_false(test_draw(&p)->runs[0].plain);
    assert_null(test_draw(&p)->details);
    test_end(&p);
}

static void defaults_that_are_written_cost_nothing(void **state) {
    (void)state;
    char programs[2][4096];
    const char *keys[] = {"'size':9", "'size':9,'uv':[0,0,1,1],'tiles':1,'uv_scroll':0"};
    for (int i = 0; i < 2; i++) {
        test_play p = start_card(keys[i]);
        assert_in_range(ag_inspect_programs(p.world, p.effect, 0, programs[i], sizeof programs[i]), 1, 4095);
        assert_true(test_draw(&p)->runs[0].plain);
        test_end(&p);
    }
    assert_string_equal(programs[0], programs[1]);
}

static void uv_is_a_part_of_the_grid_s_present_frame(void **state) {
    (void)state;
    test_play p = start_card("'texture':'builtin:noise','grid':[2,4],'play':'loop','fps':1,'uv':[1,0.5,0.5,1]");
    assert_uv(test_sprite(&p, NULL, 0), 0.5, 0.125, 0.25, 0.25);
    test_step(&p, 7.5);
    assert_uv(test_sprite(&p, NULL, 0), 1, 0.875, 0.75, 1);
    test_end(&p);
}

static void write_sheet(const char *frame) {
    char text[512];
    snprintf(text, sizeof text, "{'frames':{'a':{%s}},'meta':{'image':'a.tga'}}", frame);
    write_image("a.tga", 64, 64, 255);
    test_write_json("a.json", text);
}

/* The frame is 32 by 16, and lies on its side. */
static void uv_is_upright_in_a_rotated_frame(void **state) {
    (void)state;
    write_sheet("'frame':{'x':16,'y':32,'w':32,'h':16},'rotated':true");
    test_play p = start_card("'sheet':'a.json','uv':[0,0,0.5,0.25]");
    assert_uv(test_sprite(&p, NULL, 0), 28 / 64.0, 32 / 64.0, 32 / 64.0, 48 / 64.0);
    assert_xy(test_sprite(&p, NULL, 0).size, 32, 16, 1e-5);
    test_end(&p);
}

/* Of a frame 40 wide, only what lies from 10 to 20 is stored. */
static void uv_counts_a_frame_s_trimmed_margin(void **state) {
    (void)state;
    write_sheet("'frame':{'x':32,'y':0,'w':10,'h':8},'trimmed':true,"
                "'spriteSourceSize':{'x':10,'y':0,'w':10,'h':8},'sourceSize':{'w':40,'h':8}");
    const struct {
        float left, right;
        double x, width, first_texel, last_texel;
    } cases[] = {{0, 1, -5, 10, 32, 42},
                 {1, 0, 5, 10, 42, 32},
                 {0, 0.5f, 10, 20, 32, 42},
                 {0.375f, 0.875f, -15, 10, 37, 42},
                 {0.375f, 0.375f, 0, 40, 37, 37}};
    test_play p = start_card("'sheet':'a.json','uv':{'bind':'c0','mode':'replace'}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_set(&p, "c0", cases[i].left, 0, cases[i].right, 1);
        ag_sprite sprite = test_sprite(&p, NULL, 0);
        assert_near(sprite.position[0], cases[i].x, 1e-4);
        assert_xy(sprite.size, cases[i].width, 8, 1e-4);
        assert_uv(sprite, cases[i].first_texel / 64, 0, cases[i].last_texel / 64, 0.125);
    }
    test_set(&p, "c0", 0.75f, 0, 1, 1);
    assert_near(test_sprite(&p, NULL, 0).size[0], 0, 0);
    test_end(&p);
}

static void only_an_axis_that_repeats_has_tiles(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double tiles[2], scroll[2];
    } cases[] = {{"'tiles':[3,1]", {3, 0}, {0, 0}},
                 {"'uv_scroll':[0,-0.5]", {0, 1}, {0, 0.25}},
                 {"'tiles':0.5,'uv_scroll':{'bind':'0.25+c0.x','mode':'add'}", {0.5, 0.5}, {0.375, 0.375}},
                 {"'uv_offset':[-2.25,0]", {1, 0}, {0.75, 0}},
                 {"'uv_offset':0.5,'uv_scroll':[0,0.5]", {1, 1}, {0.5, 0.25}},
                 {"'facing':'fixed'", {0, 0}, {0, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play p = start_card(cases[i].keys);
        test_step(&p, 1.5);
        const ag_detail *detail = test_draw(&p)->details;
        assert_xy(detail->tiles, cases[i].tiles[0], cases[i].tiles[1], 0);
        assert_xy(detail->scroll, cases[i].scroll[0], cases[i].scroll[1], 1e-5);
        test_end(&p);
    }
    test_play p = start_card("'tiles':0");
    assert_true(test_draw(&p)->details->tiles[0] > 0 && test_draw(&p)->details->tiles[0] < 1e-4);
    test_end(&p);
}

static int count_triangles(const char *keys) {
    test_play p = start_card(keys);
    test_step(&p, 0.5);
    test_draw(&p);
    int count;
    const ag_flat_batch *batch = ag_build_triangles(p.world, 100, 100, &count);
    assert_int_equal(count, 1);
    count = batch->index_count / 3;
    test_end(&p);
    return count;
}

static void triangles_are_cut_at_each_repeat_up_to_a_limit(void **state) {
    (void)state;
    assert_int_equal(count_triangles("'texture':'builtin:noise','tiles':[4,2]"), 2 * 4 * 2);
    assert_int_equal(count_triangles("'texture':'builtin:noise','uv_scroll':[0.5,0]"), 2 * 2);
    assert_in_range(count_triangles("'texture':'builtin:noise','tiles':10000"), 2 * 32 * 32, 3 * 32 * 32);
    assert_int_equal(count_triangles("'tiles':10000"), 2);
}

static void smooth_triangles_keep_repeats_clear_of_the_next_frame(void **state) {
    (void)state;
    test_play p = start_card("'texture':'builtin:noise','uv':[0.5,0,0.25,1],'tiles':2");
    test_draw(&p);
    int count;
    const ag_flat_batch *batch = ag_build_triangles(p.world, 100, 100, &count);
    assert_int_equal(batch->vertex_count, 16);
    for (const ag_flat_vertex *vertex = batch->vertices; vertex < batch->vertices + 16; vertex++) {
        assert_near(vertex->uv[0] * 128, vertex->uv[0] < 0.375f ? 32.5 : 63.5, 1e-3);
        assert_near(vertex->uv[1], vertex->uv[1] > 0.5f, 1e-5);
    }
    test_end(&p);
}

static void a_model_turns_and_scales_about_its_pivot(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double origin[3];
    } cases[] = {{"'size':[2,3],'depth':2", {-2, -6, -12}},
                 {"'scale':2,'rotation':90", {4, -2, -6}},
                 {"'angles':[90,0,0]", {-1, 3, -2}}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        bool y_down = i % 2;
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.y_down = y_down}),
                                    TEST_ONE_3D("model", "'pivot':[1,2,3],%s"), cases[i / 2].keys);
        test_step(&p, 0);
        const double *origin = cases[i / 2].origin;
        assert_xyz(test_draw(&p)->sprites[0].position, origin[0], y_down ? -origin[1] : origin[1], origin[2], 1e-5);
        test_end(&p);
    }
}

static void a_model_is_culled_where_its_pivot_puts_it(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("model", "'size':4,'pivot':{'bind':'c0.xyz','mode':'add'}"));
    ag_camera camera = ag_camera_2d(90, 110, -10, 10);
    p.camera = &camera;
    test_step(&p, 0);
    assert_int_equal(test_draw(&p)->sprite_count, 0);
    test_set(&p, "c0", -25, 0, 0);
    assert_int_equal(test_draw(&p)->sprite_count, 1);
    test_step_to(&p, 0, 100, 0);
    assert_int_equal(test_draw(&p)->sprite_count, 0);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uv_is_live_and_needs_no_detail),
        cmocka_unit_test(defaults_that_are_written_cost_nothing),
        cmocka_unit_test(uv_is_a_part_of_the_grid_s_present_frame),
        cmocka_unit_test(uv_is_upright_in_a_rotated_frame),
        cmocka_unit_test(uv_counts_a_frame_s_trimmed_margin),
        cmocka_unit_test(only_an_axis_that_repeats_has_tiles),
        cmocka_unit_test(triangles_are_cut_at_each_repeat_up_to_a_limit),
        cmocka_unit_test(smooth_triangles_keep_repeats_clear_of_the_next_frame),
        cmocka_unit_test(a_model_turns_and_scales_about_its_pivot),
        cmocka_unit_test(a_model_is_culled_where_its_pivot_puts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
