/* The same inputs give the same bytes. `./dev hashes`, `cross` and `web` run this on other compilers and machines. */
#include "match.h"
#include "support.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* A change that is meant to alter the output pins these anew, from the failure's message. */
#define MATCH_HASH UINT64_C(0x5c00858b234215b9)
#define FLIPPED_MATCH_HASH UINT64_C(0x391688c00ec70c14)
#define CROWD_HASH UINT64_C(0x9d811579f3fa22eb)
#define SNIPPET_HASH UINT64_C(0x3718de470a065120)

/* One kind of lane, by its name in ag_stats, and the choice that gives it where the processor has it. */
typedef struct lanes_case {
    const char *name;
    ag_lanes_choice choice;
} lanes_case;

static lanes_case plain = {"plain", AG_LANES_PLAIN}, sse2 = {"sse2", AG_LANES_FOUR}, neon = {"neon", AG_LANES_FOUR},
                  avx2 = {"avx2", AG_LANES_EIGHT}, avx512 = {"avx512", AG_LANES_BEST},
                  simd128 = {"simd128", AG_LANES_FOUR};

static bool processor_has(const lanes_case *lanes) {
#if defined(__x86_64__)
    if (lanes == &avx512)
        return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi2");
    return lanes == &avx2 ? __builtin_cpu_supports("avx2") != 0 : lanes == &sse2 || lanes == &plain;
#elif defined(_M_X64)
    /* With no second opinion to ask, trust the library about the wide lanes. */
    ag_world *world = ag_world_create(&(ag_world_desc){.lanes = lanes->choice});
    bool has = lanes == &sse2 || lanes == &plain || strcmp(ag_get_stats(world).lanes, lanes->name) == 0;
    ag_world_destroy(world);
    return has;
#elif defined(__aarch64__) || defined(_M_ARM64)
    return lanes == &neon || lanes == &plain;
#elif defined(__wasm_simd128__)
    return lanes == &simd128 || lanes == &plain;
#else
    return lanes == &plain;
#endif
}

static void assert_chosen(ag_lanes_choice choice, const lanes_case *expected) {
    ag_world *world = ag_world_create(&(ag_world_desc){.lanes = choice});
    const char *chosen = ag_get_stats(world).lanes;
    ag_world_destroy(world);
    assert_string_equal(chosen, expected->name);
}

/* For a test that is listed with ON_EACH_LANE. Skips it if the processor lacks its lanes, since a world would quietly
 * use others, and fails it if a world would not use them even so. */
static ag_lanes_choice lanes_of(void **state) {
    const lanes_case *lanes = *state;
    if (!processor_has(lanes))
        skip();
    assert_chosen(lanes->choice, lanes);
    return lanes->choice;
}

