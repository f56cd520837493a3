/* The input is a script of calls, reloads, saves and restores. Some restores get a snapshot that is cut short, damaged
 * or made of the input itself; those must be refused, and change nothing. */
#include "fuzz.h"

#include <string.h>

enum {
    CAPACITY = 1 << 21,
    MOST_STEPS = 40
};

static uint8_t saved[CAPACITY], before[CAPACITY], after[CAPACITY];

static const char other_version[] =
    "{\"version\": 1, \"constants\": {\"power\": {\"register\": \"c5.y\"}}, \"elements\": ["
    "{\"name\": \"new\", \"type\": \"clones\"}, {\"name\": \"ghosts\", \"type\": \"ribbon\"},"
    "{\"name\": \"sparks\", \"type\": \"particles\", \"rate\": 50, \"gravity\": [0, -9],"
    " \"size\": {\"bind\": \"power\", \"mode\": \"add\", \"latch\": true}}]}";

static void reload(ag_world *world, ag_effect effect, const char *text) {
    REQUIRE(ag_effect_reload_text(world, effect, text, strlen(text), NULL));
}

static void must_refuse(ag_world *world, const uint8_t *snapshot, size_t size) {
    size_t held = ag_snapshot_save(world, before, CAPACITY);
    ag_error error = {0};
    REQUIRE(!ag_snapshot_restore(world, snapshot, size, &error));
    fuzz_check_error(&error);
    REQUIRE(held <= CAPACITY && ag_snapshot_save(world, after, CAPACITY) == held && memcmp(before, after, held) == 0);
}

static void damage(ag_world *world, size_t size, size_t place, uint8_t bits) {
    /* The header has padding, which may hold anything. */
    place = 64 + place % (size - 64);
    saved[place] ^= bits | 1;
    must_refuse(world, saved, size);
    saved[place] ^= bits | 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool (*const calls[])(ag_world *, ag_instance) = {ag_stop, ag_clear, ag_restart, ag_teleport};
    ag_world *world = fuzz_open(NULL, 0);
    ag_effect effect = fuzz_load(world, fuzz_busy_effect(), NULL);
    ag_instance instance = ag_spawn(world, effect, NULL);
    size_t saved_size = ag_snapshot_save(world, saved, CAPACITY);
    for (size_t at = 0; at + 3 <= size && at < 3 * MOST_STEPS; at += 3) {
        uint8_t first = data[at + 1], second = data[at + 2];
        ag_pose pose = {.position = {first, second}, .size = {8, 8}};
        switch (data[at] % 10) {
        case 0:
            instance = ag_spawn(world, effect, &(ag_spawn_desc){.keep = first % 2});
            break;
        case 1:
            ag_destroy(world, instance);
            break;
        case 2:
            calls[first % 4](world, instance);
            break;
        case 3:
            saved_size = ag_snapshot_save(world, saved, CAPACITY);
            REQUIRE(saved_size <= CAPACITY);
            break;
        case 4:
            REQUIRE(ag_snapshot_restore(world, saved, saved_size, NULL));
            break;
        case 5:
            must_refuse(world, saved, (size_t)(first * 256 + second) % saved_size);
            must_refuse(world, data, size);
            damage(world, saved_size, (size_t)(first * 256 + second), second);
            break;
        case 6:
            reload(world, effect, first % 2 ? other_version : fuzz_busy_effect());
            break;
        default:
            ag_set_pose_parts(world, instance, (ag_pose[]){pose, pose}, 1 + first % 2);
            ag_update(world, second / 600.0);
        }
        fuzz_draw(world);
    }
    fuzz_close(world);
    return 0;
}
