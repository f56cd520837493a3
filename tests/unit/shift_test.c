/* A world that is shifted shows what one that never was does, moved by the sum of the shifts. */
#include "match.h"
#include "play.h"

#include <afterglow/tools.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Two worlds that the same game plays. */
typedef struct pair {
    test_play still, moved;
    float apart[3];
    uint32_t random;
} pair;

static void shift(pair *p, float x, float y, float z) {
    assert_true(ag_shift_world(p->moved.world, x, y, z));
    p->apart[0] += x;
    p->apart[1] += y;
    p->apart[2] += z;
}

/* Keeps them close enough for floats to compare. */
static void shift_at_random(pair *p, float reach) {
    float by[3];
    for (int i = 0; i < 3; i++)
        by[i] = (float)(test_random(&p->random, 2049) - 1024) / 1024 * reach - p->apart[i];
    shift(p, by[0], by[1], by[2]);
}

static void move_back(float place[3], const float apart[3]) {
    for (int i = 0; i < 3; i++)
        place[i] -= apart[i];
}

/* The farthest that a strip's vertices go along an axis, one way. */
static float reach_of(const ag_draw_list *list, int axis, float way) {
    float reach = -INFINITY;
    for (int i = list->runs->first; i < list->runs->first + list->runs->count; i++)
        reach = fmaxf(reach, way * list->vertices[list->indices[i]].position[axis]);
    return reach;
}

/* Rounding may cut a ribbon's bend into a piece more or less, and then only its bounds can be compared. */
static double run_difference(ag_draw_list a, ag_draw_list b, int run) {
    a.runs += run;
    b.runs += run;
    a.run_count = b.run_count = 1;
    if (a.runs->kind != AG_RUN_STRIPS || b.runs->kind != AG_RUN_STRIPS)
        return test_difference(&a, &b);
    double largest = abs(a.runs->count - b.runs->count) <= 12 ? 0 : INFINITY;
    for (int side = 0; side < 6; side++) {
        float way = side % 2 ? 1 : -1;
        largest = fmax(largest, fabsf(reach_of(&a, side / 2, way) - reach_of(&b, side / 2, way)));
    }
    b.indices += b.runs->first - a.runs->first;
    return a.runs->count == b.runs->count ? test_difference(&a, &b) : largest;
}

static double difference(pair *p) {
    const ag_draw_list *still = test_draw(&p->still), *moved = test_draw(&p->moved);
    for (int i = 0; i < moved->sprite_count; i++)
        move_back((float *)(uintptr_t)moved->sprites[i].position, p->apart);
    for (int i = 0; i < moved->vertex_count; i++)
        move_back((float *)(uintptr_t)moved->vertices[i].position, p->apart);
    double largest = still->run_count == moved->run_count ? 0 : INFINITY;
    for (int run = 0; run < still->run_count && isfinite(largest); run++)
        largest = fmax(largest, run_difference(*still, *moved, run));
    int counts[2];
    const ag_event *events = ag_get_events(p->still.world, counts), *others = ag_get_events(p->moved.world, counts + 1);
    for (int i = 0; i < counts[0] && counts[0] == counts[1]; i++)
        for (int axis = 0; axis < 3; axis++)
            largest = fmax(largest, fabsf(others[i].position[axis] - p->apart[axis] - events[i].position[axis]));
    return counts[0] == counts[1] ? largest : INFINITY;
}

static void pose_at(test_play *play, int frame, const float origin[3], float size) {
    ag_pose parts[3];
    for (int part = 0; part < 3; part++) {
        int phase = frame + 3 * part;
        const float place[] = {(float)(abs(phase % 50 - 25) * 3 + part), (float)(phase % 50 * 2 + 7 * part),
                               (float)(phase % 50) / 4};
        parts[part] = ag_default_pose();
        parts[part].scale[0] = frame % 50 < 25 ? -1 : 1;
        parts[part].rotation = (float)(frame * part);
        for (int i = 0; i < 3; i++)
            parts[part].position[i] = place[i] * size + origin[i];
    }
    assert_true(ag_set_pose_parts(play->world, play->instance, parts, 3));
}

