#include "match.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

#define FLOOR (-15.0f)

int test_random(uint32_t *state, int count) {
    *state = *state * 1664525u + 1013904223u;
    return (int)((uint64_t)(*state ^ *state >> 15) * (uint32_t)count >> 32);
}

uint64_t test_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, size - done < sizeof word ? size - done : sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u + 1;
        hash ^= hash >> 32;
    }
    return hash;
}

static uint64_t hash_run(uint64_t hash, const ag_draw_list *list, const ag_run *run) {
    const int64_t fields[] = {run->kind,       run->first,   run->count,  run->axes,       run->blend,
                              run->texture.id, run->mesh.id, run->smooth, run->depth_test, run->depth_write};
    const int64_t shading[] = {run->plain, run->shader.id, run->shader_texture.id};
    hash = test_hash_bytes(test_hash_bytes(hash, fields, sizeof fields), shading, sizeof shading);
    hash = test_hash_bytes(hash, &run->order, sizeof run->order);
    if (run->kind != AG_RUN_STRIPS && run->axes == AG_AXES_DETAIL)
        hash = test_hash_bytes(hash, list->details + run->first, (size_t)run->count * sizeof *list->details);
    return test_hash_bytes(hash, run->element, strlen(run->element));
}

uint64_t test_hash_list(uint64_t hash, const ag_draw_list *list) {
    for (int i = 0; i < list->run_count; i++)
        hash = hash_run(hash, list, &list->runs[i]);
    hash = test_hash_bytes(hash, list->sprites, (size_t)list->sprite_count * sizeof *list->sprites);
    hash = test_hash_bytes(hash, list->vertices, (size_t)list->vertex_count * sizeof *list->vertices);
    hash =
        test_hash_bytes(hash, list->finishes, list->finishes ? (size_t)list->vertex_count * sizeof *list->finishes : 0);
    return test_hash_bytes(hash, list->indices, (size_t)list->index_count * sizeof *list->indices);
}

uint64_t test_hash_event(uint64_t hash, const ag_event *event) {
    const uint64_t who[] = {event->type, event->instance.id};
    const float numbers[] = {event->position[0], event->position[1], event->position[2], event->normal[0],
                             event->normal[1],   event->normal[2],   event->value,       event->ago};
    hash = test_hash_bytes(test_hash_bytes(hash, who, sizeof who), numbers, sizeof numbers);
    return test_hash_bytes(hash, event->name, strlen(event->name));
}

static void hit_floor(void *user, ag_sweep *sweeps, int count) {
    (void)user;
    for (ag_sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        if (sweep->from[1] >= FLOOR && sweep->to[1] < FLOOR) {
            sweep->fraction = (sweep->from[1] - FLOOR) / (sweep->from[1] - sweep->to[1]);
            sweep->normal[1] = 1;
        }
    }
}

/* The players are careless on purpose, and make calls on instances that have finished. */
static void ignore(void *user, const ag_error *report) {
    (void)user;
    (void)report;
}

ag_world *test_match_world(ag_world_desc desc) {
    desc.log = desc.log ? desc.log : ignore;
    desc.collide = hit_floor;
    ag_world *world = ag_world_create(&desc);
    assert_non_null(world);
    return world;
}

test_match test_match_start(ag_world *world, uint32_t seed) {
    test_match match = {.random = seed};
    const char *const paths[] = {TEST_EVERY_KIND_2D, TEST_EVERY_KIND_3D};
    for (int i = 0; i < 2; i++) {
        ag_error error;
        match.effects[i] = ag_effect_load(world, paths[i], &error);
        if (!match.effects[i].id)
            fail_msg("%s", error.text);
    }
    char *hit = test_json("{'version': 1, 'elements': [{'name': 'hit', 'type': 'cue'},"
                          "{'name': 'bits', 'type': 'particles', 'bursts': [{'count': 7}], 'speed': 99,"
                          " 'spread': 360, 'lifetime': {'min': '1f', 'max': '5f'}}]}");
    /* Beside the others, so that it can be reloaded as either. */
    match.effects[2] = ag_effect_load_text(world, hit, strlen(hit), "tests/support/hit", NULL);
    free(hit);
    return match;
}

