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
    listen(world, 1);
    assert_true(ag_snapshot_save(world, NULL, 0) < full / 10);
    for (int i = 190; i < 200; i++)
        ag_destroy(world, crowd[i]);
    listen(world, 1);
    assert_int_equal(ag_snapshot_save(world, NULL, 0), empty);
    ag_world_destroy(world);
}

static void saving_and_restoring_allocate_nothing(void **state) {
    (void)state;
    test_allocator allocator = {0};
    ag_world *world = test_match_world((ag_world_desc){.allocator = test_allocator_hook(&allocator)});
    test_match match = test_match_start(world, 4);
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

    /* A reload that fails changes nothing, and an effect loaded later only loses its instances. */
    assert_false(ag_effect_reload_text(world, match.effects[2], "{", 1, NULL));
    ag_instance later = ag_spawn(world, test_load(world, EMPTY), NULL);
    restore(world, saved);
    assert_false(ag_is_alive(world, later));

    play(world, &match, WINDOW);
    test_reload(world, match.effects[2], EMPTY);
    assert_refused(world, saved, "before a reload");
    free(saved.bytes);

    saved = save(world);
    play(world, &match, WINDOW);
    ag_effect_unload(world, match.effects[2]);
    assert_refused(world, saved, "not loaded");
    test_load(world, EMPTY);
    assert_refused(world, saved, "not loaded");
    free(saved.bytes);
    ag_world_destroy(world);
    ag_world_destroy(flipped);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