/* A game moves the points that it sets along with the world. */
static void aim(pair *p, const char *name) {
    test_set(&p->still, name, 30, 50, -5);
    test_set(&p->moved, name, 30 + p->apart[0], 50 + p->apart[1], -5 + p->apart[2]);
}

/* Shifts come before the pose of an update, after it, and between an update and its picture. */
static double play_both(pair *p, const char *target, float size) {
    static const double lengths[] = {TEST_FRAME, TEST_FRAME, 1 / 144.0, 0.0213, 0.07, 0};
    double largest = 0;
    int shown = 0;
    for (int frame = 0; frame < 48; frame++) {
        int when = test_random(&p->random, 6);
        double dt = lengths[test_random(&p->random, 6)];
        if (when == 0)
            shift_at_random(p, 64 * size);
        pose_at(&p->still, frame, (float[3]){0}, size);
        pose_at(&p->moved, frame, p->apart, size);
        if (when == 1)
            shift_at_random(p, 64 * size);
        if (target)
            aim(p, target);
        ag_update(p->still.world, dt);
        ag_update(p->moved.world, dt);
        if (when == 2 && !target)
            shift_at_random(p, 64 * size);
        largest = fmax(largest, difference(p));
        shown += ag_get_stats(p->moved.world).runs;
    }
    assert_true(shown > 0);
    test_end(&p->still);
    test_end(&p->moved);
    return largest / size;
}

/* The game's own floor lies below the origin that `user` points to. */
static void hit_floor(void *user, ag_sweep *sweeps, int count) {
    float level = ((const float *)user)[1] - 15;
    for (ag_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        if (sweep->from[1] >= level && sweep->to[1] < level) {
            sweep->fraction = (sweep->from[1] - level) / (sweep->from[1] - sweep->to[1]);
            sweep->normal[1] = 1;
        }
    }
}

static test_play start_file(const char *path, uint32_t seed, float *origin) {
    ag_error error;
    ag_world *world = ag_world_create(&(ag_world_desc){.y_down = seed % 2,
                                                       .unit = seed % 3 ? 1 : 1.5f,
                                                       .collide = hit_floor,
                                                       .user = origin,
                                                       .read_mesh = test_read_any_mesh});
    ag_effect effect = ag_effect_load(world, path, &error);
    if (!effect.id)
        fail_msg("%s", error.text);
    test_play play = test_start_effect(world, effect);
    assert_true(ag_set_float(world, play.instance, AG_STYLE_SCALE, seed % 4 < 2 ? 1.5f : 1));
    return play;
}

#define TOLERANCE 0.05 /* the smallest shift that a test could miss is hundreds of times this */

static void check_file(const char *path, const char *target, float size) {
    for (uint32_t seed = 1; seed <= 4; seed++) {
        pair p = {.random = seed};
        float origin[3] = {0};
        p.still = start_file(path, seed, origin);
        p.moved = start_file(path, seed, p.apart);
        double largest = play_both(&p, seed > 2 ? target : NULL, size);
        if (!(largest < TOLERANCE))
            fail_msg("%s differs by %g with seed %u:\n%.400s", path, largest, seed, test_read(path, NULL));
    }
}

static void every_kind_moves_along(void **state) {
    (void)state;
    check_file(TEST_EVERY_KIND_2D, "target", 1);
    check_file("tests/support/nested_kinds.json", "goal", 1);
    check_file(TEST_EVERY_KIND_3D, "target", 1);
}