/* Whole numbers only, so that no compiler can round them its own way. */
void test_move(ag_world *world, ag_instance instance, int fighter, int frame) {
    int phase = (frame + 11 * fighter) % 80, count = fighter % 2 ? 3 : 1;
    ag_pose parts[3];
    for (int part = 0; part < count; part++) {
        parts[part] = ag_default_pose();
        parts[part].position[0] = (float)(5 * abs(phase - 40) - 100 + 7 * part);
        parts[part].position[1] = (float)(abs(phase % 20 - 10) * fighter);
        parts[part].position[2] = (float)(9 * fighter - phase);
        parts[part].scale[0] = phase < 40 ? -1 : 1;
        parts[part].rotation = (float)(fighter % 3 * phase);
        parts[part].orientation[1] = (float)(fighter % 4 * phase) / 64;
        parts[part].uv[0] = (float)(phase % 4) / 8;
        parts[part].order = (float)(fighter % 2 + part);
    }
    ag_set_pose_parts(world, instance, parts, count);
}

static void steer(ag_world *world, test_match *match) {
    bool (*const calls[])(ag_world *, ag_instance) = {ag_stop, ag_clear, ag_restart, ag_teleport};
    int fighter = test_random(&match->random, TEST_FIGHTERS), choice = test_random(&match->random, 16);
    int effect = test_random(&match->random, 2);
    float amount = (float)test_random(&match->random, 9) / 4;
    ag_instance *instance = &match->fighters[fighter];
    if (!ag_is_alive(world, *instance) && choice >= 4) {
        ag_destroy(world, *instance);
        *instance = ag_spawn(world, match->effects[effect], &(ag_spawn_desc){.group = fighter % 2, .keep = choice < 8});
    } else if (choice < 4) {
        calls[choice](world, *instance);
    } else if (choice == 4) {
        ag_destroy(world, *instance);
    } else if (choice == 5) {
        ag_set_time_scale(world, *instance, amount);
    } else if (choice == 6) {
        ag_set_group_time_scale(world, 1, amount);
    } else if (choice == 7) {
        ag_set_world_time_scale(world, 0.75f + amount / 4);
    } else if (choice < 12) {
        ag_set_float(world, *instance, ag_constant_find(world, match->effects[effect], "power"), amount);
    } else {
        ag_spawn(world, match->effects[2], NULL);
    }
}

/* Written out, since ag_camera_3d rounds as the machine's tanf does. */
static ag_camera camera_of(int frame) {
    if (frame % 2)
        return (ag_camera){.view = {0.8f, 0, 0.6f, 0, 0, 1, 0, 0, -0.6f, 0, 0.8f, 0, 0, -10, -200, 1},
                           .projection = {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0}};
    return ag_camera_2d(-64, 192, -64, 64);
}

uint64_t test_match_step(ag_world *world, test_match *match) {
    const double lengths[] = {1 / 60.0, 1 / 60.0, 1 / 60.0, 1 / 60.0, 1 / 144.0, 0.0213, 0.07, 0};
    steer(world, match);
    for (int fighter = 0; fighter < TEST_FIGHTERS; fighter++)
        test_move(world, match->fighters[fighter], fighter, match->frame);
    ag_update(world, match->dt > 0 ? match->dt : lengths[test_random(&match->random, 8)]);

    ag_camera camera = camera_of(match->frame++);
    uint64_t hash = test_hash_list(0, ag_build_draw_list(world, &camera));
    int count;
    const ag_event *events = ag_get_events(world, &count);
    for (int i = 0; i < count; i++)
        hash = test_hash_event(hash, &events[i]);
    const int counts[] = {ag_get_stats(world).instances, ag_get_stats(world).items};
    return test_hash_bytes(test_hash_bytes(hash, counts, sizeof counts), match->fighters, sizeof match->fighters);
}
