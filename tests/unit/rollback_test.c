/* Saving a world, restoring it and playing the same frames again. */
#include "match.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define EMPTY "{'version': 1, 'elements': []}"

enum {
    WINDOW = 8
};

typedef struct snapshot {
    char *bytes;
    size_t size;
} snapshot;

/* Of just the size asked for, so that a sanitizer sees any byte past it. */
static snapshot save(ag_world *world) {
    snapshot saved = {.size = ag_snapshot_save(world, NULL, 0)};
    saved.bytes = malloc(saved.size);
    assert_int_equal(ag_snapshot_save(world, saved.bytes, saved.size), saved.size);
    return saved;
}

static void restore(ag_world *world, snapshot saved) {
    ag_error error;
    if (!ag_snapshot_restore(world, saved.bytes, saved.size, &error))
        fail_msg("%s", error.text);
}

static uint64_t play(ag_world *world, test_match *match, int frames) {
    uint64_t hash = 0;
    for (int frame = 0; frame < frames; frame++) {
        uint64_t step = test_match_step(world, match);
        hash = test_hash_bytes(hash, &step, sizeof step);
    }
    return hash;
}

static uint64_t picture(ag_world *world) {
    return test_hash_list(0, ag_build_draw_list(world, NULL));
}

static void replayed_frames_are_the_same(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0}), *straight = test_match_world((ag_world_desc){0});
    test_match match = test_match_start(world, 1), unbroken = test_match_start(straight, 1);
    int grew = 0, shrank = 0;
    for (int round = 0; round < 50; round++) {
        snapshot saved = save(world);
        test_match then = match;
        uint64_t shown = picture(world), expected = play(straight, &unbroken, WINDOW);
        int instances = ag_get_stats(world).instances;
        assert_int_equal(play(world, &match, WINDOW), expected);
        grew += ag_get_stats(world).instances > instances;
        shrank += ag_get_stats(world).instances < instances;

        /* A wrong guess at the inputs leaves no trace either. */
        restore(world, saved);
        match = then;
        match.random++;
        assert_int_not_equal(play(world, &match, WINDOW), expected);

        restore(world, saved);
        match = then;
        assert_int_equal(picture(world), shown);
        assert_int_equal(play(world, &match, WINDOW), expected);
        free(saved.bytes);
    }
    assert_true(grew > 5 && shrank > 5);
    ag_world_destroy(world);
    ag_world_destroy(straight);
}

static void handles_go_back_with_the_world(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0});
    ag_effect effect = test_match_start(world, 0).effects[0];
    ag_instance old = ag_spawn(world, effect, NULL);
    snapshot saved = save(world);
    ag_destroy(world, old);
    ag_instance young = ag_spawn(world, effect, NULL);
    ag_update(world, 0.1);

    restore(world, saved);
    assert_true(ag_is_alive(world, old));
    assert_false(ag_is_alive(world, young));
    ag_destroy(world, old);
    assert_int_equal(ag_spawn(world, effect, NULL).id, young.id);
    free(saved.bytes);
    ag_world_destroy(world);
}

static void calls_that_wait_for_an_update_are_saved(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0});
    test_match match = test_match_start(world, 2);
    play(world, &match, 40);
    for (int fighter = 0; fighter < TEST_FIGHTERS; fighter++)
        (fighter % 2 ? ag_clear : ag_restart)(world, match.fighters[fighter]);
    ag_destroy(world, match.fighters[0]);
    ag_spawn(world, match.effects[1], NULL);
    snapshot saved = save(world);
    test_match then = match;
    uint64_t expected = play(world, &match, WINDOW);
    restore(world, saved);
    assert_int_equal(play(world, &then, WINDOW), expected);
    free(saved.bytes);
    ag_world_destroy(world);
}

static void another_world_with_the_same_effects_carries_on(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0}), *other = test_match_world((ag_world_desc){0});
    test_match match = test_match_start(world, 3);
    test_match_start(other, 0);
    play(world, &match, 60);
    snapshot saved = save(world);
    test_match copy = match;
    restore(other, saved);
    assert_int_equal(play(other, &copy, 30), play(world, &match, 30));
    free(saved.bytes);
    ag_world_destroy(world);
    ag_world_destroy(other);
}

typedef struct tally {
    int fresh[3], replayed[3]; /* by ag_event_type */
} tally;