static void the_gallery_moves_along(void **state) {
    (void)state;
    static const char *const names[] = {
        "campfire",      "charge_aura",       "coin_pickup",     "dash_trail",     "engine_exhaust",
        "explosion",     "fireworks",         "five_copy_trail", "flicker_trail",  "heal",
        "hit_spark",     "homing_missile",    "landing_dust",    "lightning_beam", "magic_circle",
        "rain",          "rainbow_trail",     "shadow_clones",   "pixel_burst",    "shield_3d",
        "sword_slash",   "teleport_dissolve", "thruster_3d",     "ground_blast",   "bonfire_3d",
        "meteor_strike", "sword_combo",       "portal",          "frost_nova"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[64];
        snprintf(path, sizeof path, "effects/%s.json", names[i]);
        check_file(path, NULL, strstr(path, "3d") ? 1 / 16.0f : 1);
    }
}

#define CONSTANTS                                                                                                      \
    "'constants':{'goal':{'register':'c0.xyz','default':[20,30,4]},'k':{'register':'c1.x','default':0.25}}"
#define BOUND(text) "{'bind':'" text "','mode':'replace'}"
#define AT(point) "{'name':'e','type':'billboard','position':" point "}"
#define FLYING "{'name':'p','type':'particles','rate':30,'speed':90,'spread':90,'lifetime':0.4"
#define TILED "'type':'ribbon','tile':7,'tile_from':'world'"

static void check_elements(const char *elements, const char *target) {
    char text[1024];
    snprintf(text, sizeof text, "{'version':1," CONSTANTS ",'elements':[%s]}", elements);
    check_file(test_write_json("effect.json", text).text, target, 1);
}

