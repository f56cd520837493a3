/* The draw list's order and culling, and the game's own coordinates. */
#include "play.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846

/* Each letter is the name of a sprite's element. */
static void assert_order(test_play *p, const char *expected) {
    const ag_draw_list *list = test_draw(p);
    char names[64] = "";
    assert_true(list->sprite_count < 64);
    for (const ag_run *run = list->runs; run < list->runs + list->run_count; run++)
        memset(names + run->first, run->element[0], (size_t)run->count);
    assert_string_equal(names, expected);
}

static ag_instance spawn_at(test_play *p, float x, float y, float z) {
    return ag_spawn(p->world, p->effect, &(ag_spawn_desc){.pose = &(ag_pose){.position = {x, y, z}}});
}

static void lower_orders_draw_first_and_then_the_files_order(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_EFFECT("{'name':'a','type':'billboard','order':0.5},{'name':'b','type':'particles','rate':1},"
                               "{'name':'c','type':'billboard'},{'name':'d','type':'afterimage'},"
                               "{'name':'e','type':'billboard','order':{'bind':'c0.x','mode':'replace'}}"));
    test_frames(&p, 1);
    assert_order(&p, "dbcea");
    test_set(&p, "c0.x", -9);
    test_frames(&p, 1);
    assert_order(&p, "edbca");
    ag_spawn(p.world, p.effect, &(ag_spawn_desc){.pose = &(ag_pose){.order = -0.25f}});
    test_frames(&p, 1);
    assert_order(&p, "eddbcebcaa");
    test_end(&p);
}

static void items_draw_oldest_first_whichever_die(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE(
        "particles", "'rate':300,'speed':10,'lifetime':{'min':0.1,'max':2},'bursts':[{'count':5,'every':0.07}]"));
    for (int frame = 0; frame < 200; frame++) {
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        for (int i = 1; i < list->sprite_count; i++)
            assert_true(list->sprites[i].position[1] <= list->sprites[i - 1].position[1] + 1e-4f);
    }
    assert_true(test_count(&p, NULL) > 300);
    test_end(&p);
}

static void many_instances_share_a_run_for_each_element_and_keep_their_order(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'a','type':'billboard'},{'name':'b','type':'particles','rate':9}"));
    ag_instance others[100];
    for (int i = 0; i < 100; i++)
        others[i] = spawn_at(&p, (float)i + 1, 0, 0);
    for (int gone = 0; gone < 90; gone++) {
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        assert_true(list->run_count == 2 && list->runs[0].count == 101 - gone);
        for (int i = 1; i < list->runs[0].count; i++)
            assert_true(list->sprites[i].position[0] > list->sprites[i - 1].position[0]);
        ag_destroy(p.world, others[gone * 37 % 100]);
    }
    test_end(&p);
}

static ag_camera looking_from(float z) {
    return ag_camera_3d((const float[]){0, 0, z}, (const float[]){0, 0, 0}, 90, 1, 1, 1000);
}

static void in_3d_items_draw_back_to_front_across_instances_and_elements(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT_3D("{'name':'a','type':'particles','bursts':[{'count':40}],'shape':'sphere'},"
                                            "{'name':'b','type':'billboard','blend':'multiply'},"
                                            "{'name':'solid','type':'model','depth_write':true,'position':[0,0,3]}"));
    spawn_at(&p, 0, 0, 9);
    spawn_at(&p, 0, 0, -9);
    test_frames(&p, 1);
    for (int side = -1; side <= 1; side += 2) {
        ag_camera camera = looking_from(200.0f * (float)side);
        const ag_draw_list *list = ag_build_draw_list(p.world, &camera);
        assert_int_equal(list->sprite_count, 3 * 42);
        assert_true(list->runs[0].depth_write && list->runs[0].count == 3);
        for (int i = 4; i < list->sprite_count; i++)
            assert_true((float)side * (list->sprites[i].position[2] - list->sprites[i - 1].position[2]) >
                        -200 / 8192.0f);
    }
    test_end(&p);
}

static void order_outranks_depth_and_sorting_can_be_turned_off(void **state) {
    (void)state;
    ag_camera camera = looking_from(200);
    const char *keys[] = {"'order':0", "'order':1", "'depth_sort':false"}, *orders[] = {"ba", "ab", "ab"};
    for (int i = 0; i < 3; i++) {
        test_play p = test_start(TEST_EFFECT_3D("{'name':'a','type':'billboard','offset':[0,0,9],'depth_sort':%s},"
                                                "{'name':'b','type':'billboard',%s}"),
                                 i < 2 ? "true" : "false", keys[i]);
        p.camera = &camera;
        test_frames(&p, 1);
        assert_order(&p, orders[i]);
        test_end(&p);
    }
}

