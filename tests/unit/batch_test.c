/* Which runs share a draw call, and how cheaply they can be shaded. */
#include "support.h"

#define ALL_SPLITS (AG_SPLIT_RECORDS | AG_SPLIT_MODES | AG_SPLIT_ORDERS)

static void each_difference_splits_only_where_it_matters(void **state) {
    (void)state;
    static const struct {
        ag_run second;
        unsigned split_by;
    } cases[] = {
        {{.first = 2}, 0},
        {{.first = 2, .plain = true, .element = "other"}, 0},
        {{.first = 3}, AG_SPLIT_RECORDS},
        {{.first = 2, .kind = AG_RUN_STRIPS}, AG_SPLIT_RECORDS},
        {{.first = 2, .axes = AG_AXES_CAMERA}, AG_SPLIT_RECORDS},
        {{.first = 2, .mesh = {1}}, AG_SPLIT_RECORDS},
        {{.first = 2, .shader = {1}}, AG_SPLIT_RECORDS},
        {{.first = 2, .shader_texture = {1}}, AG_SPLIT_RECORDS},
        {{.first = 2, .depth_test = true}, AG_SPLIT_RECORDS},
        {{.first = 2, .depth_write = true}, AG_SPLIT_RECORDS},
        {{.first = 2, .blend = AG_BLEND_ADDITIVE}, AG_SPLIT_MODES},
        {{.first = 2, .smooth = true}, AG_SPLIT_MODES},
        {{.first = 2, .order = 1}, AG_SPLIT_ORDERS},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ag_run runs[] = {{.count = 2}, cases[i].second};
        for (unsigned splits = 0; splits <= ALL_SPLITS; splits++)
            assert_int_equal(ag_find_batch(runs, 2, splits).run_count, splits & cases[i].split_by ? 1 : 2);
    }
}

static void meshes_with_and_without_back_faces_split(void **state) {
    (void)state;
    ag_run runs[] = {{.kind = AG_RUN_MESHES, .count = 2, .front_only = true},
                     {.kind = AG_RUN_MESHES, .first = 2, .front_only = true},
                     {.kind = AG_RUN_MESHES, .first = 2}};
    assert_int_equal(ag_find_batch(runs, 3, AG_SPLIT_RECORDS).run_count, 2);
}

static void textures_their_filters_and_blends_always_split(void **state) {
    (void)state;
    const ag_run runs[] = {{.count = 0},
                           {.texture = {1}},
                           {.texture = {1}, .smooth = true},
                           {.texture = {1}, .smooth = true, .blend = AG_BLEND_SCREEN}};
    for (int i = 0; i < 4; i++)
        assert_int_equal(ag_find_batch(runs + i, 4 - i, 0).run_count, 1);
    assert_int_equal(ag_find_batch(runs, 0, 0).run_count, 0);
    assert_int_equal(ag_find_batch(NULL, 4, 0).run_count, 0);
}

static void a_batch_has_the_shading_of_its_dearest_run(void **state) {
    (void)state;
    const ag_run runs[] = {
        {.count = 1, .plain = true}, {.first = 1, .count = 2}, {.first = 3, .count = 4, .plain = true}};
    assert_int_equal(ag_find_batch(runs, 1, AG_SPLIT_RECORDS).shading, AG_SHADING_PLAIN);
    ag_batch all = ag_find_batch(runs, 3, AG_SPLIT_RECORDS);
    assert_int_equal(all.shading, AG_SHADING_SIMPLE);
    assert_int_equal(all.count, 7);
    const ag_run dear[] = {{.kind = AG_RUN_MESHES},
                           {.kind = AG_RUN_STRIPS},
                           {.axes = AG_AXES_DETAIL},
                           {.shader = {1}},
                           {.depth_write = true}};
    for (size_t i = 0; i < sizeof dear / sizeof *dear; i++)
        assert_int_equal(ag_find_batch((ag_run[]){runs[0], dear[i], runs[1]}, 3, 0).shading, AG_SHADING_FULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_difference_splits_only_where_it_matters),
        cmocka_unit_test(meshes_with_and_without_back_faces_split),
        cmocka_unit_test(textures_their_filters_and_blends_always_split),
        cmocka_unit_test(a_batch_has_the_shading_of_its_dearest_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