static tally listen(ag_world *world, int frames) {
    tally heard = {{0}, {0}};
    for (int frame = 0; frame < frames; frame++) {
        ag_update(world, 1 / 60.0);
        int count;
        const ag_event *events = ag_get_events(world, &count);
        for (int i = 0; i < count; i++)
            (events[i].replayed ? heard.replayed : heard.fresh)[events[i].type]++;
    }
    return heard;
}

static void assert_heard(tally heard, int fresh, int replayed) {
    const tally expected = {{fresh, 5 * fresh, fresh}, {replayed, 5 * replayed, replayed}};
    assert_memory_equal(&heard, &expected, sizeof heard);
}

static void replayed_events_are_told_from_new_ones(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect =
        test_load(world, "{'version': 1, 'elements': [{'name': 'bang', 'type': 'cue', 'start': '2f'},"
                         "{'name': 'hail', 'type': 'particles', 'bursts': [{'count': 5}], 'speed': -100,"
                         " 'planes': [{'point': [0, -5]}], 'collision': 'die', 'collision_events': true}]}");
    ag_spawn(world, effect, NULL);
    snapshot saved = save(world);
    assert_heard(listen(world, WINDOW), 1, 0);
    restore(world, saved);
    assert_heard(listen(world, WINDOW), 0, 1);

    /* The corrected inputs land a second hit, in the very same updates. */
    restore(world, saved);
    ag_spawn(world, effect, NULL);
    assert_heard(listen(world, WINDOW), 1, 1);
    restore(world, saved);
    ag_spawn(world, effect, NULL);
    assert_heard(listen(world, WINDOW), 0, 2);

    ag_spawn(world, effect, NULL);
    assert_heard(listen(world, WINDOW), 1, 0);
    free(saved.bytes);
    ag_world_destroy(world);
}

/* Both get the same handle, but the game has yet to play the second one's sound. */
static void a_block_in_place_of_a_hit_is_heard(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effects[2];
    for (int i = 0; i < 2; i++)
        effects[i] = test_load(world, "{'version': 1, 'elements': [{'name': 'sound', 'type': 'cue', 'value': %d}]}", i);
    snapshot saved = save(world);
    for (int i = 0; i < 2; i++) {
        restore(world, saved);
        ag_spawn(world, effects[i], NULL);
        assert_int_equal(listen(world, 1).fresh[AG_EVENT_CUE], 1);
    }
    free(saved.bytes);
    ag_world_destroy(world);
}

static void a_seed_identifies_events_when_handles_shift(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'sound', 'type': 'cue'}]}");
    snapshot saved = save(world);
    for (int twin = 0; twin < 2; twin++)
        ag_spawn(world, effect, &(ag_spawn_desc){.seed = 9});
    assert_int_equal(listen(world, 1).fresh[AG_EVENT_CUE], 2);

    restore(world, saved);
    ag_spawn(world, effect, &(ag_spawn_desc){.seed = 8});
    for (int triplet = 0; triplet < 3; triplet++)
        ag_spawn(world, effect, &(ag_spawn_desc){.seed = 9});
    tally heard = listen(world, 1);
    assert_int_equal(heard.fresh[AG_EVENT_CUE], 2);
    assert_int_equal(heard.replayed[AG_EVENT_CUE], 2);
    free(saved.bytes);
    ag_world_destroy(world);
}

static void size_follows_what_is_alive(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0});
    ag_effect effect = test_match_start(world, 0).effects[0];
    size_t empty = ag_snapshot_save(world, NULL, 0), full;
    ag_instance crowd[200];
    for (int i = 0; i < 200; i++)
        crowd[i] = ag_spawn(world, effect, NULL);
    listen(world, 15);
    full = ag_snapshot_save(world, NULL, 0);
    assert_true(empty < 1024 && full > 200 * empty);

    for (int i = 0; i < 190; i++)
        ag_destroy(world, crowd[i]);
    listen(world, 2); /* rows are reclaimed at the start of an update */
    assert_true(ag_snapshot_save(world, NULL, 0) < full / 10);
    for (int i = 190; i < 200; i++)
        ag_destroy(world, crowd[i]);
    listen(world, 2);
    assert_int_equal(ag_snapshot_save(world, NULL, 0), empty);
    ag_world_destroy(world);
}

static void saving_and_restoring_allocate_nothing(void **state) {
    (void)state;
    test_allocator allocator = {0};
    ag_world *world = test_match_world((ag_world_desc){.allocator = test_allocator_hook(&allocator)});
    test_match match = test_match_start(world, 4);
    match.dt = 1 / 60.0; /* so that it ends before the world gives memory back */
    for (int round = 0; round < 20; round++) {
        long calls = allocator.calls;
        snapshot saved = save(world);
        assert_int_equal(allocator.calls, calls);
        play(world, &match, WINDOW);
        calls = allocator.calls;
        restore(world, saved);
        assert_int_equal(allocator.calls, calls);
        play(world, &match, WINDOW);
        free(saved.bytes);
    }
    ag_world_destroy(world);
    assert_int_equal(allocator.live, 0);
}