static void particles_of_no_size_do_not_part_their_childrens_run(void **state) {
    (void)state;
    ag_camera camera = looking_from(200);
    for (int size = 0; size < 2; size++) {
        test_play p = test_start(TEST_EFFECT_3D("{'name':'a','type':'particles','bursts':[{'count':9}],'size':%d,"
                                                "'shape':'box','extent':[40,40,40]},"
                                                "{'name':'b','type':'billboard','parent':'a'}"),
                                 size);
        p.camera = &camera;
        test_frames(&p, 1);
        assert_int_equal(test_draw(&p)->run_count, size ? 18 : 2);
        test_end(&p);
    }
}

static bool is_listed(test_play *p, float x, float y, float z) {
    p->pose.position[2] = z;
    test_step_to(p, TEST_FRAME, x, y);
    return test_draw(p)->run_count > 0;
}

static void what_touches_the_view_is_kept_and_what_is_far_is_culled(void **state) {
    (void)state;
    const ag_camera cameras[] = {ag_camera_2d(-100, 100, -100, 100), ag_camera_2d(-100, 100, 100, -100),
                                 looking_from(100)};
    const char *kinds[] = {"'billboard','size':20,'rotation':45", "'model','size':20,'rotation':45",
                           "'ribbon','form':'beam','offset':[-14,-14],'tip':[14,14]"};
    for (int i = 0; i < 9; i++) {
        test_play p = test_start("{'version':1,'dimensions':%d,'elements':[{'name':'e','type':%s}]}", i < 6 ? 2 : 3,
                                 kinds[i % 3]);
        p.camera = &cameras[i / 3];
        for (int side = 0; side < 4; side++) {
            float x = (float)((side == 0) - (side == 1)), y = (float)((side == 2) - (side == 3));
            assert_true(is_listed(&p, 113 * x, 113 * y, 0));
            assert_false(is_listed(&p, 170 * x, 170 * y, 0));
        }
        assert_int_equal(is_listed(&p, 0, 0, 200), i < 6);
        test_end(&p);
    }
}

static test_play play_every_kind(const ag_world_desc *desc, int dimensions) {
    char *text = test_read("tests/support/every_kind.json", NULL);
    ag_world *world = ag_world_create(desc);
    test_play p = test_start_effect(world, ag_effect_load(world, "tests/support/every_kind.json", NULL));
    test_reload(world, p.effect, "{'dimensions':%d,%s", dimensions, text + 1);
    free(text);
    return p;
}

static void drawing_changes_nothing(void **state) {
    (void)state;
    test_play p = play_every_kind(NULL, 3);
    test_play unseen = play_every_kind(NULL, 3);
    for (int frame = 0; frame < 60; frame++) {
        ag_camera camera = looking_from(10.0f + (float)frame);
        test_step_to(&p, TEST_FRAME, frame, 0);
        test_step_to(&unseen, TEST_FRAME, frame, 0);
        assert_true(ag_build_draw_list(p.world, &camera)->run_count > 0);
    }
    assert_near(test_difference(test_draw(&p), test_draw(&unseen)), 0, 0);
    test_end(&p);
    test_end(&unseen);
}

/* Where the picture's top right corner lands, by draw.h's rule, for a camera that looks along -z. */
static void find_corner(const ag_draw_list *list, const ag_run *run, int index, float corner[3]) {
    const ag_sprite *sprite = &list->sprites[index];
    const ag_detail upright = {.right = {1}, .up = {0, 1}};
    const ag_detail *axes = run->axes == AG_AXES_DETAIL ? &list->details[index] : &upright;
    double turn = sprite->rotation * PI / 180, x = sprite->size[0] / 2, y = sprite->size[1] / 2;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double out = run->kind == AG_RUN_MESHES ? axes->right[j] * axes->up[k] - axes->right[k] * axes->up[j] : 0;
        corner[i] = (float)(sprite->position[i] + axes->right[i] * (x * cos(turn) - y * sin(turn)) +
                            axes->up[i] * (x * sin(turn) + y * cos(turn)) + out * axes->depth / 2);
    }
}

