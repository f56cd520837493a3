/* A list for a moment inside the last update, against a world whose updates end at that moment. */
#include "match.h"
#include "play.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TICK (1.0 / 30)
#define PARTS 4 /* of a tick, at each of which the fine world has an update */

static void pose_at(test_play *p, double seconds) {
    p->pose.position[0] = (float)(240 * seconds);
    p->pose.position[1] = (float)(-90 * seconds);
}

static const ag_draw_list *draw_at(test_play *p, float share) {
    return ag_build_draw_list_between(p->world, p->camera, share);
}

typedef struct extent {
    float least[2], most[2];
} extent;

static extent extent_of_strips(const ag_draw_list *list) {
    extent found = {{1e9f, 1e9f}, {-1e9f, -1e9f}};
    for (int i = 0; i < 2 * list->vertex_count; i++) {
        found.least[i % 2] = fminf(found.least[i % 2], list->vertices[i / 2].position[i % 2]);
        found.most[i % 2] = fmaxf(found.most[i % 2], list->vertices[i / 2].position[i % 2]);
    }
    return found;
}

/* Returns how much there was to compare. */
static int assert_alike(const ag_draw_list *is, const ag_draw_list *wanted, double tolerance) {
    assert_int_equal(is->sprite_count, wanted->sprite_count);
    for (int i = 0; i < is->sprite_count; i++) {
        const ag_sprite *a = &is->sprites[i], *b = &wanted->sprites[i];
        assert_xyz(a->position, b->position[0], b->position[1], b->position[2], tolerance);
        assert_xy(a->size, b->size[0], b->size[1], tolerance);
        assert_near(remainderf(a->rotation - b->rotation, 360), 0, 0.1);
        assert_near(a->paint.color[3], b->paint.color[3], 1);
    }
    extent a = extent_of_strips(is), b = extent_of_strips(wanted);
    assert_xy(a.least, b.least[0], b.least[1], tolerance);
    assert_xy(a.most, b.most[0], b.most[1], tolerance);
    return is->sprite_count + is->vertex_count;
}

#define FADES "'opacity':{'keys':[[0,1],[1,0]]}"
#define SPRAY "{'name':'p','type':'particles','rate':47,'lifetime':0.31,'speed':200,'spread':360,"

/* What moves in a curve is drawn along its chord, which is the tolerance. */
static const struct {
    const char *elements;
    double tolerance;
} cases[] = {
    {SPRAY "'gravity':[0,-300],'drag':2,'spin':500," FADES "}", 0.01},
    {SPRAY "'space':'local','path':{'bind':'vec2(30 * time, 0)','mode':'add'}}", 0.01},
    {SPRAY "'drag':{'min':1,'max':2},'spin':{'bind':'400','mode':'replace'}}", 0.1},
    {"{'name':'p','type':'particles','rate':9000,'lifetime':0.2,'speed':90,'spread':360,'drag':{'min':1,'max':2}}",
     0.1},
    {"{'name':'b','type':'billboard','start':0.105,'duration':0.21,'loop':0.4,'spin':300," FADES "}", 0.01},
    {"{'name':'b','type':'billboard','offset':{'bind':'vec2(0, integral(c0.x + 50))','mode':'add'}}", 0.01},
    {"{'name':'a','type':'afterimage','interval':0.07,'lifetime':0.3,'drift':[0,40]," FADES "}", 0.01},
    {"{'name':'c','type':'clones','count':3,'delay':0.11}", 0.01},
    {"{'name':'c','type':'clones','count':2,'delay':0.2,'sample_rate':7}", 0.01},
    {"{'name':'r','type':'ribbon','lifetime':0.25,'width':2}", 0.05},
    {"{'name':'r','type':'ribbon','form':'beam','tip':[0,50]}", 0.01},
    {"{'name':'r','type':'ring','duration':0.61,'radius':{'keys':[[0,5],[1,90]]}}", 0.01},
    {"{'name':'n','type':'node','spin':90},{'name':'b','type':'billboard','parent':'n','offset':[40,0]}", 0.05},
    {SPRAY "'size':0},{'name':'b','type':'billboard','parent':'p'}", 0.01},
    {SPRAY "'birth_offset':[4,0],'velocity':[0,30],'acceleration':[90,0],'turn':{'min':[0,0,0],'max':[0,0,360]}}",
     0.02},
    {SPRAY "'turbulence_speed':20}", 0.1},
    {SPRAY "'orbit':60,'space':'local'}", 0.1},
    {SPRAY "'homing':2,'attractor':[-300,0]}", 0.2},
    {SPRAY "'parent':'n','ends_with_parent':true," FADES "},{'name':'n','type':'node','duration':0.21,'loop':0.26}",
     0.01},
    {SPRAY "'size':0},{'name':'s','type':'particles','parent':'p','bursts':[{'count':2,'time':0.01}],'speed':50,'"
           "lifetime':0.2}",
     0.05},
};

