/* A copy of several parts is sorted, scaled, turned and moved as a whole. */
#include "play.h"

#include <string.h>

#define PARTS 3
#define CORNERS 400

static const char *const kinds[] = {"'type':'afterimage','interval':'2f','lifetime':1",
                                    "'type':'clones','count':20,'delay':'1f'"};

/* A body, a slanting arm and a mirrored head. */
static void pose_puppet(ag_pose parts[PARTS], int frame) {
    for (int i = 0; i < PARTS; i++) {
        parts[i] = ag_default_pose();
        parts[i].position[0] = (float)(3 * frame + 9 * i);
        parts[i].position[1] = (float)(24 * i);
        parts[i].position[2] = (float)(5 * i);
        parts[i].rotation = (float)(frame + 50 * i);
        parts[i].size[0] = 10;
        parts[i].pivot[1] = 0.2f;
        parts[i].scale[0] = (i == 2) != (frame % 8 < 4) ? -1.0f : 1.0f;
    }
}

static int find_corners(test_play *play, float share, float corners[CORNERS][2]) {
    ag_camera camera = ag_camera_3d((float[]){0, 0, 900}, (float[]){0, 0, 0}, 60, 1, 1, 2000);
    ag_build_draw_list_between(play->world, &camera, share);
    int count, found = 0;
    for (const ag_flat_batch *batch = ag_build_triangles(play->world, 900, 900, &count); count > 0; count--, batch++) {
        assert_true(found + batch->index_count <= CORNERS);
        for (int i = 0; i < batch->index_count; i++)
            memcpy(corners[found++], batch->vertices[batch->indices[i]].position, sizeof *corners);
    }
    return found;
}

static void check_against_node(int dimensions, const char *kind, const char *facing, const char *keys) {
    static const char start[] = "{'version':1,'dimensions':%d,'elements':[{'name':'n','type':'node',%s},"
                                "{'name':'e','depth_sort':false,%s,'facing':'%s',%s}]}";
    test_play plays[] = {test_start(start, dimensions, "'start':0", kind, facing, keys),
                         test_start(start, dimensions, keys, kind, facing, "'parent':'n'")};
    for (int frame = 0; frame < 22; frame++) {
        static float corners[2][CORNERS][2];
        ag_pose parts[PARTS];
        int counts[2];
        pose_puppet(parts, frame);
        for (int i = 0; i < PARTS && !strcmp(facing, "fixed"); i++)
            parts[i].orientation[i % 2] = 0.3f;
        for (int i = 0; i < 2; i++) {
            assert_true(ag_set_pose_parts(plays[i].world, plays[i].instance, parts, PARTS));
            ag_update(plays[i].world, TEST_FRAME);
            counts[i] = find_corners(&plays[i], frame % 2 ? 1.0f : 0.0f, corners[i]);
        }
        assert_true(counts[0] == counts[1] && (frame < 3 || counts[0] > 0));
        for (int i = 0; i < counts[0]; i++)
            assert_xy(corners[0][i], corners[1][i][0], corners[1][i][1], 0.01);
    }
    test_end(&plays[0]);
    test_end(&plays[1]);
}

static void an_elements_keys_move_a_copy_as_a_node_does(void **state) {
    (void)state;
    static const char *const keys[] = {"'scale':0.5", "'rotation':45", "'offset':[20,5]",
                                       "'scale':2,'rotation':-30,'position':[40,-10]"};
    for (int kind = 0; kind < 2; kind++) {
        for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
            check_against_node(2, kinds[kind], "camera", keys[i]);
            check_against_node(3, kinds[kind], "camera", keys[i]);
            check_against_node(3, kinds[kind], "fixed", keys[i]);
        }
        check_against_node(3, kinds[kind], "fixed", "'angles':[20,50,10]");
    }
}

static void a_copy_spins_squashes_and_drifts_as_one(void **state) {
    (void)state;
    for (int is_fixed = 0; is_fixed < 2; is_fixed++) {
        test_play play =
            test_start(TEST_ONE_3D("afterimage",
                                   "'interval':9,'lifetime':9,'spin':90,'scale':[2,0.5],'drift':[7,0],'facing':'%s'"),
                       is_fixed ? "fixed" : "camera");
        ag_pose parts[] = {ag_default_pose(), ag_default_pose()};
        parts[1].position[0] = 10;
        parts[1].position[1] = 40;
        parts[1].rotation = 90;
        assert_true(ag_set_pose_parts(play.world, play.instance, parts, 2));
        ag_update(play.world, 0);
        ag_update(play.world, 1);
        assert_xy(test_sprite(&play, NULL, 0).position, 7, 0, 1e-3);
        assert_xy(test_sprite(&play, NULL, 0).size, 64, 16, 1e-3);
        assert_xy(test_sprite(&play, NULL, 1).position, 7 - 20, 20, 1e-3);
        assert_xy(test_sprite(&play, NULL, 1).size, 16, 64, 1e-3);
        if (is_fixed)
            assert_xyz(test_draw(&play)->details[1].right, -1, 0, 0, 1e-3);
        else
            assert_near(test_sprite(&play, NULL, 1).rotation, 180, 1e-2);
        test_end(&play);
    }
}

static void a_copy_of_one_part_is_the_same_beside_others(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++) {
        test_play play =
            test_start(TEST_EFFECT_3D("{'name':'e',%s,'scale':[2,3],'spin':70,'offset':[1,2,3]}"), kinds[kind]);
        ag_pose parts[PARTS];
        pose_puppet(parts, 5);
        play.pose = parts[1];
        test_frames(&play, 4);
        ag_sprite before = test_sprite(&play, NULL, 0);
        assert_true(ag_set_pose_parts(play.world, ag_spawn(play.world, play.effect, NULL), parts, PARTS));
        ag_sprite after = test_sprite(&play, NULL, 0);
        assert_memory_equal(&before, &after, sizeof before);
        test_end(&play);
    }
}

static void copies_are_sorted_by_depth_as_wholes(void **state) {
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        test_play play = test_start(TEST_EFFECT_3D("{'name':'e',%s,'opacity':0.5}"), kinds[trial % 2]);
        ag_camera camera =
            ag_camera_3d((float[]){0, trial < 2 ? 300.0f : -300.0f, 500}, (float[]){0, 0, 0}, 60, 1, 1, 2000);
        play.camera = &camera;
        ag_pose parts[PARTS];
        for (int frame = 0; frame < 22; frame++) {
            pose_puppet(parts, frame);
            for (int i = 0; i < PARTS; i++) {
                parts[i].position[2] = (float)-frame;
                parts[i].pivot[1] = 0.5f;
            }
            assert_true(ag_set_pose_parts(play.world, play.instance, parts, PARTS));
            ag_update(play.world, TEST_FRAME);
        }
        const ag_draw_list *list = test_draw(&play);
        assert_true(list->sprite_count >= 10 * PARTS);
        for (int i = 0; i < list->sprite_count; i++) {
            assert_int_equal(list->sprites[i].paint.rim, 1 + i / PARTS);
            assert_near(list->sprites[i].position[1], 24 * (i % PARTS), 1e-3);
            assert_true(i < PARTS || list->sprites[i].position[2] > list->sprites[i - PARTS].position[2]);
        }
        test_end(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elements_keys_move_a_copy_as_a_node_does),
        cmocka_unit_test(a_copy_spins_squashes_and_drifts_as_one),
        cmocka_unit_test(a_copy_of_one_part_is_the_same_beside_others),
        cmocka_unit_test(copies_are_sorted_by_depth_as_wholes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
