/* The finishes that the draw list gives items. */
#include "play.h"

static const ag_finish *first_finish(test_play *p) {
    const ag_draw_list *list = test_draw(p);
    assert_int_equal(list->run_count, 1);
    return test_finish(list, list->runs, 0);
}

static void an_ordinary_sprite_has_no_finish_and_no_detail(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE_3D("billboard", "'intensity':1,'soft':0,'lit':0,'depth_test':false"));
    test_step(&p, 0);
    const ag_draw_list *list = test_draw(&p);
    assert_false(list->runs[0].has_finish || list->runs[0].depth_test || list->details || list->finishes);
    test_end(&p);
}

static void distances_are_in_the_games_units_and_grow_with_the_style(void **state) {
    (void)state;
    test_play p =
        test_start_in(ag_world_create(&(ag_world_desc){.unit = 0.5f, .y_down = true}),
                      TEST_ONE_3D("billboard", "'soft':2,'near_fade':4,'depth_bias':-6,'blend':'distort','scale':7"));
    test_set(&p, "style.scale", 3);
    test_step(&p, 0);
    const ag_finish *finish = first_finish(&p);
    assert_xyz(&finish->soft, 3, 6, -9, 1e-5);
    assert_near(finish->distortion, 12, 1e-5);
    test_end(&p);
}

static void intensity_follows_a_constant_past_white(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("ring", "'intensity':{'value':2,'bind':'c0.x','mode':'multiply'}"));
    for (int power = 1; power < 1000; power *= 7) {
        test_set(&p, "c0.x", (float)power);
        test_step(&p, TEST_FRAME);
        assert_near(first_finish(&p)->intensity, 2 * power, 0);
    }
    test_end(&p);
}

/* Round corners add vertices between points, and sorting cuts the strip. */
static void a_ribbons_finish_changes_along_it_as_its_params_do(void **state) {
    (void)state;
#define RIBBON "'width':9,'lifetime':0.5,'shader':'same.glsl','shader_params':{'keys':[[0,[10,1,2,3]],[1,[50,1,2,3]]]}"
    static const char same[] = "vec4 effect(vec4 color) { return color; }";
    test_write("same.glsl", same, sizeof same - 1);
    test_path root = test_scratch("");
    ag_camera camera = ag_camera_3d((float[]){0, 0, 500}, (float[]){0, 0, 0}, 60, 1, 1, 1000);
    test_play p = test_start_in(ag_world_create(&(ag_world_desc){.root = root.text}),
                                TEST_EFFECT_3D(TEST_ELEMENT("plain", "ribbon", RIBBON) "," TEST_ELEMENT(
                                    "bright", "ribbon", RIBBON ",'intensity':{'keys':[[0,10],[1,50]]}")));
    p.camera = &camera;
    for (int frame = 0; frame < 40; frame++)
        test_step_to(&p, TEST_FRAME, frame * 3, frame % 8 < 4 ? 0 : 30);
    const ag_draw_list *list = test_draw(&p);
    double sums[2] = {0};
    for (const ag_run *run = list->runs; run < list->runs + list->run_count; run++) {
        for (int i = 0; i < run->count; i++) {
            const float *params = list->vertices[list->indices[run->first + i]].params;
            sums[run->has_finish] += params[0];
            assert_xyz(params + 1, 1, 2, 3, 1e-5);
            if (run->has_finish)
                assert_near(test_finish(list, run, i)->intensity, params[0], 1e-3);
        }
    }
    assert_true(sums[0] > 1000);
    assert_near(sums[1] / sums[0], 1, 1e-5);
    test_end(&p);
}

static void a_sheets_frames_fade_at_their_own_pace_if_they_are_packed_alike(void **state) {
    (void)state;
    static const uint8_t image[18 + 4 * 4] = {[2] = 2, [12] = 4, [14] = 1, [16] = 32, [17] = 8};
    test_write("strip.tga", image, sizeof image);
    test_write_json("strip.json", "{'meta':{'image':'strip.tga'},'frames':["
                                  "{'frame':{'x':0,'y':0,'w':1,'h':1},'duration':100},"
                                  "{'frame':{'x':1,'y':0,'w':1,'h':1},'duration':400},"
                                  "{'frame':{'x':2,'y':0,'w':2,'h':1},'duration':100}]}");
    test_path root = test_scratch("");
    test_play p = test_start_in(ag_world_create(&(ag_world_desc){.root = root.text}),
                                TEST_ONE("billboard", "'sheet':'strip.json','play':'loop','blend_frames':true"));
    test_step(&p, 0);
    test_step(&p, 0.075);
    assert_near(first_finish(&p)->next_share, 0.75, 1e-3);
    assert_near(first_finish(&p)->next_uv[0], 65535 / 4.0, 1);
    test_step(&p, 0.2);
    assert_near(first_finish(&p)->next_share, 0, 0);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ordinary_sprite_has_no_finish_and_no_detail),
        cmocka_unit_test(distances_are_in_the_games_units_and_grow_with_the_style),
        cmocka_unit_test(intensity_follows_a_constant_past_white),
        cmocka_unit_test(a_ribbons_finish_changes_along_it_as_its_params_do),
        cmocka_unit_test(a_sheets_frames_fade_at_their_own_pace_if_they_are_packed_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