static void every_kind_is_where_it_then_was(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_play coarse = test_start(TEST_EFFECT("%s"), cases[i].elements),
                  fine = test_start(TEST_EFFECT("%s"), cases[i].elements);
        test_step(&coarse, TICK);
        test_step(&fine, TICK);
        int compared = 0;

        for (int tick = 0; tick < 30; tick++) {
            pose_at(&coarse, (tick + 1) * TICK);
            test_step(&coarse, TICK);
            for (int part = 0; part < PARTS; part++) {
                compared += assert_alike(draw_at(&coarse, (float)part / PARTS), test_draw(&fine), cases[i].tolerance);
                pose_at(&fine, (tick + (part + 1.0) / PARTS) * TICK);
                test_step(&fine, TICK / PARTS);
            }
        }
        assert_true(compared > 50);
        test_end(&coarse);
        test_end(&fine);
    }
}

static void a_share_of_0_is_the_list_before_even_where_particles_bounce(void **state) {
    (void)state;
    test_play p = test_start(
        TEST_EFFECT(SPRAY "'gravity':[0,-900],'planes':[{'point':[0,-9]}],'turbulence':500,'stretch':0.05}"));
    static ag_sprite before[64];
    int count = 0;
    for (int tick = 0; tick < 60; tick++) {
        test_step(&p, TICK);
        const ag_draw_list *list = draw_at(&p, 0);
        assert_int_equal(list->sprite_count, tick ? count : 0);
        for (int i = 0; tick && i < count; i++) {
            assert_xy(list->sprites[i].position, before[i].position[0], before[i].position[1], 1e-3);
            assert_near(list->sprites[i].size[0], before[i].size[0], 1e-3);
            assert_near(list->sprites[i].rotation, before[i].rotation, 1e-3);
        }
        list = draw_at(&p, 0.5f);
        for (int i = 0; i < list->sprite_count; i++)
            assert_true(list->sprites[i].position[1] > -9.01f);
        list = test_draw(&p);
        memcpy(before, list->sprites, (size_t)(count = list->sprite_count) * sizeof *before);
    }
    test_end(&p);
}

static void each_instance_goes_back_by_its_own_time(void **state) {
    (void)state;
    test_play p =
        test_start(TEST_ONE("particles", "'bursts':[{'count':1}],'speed':300,'direction':[1,0],'lifetime':9"));
    ag_set_time_scale(p.world, ag_spawn(p.world, p.effect, NULL), 0.5f);
    ag_set_time_scale(p.world, ag_spawn(p.world, p.effect, NULL), 0);
    for (int tick = 0; tick < 3; tick++)
        test_step(&p, TICK);
    const ag_draw_list *list = draw_at(&p, 0.5f);
    assert_int_equal(list->sprite_count, 3);
    for (int i = 0; i < 3; i++)
        assert_near(list->sprites[i].position[0], 15 - 7.5 * i, 1e-3);
    test_end(&p);
}

static void a_one_shot_shows_until_its_very_end_and_a_destroyed_one_never(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = test_load(world, TEST_ONE("particles", "'bursts':[{'count':1}],'lifetime':0.05"));
    ag_instance finishing = ag_spawn(world, effect, NULL), destroyed = ag_spawn(world, effect, NULL);
    ag_update(world, TICK);
    ag_update(world, TICK);
    ag_destroy(world, destroyed);
    ag_update(world, TICK);
    assert_false(ag_is_alive(world, finishing));
    assert_int_equal(ag_build_draw_list_between(world, NULL, 0.25f)->sprite_count, 1);
    assert_int_equal(ag_build_draw_list_between(world, NULL, 0.75f)->sprite_count, 0);
    ag_destroy_groups(world, 2);
    assert_int_equal(ag_build_draw_list_between(world, NULL, 0.25f)->sprite_count, 1);
    ag_destroy_groups(world, AG_ALL_GROUPS);
    assert_int_equal(ag_build_draw_list_between(world, NULL, 0.25f)->sprite_count, 0);
    ag_update(world, TICK);
    assert_int_equal(ag_build_draw_list_between(world, NULL, 0)->sprite_count, 0);
    ag_world_destroy(world);
}

static void a_teleport_is_not_joined_and_a_turn_shows_the_earlier_facing(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'b','type':'billboard','offset':[5,0]},{'name':'c','type':'clones','count':1,'delay':'1f'}"));
    for (int frame = 0; frame < 3; frame++)
        test_step_to(&p, TEST_FRAME, 0, 0);
    p.pose.scale[0] = -1;
    test_step_to(&p, TEST_FRAME, 10, 0);
    assert_xy(draw_at(&p, 0.5f)->sprites[1].position, 10, 0, 1e-3);
    ag_teleport(p.world, p.instance);
    test_step_to(&p, TEST_FRAME, 500, 0);
    const ag_draw_list *list = draw_at(&p, 0.5f);
    assert_xy(list->sprites[1].position, 495, 0, 1e-3);
    assert_xy(list->sprites[0].position, 5, 0, 1e-3);
    assert_true(list->sprites[0].size[0] > 0);
    assert_true(test_draw(&p)->sprites[0].size[0] < 0);
    test_end(&p);
}

