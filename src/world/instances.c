/* Spawning, poses, and the calls that steer an instance. */
#include "base/hash.h"
#include "elements/ghost.h"
#include "world/world.h"

#include <math.h>

#define FASTEST_TIME 1e6f

ag_pose ag_default_pose(void) {
    return (ag_pose){
        .scale = {1, 1, 1}, .size = {32, 32}, .pivot = {0.5f, 0.5f}, .uv = {0, 0, 1, 1}, .orientation = {0, 0, 0, 1}};
}

static bool is_sound(const ag_pose *pose) {
    ag_word words[offsetof(ag_pose, texture) / sizeof(float)], largest = {.real = AG_LARGEST_POSE};
    memcpy(words, pose, sizeof words);
    uint32_t past = 0;
    for (int i = 0; i < AG_COUNT_OF(words); i++)
        past |= largest.bits - (words[i].bits & 0x7fffffffu);
    return !(past >> 31);
}

static void set_orientation(const ag_world *world, float to[4], const float from[4]) {
    if (from[0] == 0 && from[1] == 0 && from[2] == 0) {
        to[3] = 1;
        return;
    }
    double square = 0;
    for (int i = 0; i < 4; i++)
        square += (double)from[i] * from[i];
    /* One that is of unit length already is kept to the bit, so that a take replays exactly. */
    double length = fabs(square - 1) < 1e-5 ? 1 : sqrt(square);
    for (int i = 0; i < 4; i++)
        to[i] = (float)(from[i] / length) * (world->desc.y_down && i % 2 == 0 ? -1.0f : 1.0f);
}

/* To effect space, with the defaults of a zeroed pose filled in. */
static inline void take_pose(const ag_world *world, ag_pose *to, const ag_pose *from) {
    const float *to_game = world->sim.to_game;
    *to = *from;
    if (to_game[1] != 1) {
        for (int i = 0; i < 3; i++)
            to->position[i] /= to_game[i];
        to->size[0] /= to_game[0];
        to->size[1] /= to_game[0];
        to->rotation = world->desc.y_down ? -from->rotation : from->rotation;
    }
    if (from->scale[2] == 0) {
        to->scale[2] = 1;
        if (from->scale[0] == 0 && from->scale[1] == 0)
            to->scale[0] = to->scale[1] = 1;
    }
    for (int i = 0; i < 4; i++)
        to->uv[i] = AG_MIN(AG_MAX(from->uv[i], 0.0f), 1.0f);
    if (from->uv[2] == 0 && from->uv[3] == 0 && from->uv[0] == 0 && from->uv[1] == 0)
        to->uv[2] = to->uv[3] = 1;
    set_orientation(world, to->orientation, from->orientation);
}

static void keep_pose(ag_sim *sim, ag_instance_state *instance) {
    instance->previous = instance->pose;
    for (int part = 1; part < instance->part_count; part++)
        *ag_part(sim, instance, false, part) = *ag_part(sim, instance, true, part);
    instance->previous_part_count = instance->part_count;
}

static inline bool set_parts(ag_world *world, ag_instance instance, const ag_pose *parts, int count, const char *call) {
    ag_instance_state *state = ag_need_instance(world, instance, call);
    if (!state)
        return false;
    if (!parts || count < 1 || count > AG_MAX_PARTS)
        return ag_refuse(world, AG_COMPLAINT_POSE, call, "needs from 1 to AG_MAX_PARTS poses");
    for (int part = 0; part < count; part++)
        if (!is_sound(&parts[part]))
            return ag_refuse(world, AG_COMPLAINT_POSE, call,
                             "the pose has a number that is not finite, or is past 1e12");
    if (count > 1 && !state->parts) {
        state->parts = ag_block_take(&world->sim.blocks, 2 * (AG_MAX_PARTS - 1) * (int)sizeof(ag_pose));
        if (!state->parts)
            return ag_refuse(world, AG_COMPLAINT_MEMORY, call, "out of memory");
    }
    if (!(state->calls & AG_CALL_POSE))
        keep_pose(&world->sim, state);
    for (int part = 0; part < count; part++)
        take_pose(world, ag_part(&world->sim, state, true, part), &parts[part]);
    state->part_count = (uint8_t)count;
    state->calls |= AG_CALL_POSE;
    if (!state->first_texture.id)
        state->first_texture = parts->texture;
    return true;
}

bool ag_set_pose(ag_world *world, ag_instance instance, const ag_pose *pose) {
    return set_parts(world, instance, pose, 1, __func__);
}

bool ag_set_pose_parts(ag_world *world, ag_instance instance, const ag_pose *parts, int count) {
    return set_parts(world, instance, parts, count, __func__);
}