#define ON_LANES(test, lanes)                                                                                          \
    { #test " on " #lanes, test, NULL, NULL, &(lanes) }
#define ON_EACH_LANE(test)                                                                                             \
    ON_LANES(test, plain), ON_LANES(test, sse2), ON_LANES(test, neon), ON_LANES(test, avx2), ON_LANES(test, avx512),   \
        ON_LANES(test, simd128)

static void each_choice_gives_the_widest_lanes_that_it_allows(void **state) {
    (void)state;
    const lanes_case *four = processor_has(&sse2) ? &sse2 : processor_has(&neon) ? &neon : &plain;
    const lanes_case *eight = processor_has(&avx2) ? &avx2 : four;
    assert_chosen(AG_LANES_PLAIN, &plain);
    assert_chosen(AG_LANES_FOUR, four);
    assert_chosen(AG_LANES_EIGHT, eight);
    assert_chosen(AG_LANES_BEST, processor_has(&avx512) ? &avx512 : eight);
}

static void assert_pinned(ag_world *world, uint64_t hash, uint64_t pinned, const char *name) {
    const char *lanes = ag_get_stats(world).lanes;
    ag_world_destroy(world);
    if (hash != pinned)
        fail_msg("on %s lanes, %s is now 0x%016" PRIx64, lanes, name, hash);
}

static void check_match(ag_world_desc desc, int frames, uint64_t pinned, const char *name) {
    ag_world *world = test_match_world(desc);
    test_match match = test_match_start(world, desc.seed);
    uint64_t hash = 0;
    int sprites = 0;
    while (match.frame < frames) {
        uint64_t step = test_match_step(world, &match);
        hash = test_hash_bytes(hash, &step, sizeof step);
        sprites += ag_get_stats(world).sprites;
    }
    assert_true(sprites > 50 * frames);
    assert_pinned(world, hash, pinned, name);
}

static void a_long_match_is_pinned(void **state) {
    check_match((ag_world_desc){.seed = 1, .lanes = lanes_of(state)}, 900, MATCH_HASH, "MATCH_HASH");
}

static void a_match_in_other_coordinates_is_pinned(void **state) {
    ag_world_desc desc = {.lanes = lanes_of(state), .seed = 2, .y_down = true, .unit = 0.7f};
    check_match(desc, 300, FLIPPED_MATCH_HASH, "FLIPPED_MATCH_HASH");
}

static void snippets_are_pinned(void **state) {
    ag_world *world = ag_world_create(&(ag_world_desc){.lanes = lanes_of(state)});
    ag_spawn(world,
             test_load(world, "{'version': 1, 'elements': [{'name': 'e', 'type': 'particles', 'rate': 99, 'speed': 50,"
                              " 'shader': 'effects/art/dissolve.glsl', 'shader_texture': 'builtin:noise',"
                              " 'shader_params': {'bind': 'vec4(life, age, random, time)', 'mode': 'add'}}]}"),
             NULL);
    ag_update(world, 0);
    ag_update(world, 0.5);
    const ag_draw_list *list = ag_build_draw_list(world, NULL);
    assert_true(list->sprite_count == 50 && list->runs->shader.id);
    assert_pinned(world, test_hash_list(0, list), SNIPPET_HASH, "SNIPPET_HASH");
}

typedef struct counted_jobs {
    ag_jobs jobs;
    int splits;
} counted_jobs;

static void count_split(void *user, void (*task)(void *context, int index), void *context, int count) {
    counted_jobs *counted = user;
    counted->splits += count > 1;
    counted->jobs.parallel_for(counted->jobs.user, task, context, count);
}

/* Some 60,000 particles in each of two elements, of which the camera culls a part. */
static void check_crowd(ag_lanes_choice lanes, ag_jobs jobs) {
    ag_world *world = ag_world_create(&(ag_world_desc){.lanes = lanes, .jobs = jobs});
    ag_effect effect =
        test_load(world, "{'version': 1, 'elements': [{'name': 'spray', 'type': 'particles', 'rate': 4000, 'drag': 1,"
                         " 'bursts': [{'count': 600}], 'lifetime': {'min': '1f', 'max': '12f'}, 'speed': 900,"
                         " 'spread': 360, 'radial': 40, 'spin': 90, 'scale': {'bind': 'c0.x + life', 'mode': 'add'}},"
                         "{'name': 'mist', 'type': 'particles', 'bursts': [{'count': 600}], 'shape': 'circle',"
                         " 'facing': 'fixed', 'order': {'bind': 'c0.x > 50', 'mode': 'add'}}]}");
    ag_instance crowd[100];
    for (int i = 0; i < 100; i++) {
        crowd[i] = ag_spawn(world, effect, &(ag_spawn_desc){.group = i % 3});
        ag_set_float(world, crowd[i], ag_register(0), (float)i);
    }
    ag_set_group_time_scale(world, 1, 2);
    ag_camera camera = ag_camera_2d(-64, 64, -64, 64);
    camera.hidden_groups = 1u << 2;
    uint64_t hash = 0;
    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < 100; i++)
            test_move(world, crowd[i], i % TEST_FIGHTERS, frame + i);
        ag_update(world, 1 / 60.0);
        /* Twice, since workers share out the list in another way once they know that items are hidden. */
        uint64_t first_time = test_hash_list(hash, ag_build_draw_list(world, frame % 2 ? &camera : NULL));
        hash = test_hash_list(hash, ag_build_draw_list(world, frame % 2 ? &camera : NULL));
        assert_int_equal(hash, first_time);
    }
    assert_pinned(world, hash, CROWD_HASH, "CROWD_HASH");
}

static void a_crowd_is_pinned(void **state) {
    check_crowd(lanes_of(state), (ag_jobs){0});
}

static void a_crowd_is_pinned_on_several_threads(void **state) {
    (void)state;
    for (int workers = 2; workers <= 3; workers++) {
        counted_jobs counted = {test_jobs_start(), 0};
        check_crowd(AG_LANES_BEST, (ag_jobs){count_split, workers, &counted});
        test_jobs_stop(counted.jobs);
        assert_true(counted.splits >= 16);
    }
}