static void assert_scaled(const ag_draw_list *game, const ag_draw_list *usual, const float by[3]) {
    assert_int_equal(game->run_count, usual->run_count);
    assert_int_equal(game->sprite_count, usual->sprite_count);
    assert_int_equal(game->vertex_count, usual->vertex_count);
    for (int r = 0; r < usual->run_count; r++) {
        const ag_run *run = &usual->runs[r];
        for (int i = run->first; run->kind != AG_RUN_STRIPS && i < run->first + run->count; i++) {
            float a[3], b[3];
            find_corner(game, &game->runs[r], i, a);
            find_corner(usual, run, i, b);
            assert_xyz(a, b[0] * by[0], b[1] * by[1], b[2] * by[2], 1e-3 * by[0]);
        }
    }
    for (int i = 0; i < usual->vertex_count; i++) {
        const ag_vertex *a = &game->vertices[i], *b = &usual->vertices[i];
        assert_xyz(a->position, b->position[0] * by[0], b->position[1] * by[1], b->position[2] * by[2], 1e-3 * by[0]);
        assert_xy(a->uv, b->uv[0], b->uv[1], 1e-4);
    }
}

static void step_scaled(test_play *p, int frame, const float by[3]) {
    p->pose.rotation = (float)frame * 3 * by[1] / by[0];
    p->pose.size[0] = 16 * by[0];
    p->pose.size[1] = 24 * by[0];
    p->pose.pivot[1] = 1;
    p->pose.scale[0] = frame < 30 ? 1 : -1;
    test_set(p, "target", 40 * by[0], 12 * by[1]);
    test_step_to(p, TEST_FRAME, (float)(2 * frame) * by[0], (float)(frame * frame) / 64 * by[1]);
}

static void effects_look_the_same_with_y_down_and_in_other_units(void **state) {
    (void)state;
    const float same[3] = {1, 1, 1}, scales[][3] = {{1, -1, 1}, {1 / 32.0f, 1 / 32.0f, 1 / 32.0f}, {4, -4, 4}};
    for (int i = 0; i < 6; i++) {
        const float *by = scales[i % 3];
        test_play usual = play_every_kind(NULL, 2 + i / 3);
        test_play game = play_every_kind(&(ag_world_desc){.y_down = by[1] < 0, .unit = by[0]}, 2 + i / 3);
        for (int frame = 0; frame < 60; frame++) {
            step_scaled(&usual, frame, same);
            step_scaled(&game, frame, by);
            assert_scaled(test_draw(&game), test_draw(&usual), by);
        }
        assert_true(test_count(&game, NULL) > 20);
        test_end(&usual);
        test_end(&game);
    }
}

static void an_instance_looks_the_same_alone_and_in_a_crowd(void **state) {
    (void)state;
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    camera.hidden_groups = 2;
    test_play alone = play_every_kind(NULL, 2);
    test_play p = play_every_kind(NULL, 2);
    alone.camera = p.camera = &camera;
    ag_instance others[5] = {{0}};
    for (int frame = 0; frame < 150; frame++) {
        ag_instance *other = &others[frame % 5];
        if (frame % 3 == 0) {
            ag_destroy(p.world, *other);
            *other = ag_spawn(p.world, p.effect, &(ag_spawn_desc){.group = 1});
        }
        ag_set_float(p.world, *other, ag_register(0), (float)frame / 50);
        ag_set_time_scale(p.world, *other, (float)(frame % 7));
        ag_set_pose(p.world, *other,
                    &(ag_pose){.position = {(float)frame}, .scale = {-2, 3}, .order = (float)(frame % 4)});
        test_step_to(&alone, TEST_FRAME, frame, frame % 9);
        test_step_to(&p, TEST_FRAME, frame, frame % 9);
        assert_near(test_difference(test_draw(&p), test_draw(&alone)), 0, 0);
    }
    test_end(&alone);
    test_end(&p);
}

static void events_are_in_the_games_coordinates(void **state) {
    (void)state;
    test_play p = test_start_in(
        ag_world_create(&(ag_world_desc){.y_down = true, .unit = 2}),
        TEST_ONE("particles",
                 "'rate':1,'direction':[3,-4],'speed':50,'planes':[{'point':[0,-10]}],'collision_events':true"));
    test_step(&p, 0);
    test_step(&p, 0.5);
    const ag_event *hit = ag_get_events(p.world, NULL);
    assert_xy(hit->position, 15, 20, 1e-3);
    assert_xy(hit->normal, 0, -1, 1e-6);
    assert_near(hit->value, 80, 1e-3);
    test_end(&p);
}

