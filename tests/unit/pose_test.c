/* What items take from the pose: its parts, order, scale and mirrors, and the world's coordinates. */
#include "play.h"

#include <math.h>
#include <stdio.h>

#define PI 3.14159265358979

static void a_copy_of_parts_is_one_real_pose(void **state) {
    (void)state;
    const char *const copies[] = {TEST_ONE("afterimage", "'interval':0.004"),
                                  TEST_ONE("clones", "'count':9,'delay':0.007"),
                                  TEST_ONE("clones", "'count':4,'delay':0.02,'sample_rate':70")};
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++) {
        test_play p = test_start("%s", copies[i]);
        for (int frame = 0; frame < 12; frame++) {
            ag_pose parts[2] = {p.pose, p.pose};
            parts[0].position[0] = 5.0f * (float)frame;
            parts[1].position[0] = parts[0].position[0] + 30 * cosf((float)frame);
            parts[1].position[1] = 30 * sinf((float)frame);
            ag_set_pose_parts(p.world, p.instance, parts, 2);
            ag_update(p.world, TEST_FRAME);
        }
        const ag_draw_list *list = test_draw(&p);
        assert_true(list->sprite_count >= 8);
        for (const ag_sprite *body = list->sprites; body < list->sprites + list->sprite_count; body += 2)
            assert_near(hypotf(body[1].position[0] - body[0].position[0], body[1].position[1]), 30, 1e-4);
        test_end(&p);
    }
}

static void a_late_first_pose_is_not_joined_to_the_origin(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'a','type':'afterimage','spacing':10},{'name':'b','type':'ribbon'},"
                                         "{'name':'c','type':'particles','rate':500,'distance_rate':1,'inherit':1},"
                                         "{'name':'d','type':'clones','count':9,'delay':0.004}"));
    ag_update(p.world, TEST_FRAME);
    ag_update(p.world, TEST_FRAME);
    for (int frame = 0; frame < 3; frame++) {
        test_step_to(&p, TEST_FRAME, 5000, 0);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->index_count, 0);
        for (int i = 0; i < list->sprite_count; i++)
            assert_true(list->sprites[i].position[0] == 0 || list->sprites[i].position[0] == 5000);
    }
    test_end(&p);
}

static void only_particles_in_world_space_keep_the_order_of_their_birth(void **state) {
    (void)state;
    for (int local = 0; local < 2; local++) {
        test_play p = test_start(TEST_ONE("particles", "'rate':60,'order':1,'space':'%s'"), local ? "local" : "world");
        for (int frame = 0; frame < 3; frame++) {
            p.pose.order = 10.0f * (float)frame;
            test_frames(&p, 1);
        }
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->run_count, local ? 1 : 3);
        for (int i = 0; i < list->run_count; i++)
            assert_near(list->runs[i].order, local ? 21 : 1 + 10 * i, 0);
        test_end(&p);
    }
}

static void the_pose_scales_a_ribbons_width(void **state) {
    (void)state;
    const char *const forms[] = {TEST_ONE("ribbon", "'width':8"), TEST_ONE("ribbon", "'width':8,'form':'beam'")};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start("%s", forms[i]);
        p.pose.scale[0] = -3;
        p.pose.scale[1] = 3;
        for (int frame = 0; frame < 9; frame++)
            test_step_to(&p, TEST_FRAME, 30 * frame, 0);
        const ag_draw_list *list = test_draw(&p);
        assert_true(list->vertex_count > 8);
        for (int k = 0; k < list->vertex_count; k++)
            assert_near(fabsf(list->vertices[k].position[1]), 12, 1e-4);
        test_end(&p);
    }
}

static void an_aligned_particle_keeps_its_heading_at_rest(void **state) {
    (void)state;
    const char *const brakes[] = {"'speed':0", "'speed':100,'drag':500",
                                  "'speed':100,'max_speed':{'keys':[[0,100],[0.1,0]]}",
                                  "'speed':20,'gravity':[-70,-70],'friction':2,'planes':[{'normal':[1,1]}]"};
    for (size_t i = 0; i < sizeof brakes / sizeof *brakes; i++) {
        test_play p =
            test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'align':true,'direction':[-1,1],%s"), brakes[i]);
        test_frames(&p, 50);
        ag_sprite before = test_sprite(&p, NULL, 0);
        test_frames(&p, 5);
        assert_xy(test_sprite(&p, NULL, 0).position, before.position[0], before.position[1], 1e-4);
        assert_near(test_sprite(&p, NULL, 0).rotation, 135, 0.1);
        test_end(&p);
    }
}

/* Where the picture's top right corner is, and for a mesh the corner in front of it. */
static void find_corner(test_play *p, double corner[3]) {
    const ag_draw_list *list = test_draw(p);
    const ag_sprite *sprite = list->sprites;
    ag_detail axes = list->details ? list->details[0] : (ag_detail){.right = {1}, .up = {0, 1}};
    double c = cos(sprite->rotation * PI / 180), s = sin(sprite->rotation * PI / 180);
    for (int i = 0; i < 3; i++) {
        double front = axes.right[(i + 1) % 3] * axes.up[(i + 2) % 3] - axes.right[(i + 2) % 3] * axes.up[(i + 1) % 3];
        corner[i] = sprite->position[i] + (axes.right[i] * c + axes.up[i] * s) * sprite->size[0] / 2 +
                    (axes.up[i] * c - axes.right[i] * s) * sprite->size[1] / 2 + front * axes.depth / 2;
    }
}