/* Lookups take another path past 8 keys and past 16. */
static void colour_curves_of_any_length_meet_their_keys(void **state) {
    ag_lanes_choice lanes = lanes_of(state);
    const int counts[] = {2, 3, 8, 9, 16, 17, 40};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        char keys[2048];
        int last = counts[c] - 1;
        for (int key = 0, length = 0; key <= last; key++)
            length += snprintf(keys + length, sizeof keys - (size_t)length, "%s[%.9g,[%d,%.9g,0.2,%d]]", key ? "," : "",
                               (double)key / last, key % 2, (double)key / last, 1 - key % 2);
        ag_world *world = ag_world_create(&(ag_world_desc){.lanes = lanes});
        ag_spawn(world,
                 test_load(world,
                           "{'version': 1, 'elements': [{'name': 'e', 'type': 'particles', 'rate': 200,"
                           " 'lifetime': 1, 'speed': 100, 'spread': 0, 'direction': [1, 0], 'opacity': 0.5,"
                           " 'color': {'keys': [%s]}}]}",
                           keys),
                 NULL);
        ag_update(world, 0);
        ag_update(world, 0.999);
        const ag_draw_list *list = ag_build_draw_list(world, NULL);
        assert_int_equal(list->sprite_count, 200);
        for (const ag_sprite *sprite = list->sprites; sprite < list->sprites + 200; sprite++) {
            double life = sprite->position[0] / 100.0, zigzag = 1 - fabs(1 - fmod(life * last, 2));
            const double expected[4] = {zigzag, life, 0.2, (1 - zigzag) / 2};
            for (int channel = 0; channel < 4; channel++)
                assert_near(sprite->paint.color[channel], 255 * expected[channel], 0.52);
        }
        ag_world_destroy(world);
    }
}

/* In a world of very many items, records are written past the cache. */
static uint64_t hash_full_world(ag_lanes_choice lanes) {
    ag_world *world = ag_world_create(&(ag_world_desc){.lanes = lanes});
    ag_effect seen =
        test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'particles', 'shape': 'circle',"
                         " 'radius': 80, 'bursts': [{'count': 3001}]}, {'name': 'b', 'type': 'particles',"
                         " 'shape': 'circle', 'radius': 80, 'bursts': [{'count': 2500}], 'facing': 'fixed'}]}");
    ag_effect hidden = test_load(
        world, "{'version': 1, 'elements': [{'name': 'c', 'type': 'particles', 'bursts': [{'count': 50000}]}]}");
    ag_camera camera = ag_camera_2d(-64, 64, -64, 64);
    camera.hidden_groups = 1u << 1;
    ag_spawn(world, seen, NULL);
    ag_update(world, 0);
    const ag_draw_list *list = ag_build_draw_list(world, &camera);
    assert_in_range(list->sprite_count, 3000, 5400);
    uint64_t expected = test_hash_list(0, list);
    /* Or records that were not written would still be right. */
    memset((void *)list->sprites, 0, (size_t)list->sprite_count * sizeof *list->sprites);
    memset((void *)list->details, 0, (size_t)list->sprite_count * sizeof *list->details);
    for (int k = 0; k < 9; k++)
        ag_spawn(world, hidden, &(ag_spawn_desc){.group = 1});
    ag_update(world, 0);
    assert_true(ag_get_stats(world).items > 450000);
    assert_int_equal(test_hash_list(0, ag_build_draw_list(world, &camera)), expected);
    ag_world_destroy(world);
    return expected;
}

static void a_full_world_writes_the_same_records(void **state) {
    ag_lanes_choice lanes = lanes_of(state);
    assert_int_equal(hash_full_world(lanes), hash_full_world(AG_LANES_PLAIN));
}

/* The watched instance is alone in its group, and the camera hides the others. */
static uint64_t watch(ag_world *world, ag_instance watched, int frame) {
    const double lengths[] = {1 / 60.0, 0.021, 1 / 60.0, 0.05, 0.004};
    test_move(world, watched, 3, frame);
    ag_update(world, lengths[frame % 5]);
    ag_camera camera = ag_camera_2d(-512, 512, -512, 512);
    camera.hidden_groups = ~(1u << 5);
    uint64_t hash = test_hash_list(0, ag_build_draw_list(world, &camera));
    int count;
    const ag_event *events = ag_get_events(world, &count);
    for (int i = 0; i < count; i++) {
        ag_event event = events[i];
        event.instance.id = 0;
        if (events[i].instance.id == watched.id)
            hash = test_hash_event(hash, &event);
    }
    return hash;
}

static void stir(ag_world *world, test_match *others, int effect) {
    int fighter = test_random(&others->random, TEST_FIGHTERS);
    ag_destroy(world, others->fighters[fighter]);
    others->fighters[fighter] = ag_spawn(world, others->effects[others->frame % 4 ? effect : !effect], NULL);
    ag_set_time_scale(world, others->fighters[fighter], (float)fighter / 2);
    ag_set_float(world, others->fighters[fighter], ag_constant_find(world, others->effects[0], "power"),
                 (float)fighter);
    for (int i = 0; i < TEST_FIGHTERS; i++)
        test_move(world, others->fighters[i], i, others->frame);
    others->frame++;
}