static void a_list_too_large_for_the_cache_has_the_same_records(void **state) {
    (void)state;
    const char *format = TEST_ONE("particles", "'bursts':[{'count':%d}],'limit':500000,'speed':90,'spread':360,"
                                               "'lifetime':{'min':0.1,'max':9},'size':{'min':1,'max':9}");
    test_play few = test_start(format, 5000), many = test_start(format, 450000);
    for (int i = 0; i < 2; i++) {
        test_step(&few, 0.5);
        test_step(&many, 0.5);
    }
    const ag_draw_list *expected = test_draw(&few), *streamed = test_draw(&many);
    assert_in_range(expected->sprite_count, 4600, 4900);
    assert_in_range(streamed->sprite_count, 425000, 435000);
    assert_memory_equal(streamed->sprites, expected->sprites, (size_t)expected->sprite_count * sizeof(ag_sprite));
    test_end(&few);
    test_end(&many);
}

/* Alone, its rows run a tile at a time. Among many they run as columns, and some values once for each instance. */
static void few_rows_and_many_give_the_same_bits(void **state) {
    (void)state;
    ag_camera camera = ag_camera_2d(-999, 999, -999, 999);
    camera.hidden_groups = 2;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        test_play alone = play_every_kind(NULL, dimensions), p = play_every_kind(NULL, dimensions);
        alone.camera = p.camera = &camera;
        for (int frame = 0; frame < 90; frame++) {
            for (int i = 0; frame < 30 && i < 4; i++)
                ag_set_float(p.world, ag_spawn(p.world, p.effect, &(ag_spawn_desc){.group = 1}), ag_register(0),
                             (float)i / 3);
            test_step_to(&alone, TEST_FRAME, frame, frame % 9);
            test_step_to(&p, TEST_FRAME, frame, frame % 9);
            assert_near(test_difference(test_draw(&p), test_draw(&alone)), 0, 0);
        }
        test_end(&alone);
        test_end(&p);
    }
}

static void a_colour_of_the_instance_meets_an_opacity_of_the_item(void **state) {
    (void)state;
    test_play p = test_start_in(ag_world_create(&(ag_world_desc){.lanes = AG_LANES_FOUR}),
                                TEST_ONE("particles",
                                         "'rate':370,'speed':{'min':1,'max':900},'opacity':{'min':0,'max':1},"
                                         "'color':{'over':'time','keys':[[0,'#ff0000'],[1,'#ff0000'],[2,'#0000ff']]}"));
    /* It leaves numbers in the machine's columns that would be wild as indices. */
    ag_spawn(p.world,
             test_load(p.world, TEST_ONE("particles", "'rate':70000,'speed':90,'spread':90,'turbulence':9,'order':-1")),
             NULL);
    for (int frame = 0; frame < 150; frame++) {
        ag_spawn(p.world, p.effect, NULL);
        test_frames(&p, 1);
        const ag_draw_list *list = test_draw(&p);
        assert_int_equal(list->sprites[list->sprite_count - 1].paint.color[1], 0);
    }
    test_end(&p);
}

static void different_effects_are_grouped_by_material_in_their_own_order(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    for (int i = 0; i < 20; i++)
        ag_spawn(world,
                 test_load(world,
                           "{'version':1,'elements':[{'name':'a','type':'billboard'},"
                           "{'name':'b','type':'billboard','blend':'%s'},{'name':'c','type':'billboard'}]}",
                           i % 2 ? "multiply" : "screen"),
                 NULL);
    ag_update(world, TEST_FRAME);
    const ag_draw_list *list = ag_build_draw_list(world, NULL);
    assert_int_equal(list->run_count, 60);
    int batches = 0;
    for (int i = 0; i < 60; i += ag_find_batch(list->runs + i, 60 - i, AG_SPLIT_RECORDS).run_count)
        batches++;
    assert_int_equal(batches, 4);
    for (int i = 0; i < 60; i++)
        assert_int_equal(list->runs[i].element[0], 'a' + i / 20);
    ag_world_destroy(world);
}

/* Checks that each item's order is what `expected` makes of its record, and returns how many runs there are. */
static int check_orders(test_play *p, float (*expected)(const ag_sprite *sprite)) {
    const ag_draw_list *list = test_draw(p);
    for (const ag_run *run = list->runs; run < list->runs + list->run_count; run++) {
        assert_true(run == list->runs || run[-1].order <= run->order);
        for (int i = run->first; i < run->first + run->count; i++)
            assert_near(run->order, expected(&list->sprites[i]), 1e-3);
    }
    return list->run_count;
}

static float its_width(const ag_sprite *sprite) {
    return sprite->size[0];
}

static float its_y(const ag_sprite *sprite) {
    return sprite->position[1];
}

static float its_y_before_the_shift(const ag_sprite *sprite) {
    return sprite->position[1] + 64;
}