static void a_small_buffer_is_left_alone(void **state) {
    (void)state;
    ag_world *world = ag_world_create(NULL);
    char buffer[4096] = {0}, zeros[4096] = {0};
    size_t size = ag_snapshot_save(world, NULL, 0);
    assert_int_equal(ag_snapshot_save(world, buffer, size - 1), size);
    assert_memory_equal(buffer, zeros, sizeof buffer);
    /* Neither end needs to be aligned, and the size may be the buffer's. */
    assert_int_equal(ag_snapshot_save(world, buffer + 1, sizeof buffer - 1), size);
    restore(world, (snapshot){buffer + 1, sizeof buffer - 1});
    ag_world_destroy(world);
}

static void assert_refused(ag_world *world, snapshot bad, const char *why) {
    snapshot before = save(world);
    ag_error error;
    assert_false(ag_snapshot_restore(world, bad.bytes, bad.size, &error));
    assert_int_equal(error.status, AG_ERROR_SNAPSHOT);
    assert_contains(error.text, why);
    snapshot after = save(world);
    assert_int_equal(after.size, before.size);
    assert_true(memcmp(after.bytes, before.bytes, before.size) == 0);
    free(before.bytes);
    free(after.bytes);
}

static void a_cut_or_damaged_snapshot_is_refused(void **state) {
    (void)state;
    enum {
        BUILD_AT = 16,
        BODY_AT = 64
    };
    ag_world *world = test_match_world((ag_world_desc){0});
    test_match match = test_match_start(world, 5);
    play(world, &match, 30);
    snapshot saved = save(world);
    play(world, &match, WINDOW);
    for (size_t size = 0; size < saved.size; size += 1 + size / 8)
        assert_refused(world, (snapshot){saved.bytes, size}, "cut short");
    assert_refused(world, (snapshot){saved.bytes, saved.size - 1}, "cut short");
    for (size_t at = BODY_AT; at < saved.size; at += 331) {
        uint8_t *byte = (uint8_t *)saved.bytes + at, bit = (uint8_t)(1u << at % 8);
        *byte ^= bit;
        assert_refused(world, saved, "damaged");
        *byte ^= bit;
    }
    saved.bytes[BUILD_AT] ^= 1;
    assert_refused(world, saved, "this build");
    saved.bytes[BUILD_AT] ^= 1;
    restore(world, saved);
    free(saved.bytes);
    ag_world_destroy(world);
}

static void a_snapshot_needs_the_same_effects(void **state) {
    (void)state;
    ag_world *world = test_match_world((ag_world_desc){0}),
             *flipped = test_match_world((ag_world_desc){.y_down = true});
    test_match match = test_match_start(world, 6);
    test_match_start(flipped, 6);
    play(world, &match, 30);
    snapshot saved = save(world);
    assert_refused(flipped, saved, "y_down");

    /* An effect that was loaded later only loses its instances. */
    ag_instance later = ag_spawn(world, test_load(world, EMPTY), NULL);
    restore(world, saved);
    assert_false(ag_is_alive(world, later));

    ag_world *other = ag_world_create(NULL);
    assert_refused(other, saved, "other effects");
    for (int i = 0; i < TEST_EFFECTS; i++)
        ag_spawn(other, test_load(other, "{'version': 1, 'elements': [{'name': 'sparks', 'type': 'particles'}]}"),
                 NULL);
    assert_refused(other, saved, "other effects");
    free(saved.bytes);
    ag_world_destroy(world);
    ag_world_destroy(flipped);
    ag_world_destroy(other);
}