static void each_way_to_write_a_place_moves_along(void **state) {
    (void)state;
    static const char *const cases[] = {
        AT("[5,6]"),
        AT("{'min':[0,0],'max':[9,9]}"),
        AT("{'keys':[[0,[0,0]],[1,[50,9]]],'over':'time'}"),
        AT(BOUND("goal")),
        AT(BOUND("position + vec3(3, 4, 0)")),
        AT(BOUND("vec2(position.x, 7)")),
        AT(BOUND("mix(position, goal, k)")),
        AT(BOUND("0.5 * (position + goal)")),
        AT(BOUND("position + normalize(goal - position) * 9")),
        AT("{'bind':'goal','mode':'add'}"),
        AT("{'bind':'(goal - position) * k','mode':'add'}"),
        AT("{'value':[1,2,3],'bind':'goal.xy','mode':'add'}"),
        AT("{'value':[1,2,3],'bind':'k','mode':'multiply'}"),
        AT("{'bind':'vec2(1, 0)','mode':'multiply'}"),
        "{'name':'e','type':'billboard','snap':7,'offset':[0.3,0.3]}",
        "{'name':'e','type':'cue','loop':0.1,'position':[1,2]}," FLYING "}",
        "{'name':'e','type':'ribbon','form':'beam','to':[40,9]}",
        "{'name':'e'," TILED ",'form':'sword'}",
        "{'name':'e'," TILED ",'space':'local','offset':" BOUND("vec2(30 * time, 0)") "}",
        FLYING "},{'name':'e','parent':'p'," TILED "}",
        FLYING "},{'name':'e','parent':'p','type':'ribbon','form':'chain','space':'local'}",
        FLYING ",'attraction':900,'attractor':{'bind':'position + goal','mode':'replace','latch':true}}",
        FLYING ",'attraction':900,'attractor':{'bind':'goal','mode':'add','latch':true}}",
        FLYING ",'turbulence_speed':60}",
        FLYING ",'orbit':200,'position':[30,9]}",
        FLYING ",'orbit':200,'homing':2,'birth_offset':[50,0]}",
        FLYING ",'homing':9,'attractor':[90,0],'space':'local'}",
        FLYING "},{'name':'e','parent':'p','type':'ribbon','form':'chain','tip':[0,9]}",
        FLYING ",'parent':'n','space':'local','position':{'bind':'position','mode':'replace','latch':true}},"
               "{'name':'n','type':'node','offset':[5,0]}",
        AT(BOUND("random(1, goal, position)")),
        AT(BOUND("position + rotate(vec3(9, 0, 0), vec3(0, 0, 90 * time))")),
        FLYING ",'space':'local','turbulence':300,'planes':[{'point':[0,120],'normal':[0,-1]}]}",
        FLYING ",'turbulence':300,'turbulence_size':{'min':20,'max':50},'inherit':1,'distance_rate':0.13}",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_elements(cases[i], NULL);
    check_elements(AT(BOUND("mix(position, goal, k)")), "goal");
    check_elements(FLYING ",'attraction':900,'attractor':{'bind':'goal','mode':'replace','latch':true}}", "goal");
}

#define NESTING(file, value) "{'name':'n','type':'effect','file':'" file "','set':{'goal':" value "}}"

static void places_that_are_handed_down_move_once(void **state) {
    (void)state;
    test_write_json("inner.json",
                    "{'version':1," CONSTANTS ",'elements':[{'name':'m','type':'node'},"
                    "{'name':'e','type':'particles','parent':'m','rate':60,'position':" BOUND("goal") "}]}");
    test_write_json("middle.json", "{'version':1," CONSTANTS ",'elements':[" NESTING("inner.json", "'goal'") "]}");
    check_elements(NESTING("inner.json", "[3,4]"), NULL);
    check_elements(NESTING("inner.json", "'position + vec3(0, 9, 0)'"), NULL);
    check_elements(NESTING("middle.json", "'position'"), NULL);
    check_elements(NESTING("middle.json", "'goal'"), NULL);
    check_elements(NESTING("middle.json", "'goal'"), "goal");
}

static void step_both(pair *p, int frames) {
    for (int i = 0; i < 3; i++)
        p->moved.pose.position[i] = p->still.pose.position[i] + p->apart[i];
    test_frames(&p->still, frames);
    test_frames(&p->moved, frames);
}

#define SWIRLING TEST_ONE("particles", "'rate':60,'turbulence':%g,'turbulence_size':%g,'shape':'circle','radius':%g")

/* One gets there in two leaps and stays. The other takes thousands, and goes on while particles fly. */
static void turbulence_moves_along_a_billion_units_away(void **state) {
    (void)state;
    const double sizes[] = {64, 7.3, 0.0137, 1234.5};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        double size = sizes[i];
        pair p = {test_start(SWIRLING, 2 * size, size, size), test_start(SWIRLING, 2 * size, size, size), .random = 1};
        assert_true(ag_shift_world(p.still.world, -1e9f, 5e8f, 0) && ag_shift_world(p.still.world, -500, 0, 0));
        for (int k = 0; k < 4000; k++)
            assert_true(ag_shift_world(p.moved.world, -250000.125f, 125000, 0));
        for (int frame = 0; frame < 50; frame++) {
            shift_at_random(&p, (float)exp2(ceil(log2(size)) + 3));
            step_both(&p, 1);
        }
        assert_near(difference(&p) / size, 0, 0.005);
        test_end(&p.still);
        test_end(&p.moved);
    }
}

static void a_point_near_the_pose_stays_sharp_far_from_the_origin(void **state) {
    (void)state;
    test_play play = test_start(TEST_EFFECT(AT(BOUND("vec2(position.x + 0.25, 7)"))));
    assert_true(ag_shift_world(play.world, -1e9f, 3, 0));
    test_step_to(&play, TEST_FRAME, 1.5, 0);
    assert_xy(test_sprite(&play, "e", 0).position, 1.75, 10, 0);
    test_end(&play);
}