static ag_instance add_instance(ag_world *world, ag_loaded *loaded, const ag_spawn_desc *desc) {
    int slot = ag_free_slot_index(world);
    ag_instance_state *state = slot >= 0 ? ag_playback_add(&loaded->playback, &world->sim) : NULL;
    if (!state) {
        world->dropped_instances++;
        ag_complain(world, AG_COMPLAINT_MEMORY, "ag_spawn: out of memory");
        return (ag_instance){0};
    }
    uint64_t number = ++world->timeline.spawns;
    *state =
        (ag_instance_state){.handle.id = number << AG_SLOT_BITS | (uint64_t)slot,
                            .seed = desc->seed ? desc->seed : ag_hash_pair(ag_mix(world->desc.seed), (uint32_t)number),
                            .time_scale = 1,
                            .group = (uint8_t)desc->group,
                            .group_bit = 1u << desc->group,
                            .part_count = 1,
                            .pose = ag_default_pose(),
                            .keep = desc->keep,
                            .important = desc->important};
    memcpy(state->registers, loaded->def->registers, sizeof state->registers);
    ag_take_slots(world, loaded, loaded->playback.instances.count - 1);
    return state->handle;
}

ag_instance ag_spawn(ag_world *world, ag_effect effect, const ag_spawn_desc *given) {
    ag_spawn_desc desc = given ? *given : (ag_spawn_desc){0};
    ag_loaded *loaded = ag_find_effect(world, effect);
    ag_instance instance = {0};
    if (!loaded) {
        ag_refuse(world, AG_COMPLAINT_HANDLE, __func__, "the effect is not loaded");
    } else if (desc.group < 0 || desc.group >= AG_GROUP_COUNT || (desc.constant_count > 0 && !desc.constants)) {
        ag_refuse(world, AG_COMPLAINT_VALUE, __func__, "the group is out of range, or the constants are missing");
    } else if (world->instance_count >= ag_budget(world->desc.max_instances, desc.important)) {
        world->dropped_instances++;
        ag_complain(world, AG_COMPLAINT_INSTANCES, "%s was not spawned: the world's max_instances is reached",
                    loaded->path);
    } else {
        instance = add_instance(world, loaded, &desc);
    }
    if (instance.id && desc.pose)
        set_parts(world, instance, desc.pose, 1, __func__);
    for (int i = 0; instance.id && i < desc.constant_count; i++)
        ag_set_vector(world, instance, desc.constants[i].constant, desc.constants[i].value, 4);
    return instance;
}

void ag_destroy(ag_world *world, ag_instance instance) {
    ag_instance_state *state = ag_need_instance(world, instance, __func__);
    if (!state)
        return;
    /* Its items are hidden now, and swept out by the next update. */
    state->calls = AG_CALL_DESTROY;
    state->group_bit = 0;
    ag_free_slot(world, state);
}

bool ag_is_alive(const ag_world *world, ag_instance instance) {
    const ag_instance_state *state = ag_find_instance(world, instance);
    return state && state->stage == AG_PLAYING;
}

static bool call(ag_world *world, ag_instance instance, unsigned add, unsigned cancel, const char *name) {
    ag_instance_state *state = ag_need_instance(world, instance, name);
    if (state)
        state->calls = (uint8_t)((state->calls & ~cancel) | add);
    return state != NULL;
}

bool ag_stop(ag_world *world, ag_instance instance) {
    return call(world, instance, AG_CALL_STOP, 0, __func__);
}

bool ag_clear(ag_world *world, ag_instance instance) {
    return call(world, instance, AG_CALL_CLEAR, 0, __func__);
}

bool ag_restart(ag_world *world, ag_instance instance) {
    return call(world, instance, AG_CALL_RESTART, AG_CALL_STOP, __func__);
}

bool ag_teleport(ag_world *world, ag_instance instance) {
    return call(world, instance, AG_CALL_TELEPORT, 0, __func__);
}

static bool set_scale(ag_world *world, float *to, float scale, const char *name) {
    if (!(scale >= 0 && scale <= FASTEST_TIME))
        return ag_refuse(world, AG_COMPLAINT_TIME, name, "a time scale is from 0 to 1e6");
    *to = scale;
    return true;
}

bool ag_set_world_time_scale(ag_world *world, float scale) {
    return world && set_scale(world, &world->timeline.time_scale, scale, __func__);
}

bool ag_set_group_time_scale(ag_world *world, int group, float scale) {
    if (!world || group < 0 || group >= AG_GROUP_COUNT)
        return ag_refuse(world, AG_COMPLAINT_VALUE, __func__, "the group is out of range");
    return set_scale(world, &world->timeline.group_time_scales[group], scale, __func__);
}

bool ag_set_time_scale(ag_world *world, ag_instance instance, float scale) {
    ag_instance_state *state = ag_need_instance(world, instance, __func__);
    return state && set_scale(world, &state->time_scale, scale, __func__);
}