static void a_particles_order_can_be_its_own(void **state) {
    (void)state;
    const char *values[] = {"{'keys':[[0,9],[1,1]]}", "{'bind':'1 + age + life + random','mode':'replace'}",
                            "{'bind':'500 - index','mode':'replace'}", "{'bind':'c0.x','mode':'replace','latch':true}"};
    for (int i = 0; i < 8; i++) {
        test_play p = test_start(TEST_ONE("particles", "'rate':%d,'lifetime':1,'order':%s,'size':%s"), i % 2 ? 600 : 60,
                                 values[i / 2], values[i / 2]);
        for (int frame = 0; frame < 20; frame++) {
            test_set(&p, "c0.x", (float)(50 - frame));
            test_frames(&p, 1);
        }
        assert_true(check_orders(&p, its_width) >= 19);
        test_end(&p);
    }
    test_play p = test_start(TEST_ONE("particles", "'bursts':[{'count':100}],'order':{'min':2,'max':3}"));
    test_frames(&p, 1);
    const ag_draw_list *list = test_draw(&p);
    assert_true(list->run_count > 90 && list->runs[0].order >= 2 && list->runs[list->run_count - 1].order <= 3);
    test_end(&p);
}

#define SLOPED                                                                                                         \
    "'name':'e','type':'particles','rate':60,'lifetime':2,'speed':50,'spread':360,'shape':'circle','radius':9,"        \
    "'offset':[3,7],'order_slope':[0,-1]"

static void walk_sorted_by_y(test_play *p, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        p->pose.order = p->pose.position[1] += 0.5f;
        ag_teleport(p->world, p->instance); /* a birth between two poses has the earlier one's order */
        test_frames(p, 1);
    }
}

static void a_slope_orders_particles_by_where_they_are(void **state) {
    (void)state;
    const char *sparks = "'drag':1},{'name':'sparks','type':'particles','parent':'e','on':'flight','rate':9,'speed':20,"
                         "'order_slope':[0,-1]}";
    const char *more[] = {"'gravity':[0,-90]}",
                          "'turbulence':90}",
                          "'space':'local'}",
                          "'path':{'keys':[[0,[0,0]],[1,[9,40]]]}}",
                          "'drag':1},{'name':'rider','type':'billboard','parent':'e'}",
                          sparks};
    for (size_t i = 0; i < sizeof more / sizeof *more; i++) {
        test_play p =
            test_start_in(ag_world_create(&(ag_world_desc){.y_down = true}), TEST_EFFECT("{" SLOPED ",%s"), more[i]);
        p.pose.position[1] = 100;
        walk_sorted_by_y(&p, 30);
        assert_true(check_orders(&p, its_y) >= 29);
        assert_true(ag_set_float(p.world, p.instance, AG_STYLE_SCALE, 2));
        walk_sorted_by_y(&p, 10);
        assert_true(check_orders(&p, its_y) >= 29);
        /* A change of flight gives the particles a new start. */
        test_reload(p.world, p.effect, TEST_EFFECT("{" SLOPED ",'gravity':[0,20]}"));
        walk_sorted_by_y(&p, 30);
        assert_true(check_orders(&p, its_y) >= 29);
        assert_true(ag_shift_world(p.world, 0, -64, 0));
        assert_true(check_orders(&p, its_y_before_the_shift) >= 29);
        test_end(&p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_too_large_for_the_cache_has_the_same_records),
        cmocka_unit_test(lower_orders_draw_first_and_then_the_files_order),
        cmocka_unit_test(items_draw_oldest_first_whichever_die),
        cmocka_unit_test(many_instances_share_a_run_for_each_element_and_keep_their_order),
        cmocka_unit_test(in_3d_items_draw_back_to_front_across_instances_and_elements),
        cmocka_unit_test(order_outranks_depth_and_sorting_can_be_turned_off),
        cmocka_unit_test(particles_of_no_size_do_not_part_their_childrens_run),
        cmocka_unit_test(what_touches_the_view_is_kept_and_what_is_far_is_culled),
        cmocka_unit_test(a_particles_order_can_be_its_own),
        cmocka_unit_test(a_slope_orders_particles_by_where_they_are),
        cmocka_unit_test(drawing_changes_nothing),
        cmocka_unit_test(effects_look_the_same_with_y_down_and_in_other_units),
        cmocka_unit_test(an_instance_looks_the_same_alone_and_in_a_crowd),
        cmocka_unit_test(events_are_in_the_games_coordinates),
        cmocka_unit_test(few_rows_and_many_give_the_same_bits),
        cmocka_unit_test(a_colour_of_the_instance_meets_an_opacity_of_the_item),
        cmocka_unit_test(different_effects_are_grouped_by_material_in_their_own_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