static void an_unloaded_effect_takes_only_its_own_instances(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        ag_world *world = test_match_world((ag_world_desc){0});
        test_match match = test_match_start(world, 7);
        play(world, &match, 40);
        ag_instance lost = ag_spawn(world, match.effects[0], NULL), kept = ag_spawn(world, match.effects[1], NULL);
        play(world, &match, 5);
        snapshot saved = save(world);
        ag_effect_unload(world, match.effects[0]);
        ag_effect successor = ag_effect_load(world, TEST_EVERY_KIND_2D, NULL);
        if (i == 1) {
            ag_spawn(world, successor, NULL);
            listen(world, WINDOW);
            restore(world, saved);
        }
        assert_false(ag_is_alive(world, lost));
        assert_true(ag_is_alive(world, kept));
        hashes[i] = play(world, &match, 20);
        free(saved.bytes);
        ag_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* Moves a constant, changes a kind and a gravity, adds latches and clones, and drops and reorders elements. */
static const char *const other_versions[] = {
    "{'version': 1, 'constants': {'power': {'register': 'c5.y'}, 'tint': {'register': 'c0', 'default': [1, 0, 1, 1]}},"
    " 'elements': [{'name': 'twins', 'type': 'clones', 'count': 4, 'delay': 0.03}, {'name': 'glow', 'type': 'ribbon'},"
    " {'name': 'sparks', 'type': 'particles', 'rate': 70, 'gravity': [30, 9],"
    "  'size': {'bind': 'power + life', 'mode': 'add', 'latch': true}},"
    " {'name': 'ghosts', 'type': 'afterimage', 'color': {'bind': 'tint', 'mode': 'replace', 'latch': true}},"
    " {'name': 'chips', 'type': 'particles', 'space': 'local', 'drag': 2}]}",
    EMPTY};

static void a_restore_and_a_reload_may_come_in_either_order(void **state) {
    (void)state;
    for (int version = 0; version < 2; version++) {
        ag_world *early = test_match_world((ag_world_desc){0}), *late = test_match_world((ag_world_desc){0});
        test_match match = test_match_start(early, 8), copy = test_match_start(late, 8);
        assert_int_equal(play(early, &match, 90), play(late, &copy, 90));
        snapshot saved = save(late);
        int items = ag_get_stats(early).items;
        test_reload(early, match.effects[0], other_versions[version]);
        assert_in_range(ag_get_stats(early).items, 1, items - 1);

        for (int i = 0; i < 4; i++) {
            play(late, &copy, WINDOW);
            test_reload(late, copy.effects[0], other_versions[(version + i + 1) % 2]);
        }
        restore(late, saved);
        copy = match;
        assert_int_equal(ag_get_stats(late).items, ag_get_stats(early).items);
        assert_int_equal(picture(late), picture(early));
        assert_int_equal(play(late, &copy, 60), play(early, &match, 60));
        free(saved.bytes);
        ag_world_destroy(early);
        ag_world_destroy(late);
    }
}

/* Both worlds end with the same images, all of one texture. In the second, the pool has held another texture too. */
static void dead_items_do_not_change_the_order(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int varied = 0; varied < 2; varied++) {
        ag_world *world = ag_world_create(NULL);
        ag_asset textures[2] = {ag_texture_load(world, "builtin:disc", NULL),
                                ag_texture_load(world, "builtin:spark", NULL)};
        ag_effect effect = test_load(world, "{'version': 1, 'elements': [{'name': 'a', 'type': 'afterimage',"
                                            " 'interval': '1f', 'lifetime': '3f'}]}");
        ag_instance instances[2] = {ag_spawn(world, effect, NULL), ag_spawn(world, effect, NULL)};
        for (int frame = 0; frame < 8; frame++) {
            for (int i = 0; i < 2; i++) {
                ag_pose pose = {.position = {(float)frame, (float)i}, .size = {4, 4}, .texture = textures[i]};
                if (frame == 0) /* an instance is grouped by the first texture that it is given */
                    ag_set_pose(world, instances[i], &pose);
                pose.texture = textures[varied && frame == 2 ? i : 0];
                ag_set_pose(world, instances[i], &pose);
            }
            ag_update(world, 1 / 60.0);
        }
        hashes[varied] = picture(world);
        assert_int_equal(ag_get_stats(world).sprites, 6);
        ag_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* Thousands of items, which reach their elements' limits and the world's budget. */
static const char storm[] =
    "{'version': 1, 'elements': ["
    "{'name': 'hail', 'type': 'particles', 'rate': 2500, 'duration': 1.5, 'lifetime': {'min': 0.2, 'max': 1.2},"
    " 'shape': 'box', 'extent': [200, 60], 'speed': 40, 'spread': 360, 'gravity': [0, -300], 'drag': 0.2,"
    " 'planes': [{'point': [0, -40]}], 'collision_events': true},"
    "{'name': 'chips', 'type': 'particles', 'parent': 'hail', 'on': 'collision', 'limit': 250,"
    " 'bursts': [{'count': 2}], 'lifetime': 0.25, 'speed': 50, 'spread': 180},"
    "{'name': 'mist', 'type': 'particles', 'parent': 'hail', 'on': 'death', 'bursts': [{'count': 1}], 'lifetime': 0.4},"
    "{'name': 'tails', 'type': 'ribbon', 'parent': 'chips', 'lifetime': 0.1, 'limit': 500}]}";

typedef struct rough_game {
    ag_world *world;
    test_match match;
    ag_effect storm;
} rough_game;

static rough_game start_rough_game(double dt) {
    ag_world *world = test_match_world((ag_world_desc){.max_items = 6000, .max_instances = 40});
    rough_game game = {world, test_match_start(world, 9), {0}};
    game.match.dt = dt;
    game.storm = test_load(world, storm);
    return game;
}

static uint64_t play_roughly(rough_game *game) {
    if (test_random(&game->match.random, game->match.frame ? 12 : 1) == 0)
        ag_spawn(game->world, game->storm, &(ag_spawn_desc){.group = 1, .important = game->match.frame % 2});
    return test_match_step(game->world, &game->match);
}

static void mispredict(rough_game game, uint32_t *random) {
    ag_world *world = game.world;
    for (int left = 1 + test_random(random, 6); left > 0; left--) {
        game.match.random = *random;
        switch (test_random(random, 6)) {
        case 0:
            for (int i = test_random(random, 30); i > 0; i--)
                ag_spawn(world, i % 3 ? game.match.effects[i % 2] : game.storm, &(ag_spawn_desc){.important = true});
            break;
        case 1:
            for (int fighter = 0; fighter < TEST_FIGHTERS; fighter++)
                ag_destroy(world, game.match.fighters[fighter]);
            break;
        case 2: /* long enough for memory to be given back */
            for (int i = 0; i < 3; i++)
                ag_update(world, test_random(random, 2) ? 3 : 0.3);
            break;
        case 3:
            ag_set_group_time_scale(world, 1, (float)test_random(random, 4));
            break;
        case 4:
            test_reload(world, game.storm, other_versions[test_random(random, 2)]);
            play_roughly(&game);
            test_reload(world, game.storm, storm);
            break;
        default:
            ag_set_world_time_scale(world, 3);
        }
        play_roughly(&game);
    }
}

static void wild_mispredictions_leave_no_trace(void **state) {
    (void)state;
    const double lengths[] = {1 / 24.0, 1 / 60.0, 1 / 144.0, 0};
    for (uint32_t i = 0, random = 1; i < sizeof lengths / sizeof *lengths; i++) {
        rough_game straight = start_rough_game(lengths[i]), wild = start_rough_game(lengths[i]);
        int most_items = 0;
        for (int frame = 0; frame < 200; frame++) {
            if (frame == 0 || test_random(&random, 10) == 0) {
                snapshot saved = save(wild.world);
                mispredict(wild, &random);
                restore(wild.world, saved);
                free(saved.bytes);
            }
            if (play_roughly(&wild) != play_roughly(&straight))
                fail_msg("frame %d differs, with updates of %g s", frame, lengths[i]);
            int items = ag_get_stats(straight.world).items;
            most_items = items > most_items ? items : most_items;
        }
        assert_in_range(most_items, 6000 - 6000 / 8, 6000);
        assert_true(ag_get_stats(straight.world).dropped_items > 0);
        ag_world_destroy(straight.world);
        ag_world_destroy(wild.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replayed_frames_are_the_same),
        cmocka_unit_test(handles_go_back_with_the_world),
        cmocka_unit_test(calls_that_wait_for_an_update_are_saved),
        cmocka_unit_test(another_world_with_the_same_effects_carries_on),
        cmocka_unit_test(replayed_events_are_told_from_new_ones),
        cmocka_unit_test(a_block_in_place_of_a_hit_is_heard),
        cmocka_unit_test(a_seed_identifies_events_when_handles_shift),
        cmocka_unit_test(size_follows_what_is_alive),
        cmocka_unit_test(saving_and_restoring_allocate_nothing),
        cmocka_unit_test(a_small_buffer_is_left_alone),
        cmocka_unit_test(a_cut_or_damaged_snapshot_is_refused),
        cmocka_unit_test(a_snapshot_needs_the_same_effects),
        cmocka_unit_test(an_unloaded_effect_takes_only_its_own_instances),
        cmocka_unit_test(a_restore_and_a_reload_may_come_in_either_order),
        cmocka_unit_test(dead_items_do_not_change_the_order),
        cmocka_unit_test(wild_mispredictions_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