static void it_changes_nothing_and_is_the_same_after_a_restore(void **state) {
    (void)state;
    ag_world *worlds[3];
    test_match matches[3];
    for (int i = 0; i < 3; i++) {
        worlds[i] = test_match_world((ag_world_desc){0});
        matches[i] = test_match_start(worlds[i], 5);
    }
    uint32_t seed = 1;
    for (int frame = 0; frame < 200; frame++) {
        float share = (float)test_random(&seed, 100) / 100;
        assert_int_equal(test_match_step(worlds[0], &matches[0]), test_match_step(worlds[1], &matches[1]));
        size_t size = ag_snapshot_save(worlds[0], NULL, 0);
        char *drawn = malloc(size), *undrawn = malloc(size);
        ag_snapshot_save(worlds[0], undrawn, size);
        const ag_draw_list *list = ag_build_draw_list_between(worlds[0], NULL, share);
        assert_int_equal(ag_snapshot_save(worlds[0], drawn, size), size);
        assert_memory_equal(drawn, undrawn, size);
        assert_true(ag_snapshot_restore(worlds[2], undrawn, size, NULL));
        assert_near(test_difference(ag_build_draw_list_between(worlds[2], NULL, share), list), 0, 0);
        free(drawn);
        free(undrawn);
    }
    for (int i = 0; i < 3; i++)
        ag_world_destroy(worlds[i]);
}

static void a_share_out_of_range_is_held_and_counted(void **state) {
    (void)state;
    test_play p = test_start(TEST_ONE("billboard", "'size':1"));
    test_step_to(&p, TICK, 0, 0);
    test_step_to(&p, TICK, 8, 0);
    assert_near(draw_at(&p, 7)->sprites->position[0], 8, 0);
    assert_near(draw_at(&p, -1)->sprites->position[0], 0, 0);
    assert_near(draw_at(&p, NAN)->sprites->position[0], 8, 0);
    assert_int_equal(ag_get_stats(p.world).refused, 3);
    test_end(&p);
}

static void a_part_goes_its_own_way_also_after_a_shift(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT(
        "{'name':'b','type':'billboard','part':1},{'name':'c','type':'clones','count':1,'delay':'1f','part':1},"
        "{'name':'p','type':'particles','part':1,'bursts':[{'count':1}],'speed':600,'drag':{'min':0,'max':1e-6}}"));
    for (int frame = 0; frame < 3; frame++) {
        ag_pose parts[2] = {{.position = {0, 0}}, {.position = {10 * (float)frame, 0}}};
        ag_set_pose_parts(p.world, p.instance, parts, 2);
        ag_update(p.world, TEST_FRAME);
    }
    ag_shift_world(p.world, 1000, 0, 0);
    const ag_draw_list *list = draw_at(&p, 0.5f);
    assert_int_equal(list->sprite_count, 3);
    assert_xy(list->sprites[0].position, 1005, 0, 1e-3);
    assert_xy(list->sprites[1].position, 1015, 0, 1e-3);
    assert_xy(list->sprites[2].position, 1000, 15, 1e-3);
    test_end(&p);
}

static void a_part_moves_on_while_its_time_is_stopped(void **state) {
    (void)state;
    test_play p = test_start(TEST_EFFECT("{'name':'n','type':'node'},{'name':'a','type':'billboard','part':1},"
                                         "{'name':'b','type':'billboard','part':1,'parent':'n'}"));
    for (int frame = 0; frame < 3; frame++) {
        ag_pose parts[2] = {{.position = {0, 0}}, {.position = {10 * (float)frame, 0}}};
        ag_set_pose_parts(p.world, p.instance, parts, 2);
        ag_update(p.world, TEST_FRAME);
        ag_set_time_scale(p.world, p.instance, 0);
    }
    for (int i = 0; i < 2; i++)
        assert_xy(draw_at(&p, 0.5f)->sprites[i].position, 15, 0, 1e-3);
    test_end(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_where_it_then_was),
        cmocka_unit_test(a_share_of_0_is_the_list_before_even_where_particles_bounce),
        cmocka_unit_test(each_instance_goes_back_by_its_own_time),
        cmocka_unit_test(a_one_shot_shows_until_its_very_end_and_a_destroyed_one_never),
        cmocka_unit_test(a_teleport_is_not_joined_and_a_turn_shows_the_earlier_facing),
        cmocka_unit_test(it_changes_nothing_and_is_the_same_after_a_restore),
        cmocka_unit_test(a_share_out_of_range_is_held_and_counted),
        cmocka_unit_test(a_part_moves_on_while_its_time_is_stopped),
        cmocka_unit_test(a_part_goes_its_own_way_also_after_a_shift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