static void an_instance_does_not_depend_on_the_others(void **state) {
    (void)state;
    for (int effect = 0; effect < 2; effect++) {
        ag_world *quiet = test_match_world((ag_world_desc){0}), *busy = test_match_world((ag_world_desc){0});
        test_match nobody = test_match_start(quiet, 0), others = test_match_start(busy, 7);
        for (int frame = 0; frame < 13; frame++) {
            stir(busy, &others, effect);
            ag_update(busy, 0.0137);
        }
        ag_spawn_desc desc = {.seed = 42, .group = 5, .keep = true};
        ag_instance alone = ag_spawn(quiet, nobody.effects[effect], &desc);
        ag_instance among = ag_spawn(busy, others.effects[effect], &desc);
        for (int frame = 0; frame < 100; frame++) {
            stir(busy, &others, effect);
            if (watch(busy, among, frame) != watch(quiet, alone, frame))
                fail_msg("effect %d differs in frame %d", effect, frame);
            assert_true(frame > 30 || ag_get_stats(quiet).sprites > 0);
        }
        ag_world_destroy(quiet);
        ag_world_destroy(busy);
    }
}

/* Each call is made in the given mode, on numbers that were worked out in none. */
static uint64_t play_in_mode(int rounding, unsigned flipped_sse_bits) {
    fenv_t usual;
    fegetenv(&usual);
    fesetround(rounding);
#ifdef __x86_64__
    unsigned mode = (_mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK) ^ flipped_sse_bits;
    _mm_setcsr(mode);
#endif
    (void)flipped_sse_bits;
    ag_jobs jobs = test_jobs_start();
    ag_world *world = ag_world_create(&(ag_world_desc){.unit = 0.7f, .jobs = jobs});
    ag_effect effects[] = {
        ag_effect_load(world, "effects/explosion.json", NULL), ag_effect_load(world, "effects/dash_trail.json", NULL),
        test_load(world, "{'version': 1, 'elements': [{'name': 'e', 'type': 'particles', 'drag': 400,"
                         " 'bursts': [{'count': 33000}], 'lifetime': 0.3, 'speed': 9, 'stretch': 1,"
                         " 'size': 0, 'spread': 360}]}")};
    ag_asset sheet = ag_sheet_load(world, "effects/art/hero.json", NULL);
    ag_instance trail = ag_spawn(world, effects[1], NULL);
    ag_spawn(world, effects[0], NULL);
    ag_spawn(world, effects[2], NULL);
    ag_set_color(world, trail, ag_constant_find(world, effects[1], "tint"), 0x8347c1f1);
    ag_camera camera = ag_camera_2d(-301, 307, -211, 199);
    uint64_t hash = 0;
    for (int frame = 0; frame < 24; frame++) {
        ag_pose pose = {.position = {(float)(7 * frame), 3}};
        ag_sheet_pose(world, sheet, frame % 4, NULL, &pose);
        ag_set_pose(world, trail, &pose);
        ag_update(world, 0.015625);
        hash = test_hash_list(hash, ag_build_draw_list(world, &camera));
    }
    ag_world_destroy(world);
    test_jobs_stop(jobs);
    bool kept = fegetround() == rounding;
#ifdef __x86_64__
    kept &= (_mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK) == mode;
#endif
    fesetenv(&usual);
#ifdef __x86_64__
    _mm_setcsr(_MM_MASK_MASK);
#endif

    assert_true(kept);
    return hash;
}

static void the_games_float_mode_changes_nothing(void **state) {
    (void)state;
    enum {
        FLUSH_TO_ZERO = 0x8040,
        TRAPS = 0x0680 /* of invalid operations, division by zero and overflow */
    };
    uint64_t expected = play_in_mode(FE_TONEAREST, 0);
    assert_int_equal(play_in_mode(FE_TOWARDZERO, 0), expected);
    assert_int_equal(play_in_mode(FE_UPWARD, 0), expected);
    assert_int_equal(play_in_mode(FE_TONEAREST, FLUSH_TO_ZERO), expected);
    assert_int_equal(play_in_mode(FE_TONEAREST, TRAPS), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_choice_gives_the_widest_lanes_that_it_allows),
        ON_EACH_LANE(a_long_match_is_pinned),
        ON_EACH_LANE(snippets_are_pinned),
        ON_EACH_LANE(a_match_in_other_coordinates_is_pinned),
        ON_EACH_LANE(a_crowd_is_pinned),
        cmocka_unit_test(a_crowd_is_pinned_on_several_threads),
        ON_EACH_LANE(colour_curves_of_any_length_meet_their_keys),
        ON_EACH_LANE(a_full_world_writes_the_same_records),
        cmocka_unit_test(an_instance_does_not_depend_on_the_others),
        cmocka_unit_test(the_games_float_mode_changes_nothing),
    };
#ifdef __SANITIZE_THREAD__
    cmocka_set_test_filter("*thread*"); /* the rest are slow there, and start none */
#elif defined(__EMSCRIPTEN__)
    cmocka_set_test_filter("* on simd128"); /* it has no threads, and one float mode */
#endif
    return cmocka_run_group_tests(tests, NULL, NULL);
}