static void a_mirrored_pose_shows_the_mirror_image_of_aligned_particles(void **state) {
    (void)state;
    const char *const kinds[] = {"'align':true,'pivot':[0.1,0.3]", "'stretch':0.1,'space':'local'",
                                 "'align':true,'mesh':'builtin:cone','angles':[10,20,30]"};
    for (int kind = 0; kind < 3; kind++) {
        double plain[3], corner[3];
        for (int mirror = 0; mirror < (kind == 2 ? 8 : 4); mirror++) {
            test_play p =
                test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':'particles','speed':50,"
                           "'bursts':[{'count':1}],'direction':[3,2,1],'size':[8,4],'rotation':15,%s}]}",
                           kind == 2 ? 3 : 2, kinds[kind]);
            for (int axis = 0; axis < 3; axis++)
                p.pose.scale[axis] = mirror >> axis & 1 ? -1 : 1;
            test_frames(&p, 10);
            find_corner(&p, mirror ? corner : plain);
            for (int axis = 0; mirror && axis < 3; axis++)
                assert_near(corner[axis], plain[axis] * p.pose.scale[axis], 1e-3);
            test_end(&p);
        }
    }
}

static void a_streak_lies_along_its_path_as_the_camera_sees_it(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE_3D("particles", "'bursts':[{'count':1}],'size':0,'stretch':0.1,'speed':10,"
                                                      "'direction':[0,0,1],'position':[30,40,0]"));
    ag_camera camera = ag_camera_3d((float[]){0, 0, 100}, (float[]){0, 0, 0}, 90, 1, 1, 1000);
    p.camera = &camera;
    test_frames(&p, 1);
    /* Coming 1 nearer from 100 away takes it a hundredth further from the picture's centre. */
    assert_near(test_sprite(&p, NULL, 0).rotation, atan2(40, 30) * 180 / PI, 0.01);
    assert_near(test_sprite(&p, NULL, 0).size[0], 0.5, 1e-4);
    test_end(&p);
}

static void hits_in_local_space_are_told_in_the_world(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'space':'local','speed':30,'collision_events':true,"
                                         "'planes':[{'point':[90,0],'normal':[1,0]}]"));
    p.pose.rotation = 90;
    test_step_to(&p, 0, 100, 50);
    test_step(&p, 0.5);
    int count;
    const ag_event *hit = ag_get_events(p.world, &count);
    assert_int_equal(count, 1);
    assert_xy(hit->position, 90, 50, 1e-3);
    assert_xy(hit->normal, 1, 0, 1e-5);
    test_end(&p);
}

static void points_of_the_gallery_are_the_same_in_any_coordinates(void **state) {
    (void)state;
    const char *const names[] = {"explosion", "homing_missile", "lightning_beam", "engine_exhaust", "rain"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[100];
        snprintf(path, sizeof path, "effects/%s.json", names[i]);
        test_play plays[2];
        for (int k = 0; k < 2; k++) {
            ag_world *world = ag_world_create(&(ag_world_desc){.y_down = k, .unit = k ? 8 : 1});
            plays[k] = test_start_effect(world, ag_effect_load(world, path, NULL));
            for (int frame = 0; frame < 50; frame++)
                test_step_to(&plays[k], TEST_FRAME, k ? 80 : 10, k ? -160 : 20);
        }
        const ag_draw_list *plain = test_draw(&plays[0]), *other = test_draw(&plays[1]);
        assert_true(plain->sprite_count > 0 && plain->sprite_count == other->sprite_count);
        for (int k = 0; k < plain->sprite_count; k++)
            assert_xy(other->sprites[k].position, 8 * plain->sprites[k].position[0], -8 * plain->sprites[k].position[1],
                      0.01);
        test_end(&plays[0]);
        test_end(&plays[1]);
    }
}

static void a_factor_does_not_take_a_point_to_the_games_coordinates(void **state) {
    (void)state;
    const char *const points[] = {"position.xy + vec2(0, 10) * c0.x",
                                  "mix(position.xy, position.xy + vec2(0, 10), c0.x)"};
    for (int i = 0; i < 2; i++) {
        test_play p = test_start_in(ag_world_create(&(ag_world_desc){.y_down = true, .unit = 2}),
                                    TEST_ONE("billboard", "'position':{'bind':'%s','mode':'replace'}"), points[i]);
        test_set(&p, "c0.x", 1);
        test_step_to(&p, TEST_FRAME, 0, 100);
        assert_xy(test_sprite(&p, NULL, 0).position, 0, 80, 0);
        test_end(&p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_of_parts_is_one_real_pose),
        cmocka_unit_test(a_late_first_pose_is_not_joined_to_the_origin),
        cmocka_unit_test(only_particles_in_world_space_keep_the_order_of_their_birth),
        cmocka_unit_test(the_pose_scales_a_ribbons_width),
        cmocka_unit_test(an_aligned_particle_keeps_its_heading_at_rest),
        cmocka_unit_test(a_mirrored_pose_shows_the_mirror_image_of_aligned_particles),
        cmocka_unit_test(a_streak_lies_along_its_path_as_the_camera_sees_it),
        cmocka_unit_test(hits_in_local_space_are_told_in_the_world),
        cmocka_unit_test(points_of_the_gallery_are_the_same_in_any_coordinates),
        cmocka_unit_test(a_factor_does_not_take_a_point_to_the_games_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