static void later_effects_reloads_and_snapshots_know_of_shifts(void **state) {
    (void)state;
    static char before[16384], after[16384];
    test_play play = test_start(TEST_EFFECT("{'name':'e','type':'billboard'}"));
    test_play other = test_start(TEST_EFFECT(AT("[5,6]")));
    ag_world *world = play.world;
    assert_in_range(ag_snapshot_save(world, before, sizeof before), 1, sizeof before);
    assert_true(ag_shift_world(world, 100, 0, 0));
    test_reload(world, play.effect, TEST_EFFECT(AT("[5,6]")));
    assert_in_range(ag_snapshot_save(world, after, sizeof after), 1, sizeof after);
    ag_spawn(world, test_load(world, TEST_EFFECT(AT("[7,8]"))), NULL);
    test_frames(&play, 1);
    assert_xy(test_sprite(&play, "e", 0).position, 105, 6, 0);
    assert_xy(test_sprite(&play, "e", 1).position, 107, 8, 0);

    assert_true(ag_snapshot_restore(world, before, sizeof before, NULL));
    test_frames(&play, 1);
    assert_xy(test_sprite(&play, "e", 0).position, 5, 6, 0);
    assert_true(ag_snapshot_restore(other.world, after, sizeof after, NULL));
    test_frames(&other, 1);
    assert_xy(test_sprite(&other, "e", 0).position, 105, 6, 0);
    test_end(&play);
    test_end(&other);
}

static void a_replay_that_shifts_at_another_time_knows_its_events(void **state) {
    (void)state;
    static char saved[16384];
    test_play play = test_start(TEST_ONE("cue", "'start':'2f'"));
    test_frames(&play, 1);
    assert_in_range(ag_snapshot_save(play.world, saved, sizeof saved), 1, sizeof saved);
    test_frames(&play, 2);
    assert_true(ag_snapshot_restore(play.world, saved, sizeof saved, NULL));
    assert_true(ag_shift_world(play.world, 5000, 0, 0));
    play.pose.position[0] = 5000;
    test_frames(&play, 2);
    int count;
    const ag_event *events = ag_get_events(play.world, &count);
    assert_true(count > 0 && events->type == AG_EVENT_CUE && events->replayed);
    assert_xy(events->position, 5000, 0, 0);
    test_end(&play);
}

static void being_able_to_shift_changes_no_bit(void **state) {
    (void)state;
    ag_world *plain = test_match_world((ag_world_desc){0}), *able = test_match_world((ag_world_desc){0});
    test_match matches[] = {test_match_start(plain, 7), test_match_start(able, 7)};
    for (int frame = 0; frame < 200; frame++) {
        assert_true(frame != 60 || ag_shift_world(able, 0, 0, 0));
        assert_int_equal(test_match_step(plain, &matches[0]), test_match_step(able, &matches[1]));
    }
    ag_world_destroy(plain);
    ag_world_destroy(able);
}

static void count_reports(void *user, const ag_error *report) {
    assert_contains(report->text, "ag_shift_world");
    ++*(int *)user;
}

static void a_refused_shift_moves_nothing(void **state) {
    (void)state;
    int reports = 0;
    ag_world_desc desc = {.log = count_reports, .user = &reports};
    test_play play = test_start_in(ag_world_create(&desc), TEST_EFFECT(AT("[5,6]")));
    test_frames(&play, 1);
    assert_false(ag_shift_world(play.world, 1, NAN, 0) || ag_shift_world(play.world, 1, 0, 2e12f));
    assert_false(ag_shift_world(NULL, 1, 0, 0));
    assert_int_equal(reports, 1);
    assert_xy(test_sprite(&play, "e", 0).position, 5, 6, 0);
    int made = 0;
    while (made < 2000 && ag_shift_world(play.world, 1e12f, 0, 0))
        made++;
    assert_int_equal(made, 1000);
    test_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_moves_along),
        cmocka_unit_test(the_gallery_moves_along),
        cmocka_unit_test(each_way_to_write_a_place_moves_along),
        cmocka_unit_test(places_that_are_handed_down_move_once),
        cmocka_unit_test(turbulence_moves_along_a_billion_units_away),
        cmocka_unit_test(a_point_near_the_pose_stays_sharp_far_from_the_origin),
        cmocka_unit_test(later_effects_reloads_and_snapshots_know_of_shifts),
        cmocka_unit_test(a_replay_that_shifts_at_another_time_knows_its_events),
        cmocka_unit_test(being_able_to_shift_changes_no_bit),
        cmocka_unit_test(a_refused_shift_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
