/* Constants. A handle is a span of the registers, or the world's number for a name, which each effect maps. */
#include "base/suggest.h"
#include "effect/expression.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

#define COUNT_SHIFT 6
#define FIRST_NAME 512
#define LARGEST_EXACT (1 << 24)

static int find_name(const ag_world *world, const char *name) {
    int number = 0;
    while (number < world->names.count && strcmp(world->names.data[number], name) != 0)
        number++;
    return number;
}

ag_span *ag_map_constants(ag_world *world, const ag_effect_def *def, int *count) {
    *count = world->names.count + def->constant_count;
    ag_span *spans = AG_RESERVE(&world->memory, world->names, *count)
                         ? ag_alloc(&world->memory, (size_t)*count * sizeof *spans)
                         : NULL;
    for (int i = 0; spans && i < def->constant_count; i++) {
        const ag_constant_info *constant = &def->constants[i];
        int number = find_name(world, constant->name);
        if (number == world->names.count) {
            world->names.data[number] = ag_copy_text(&world->memory, constant->name);
            if (!world->names.data[number]) {
                ag_free(&world->memory, spans);
                return NULL;
            }
            world->names.count++;
        }
        spans[number] = (ag_span){(uint8_t)constant->first, (uint8_t)constant->count};
    }
    return spans;
}

static ag_constant by_number(int first, int count) {
    return (ag_constant){(uint32_t)(count << COUNT_SHIFT | first)};
}

ag_constant ag_register(int number) {
    return number >= 0 && number < AG_REGISTER_COUNT ? by_number(4 * number, 4) : (ag_constant){0};
}

ag_constant ag_constant_find(ag_world *world, ag_effect effect, const char *name) {
    const ag_loaded *loaded = ag_find_effect(world, effect);
    int first, count;
    if (name && ag_parse_register(name, &first, &count))
        return by_number(first, count);
    if (!loaded || !name) {
        ag_refuse(world, loaded ? AG_COMPLAINT_CONSTANT : AG_COMPLAINT_HANDLE, __func__,
                  "needs a loaded effect and a name");
        return (ag_constant){0};
    }
    if (ag_named_constant(loaded->def, name))
        return (ag_constant){(uint32_t)(FIRST_NAME + find_name(world, name))};
    world->refused++;
    ag_complain(world, AG_COMPLAINT_CONSTANT, "%s has no constant \"%s\"%s", loaded->path, name,
                ag_did_you_mean(ag_nearest_constant(loaded->def, name, NULL)).text);
    return (ag_constant){0};
}

static ag_span span_of(const ag_loaded *loaded, ag_constant constant) {
    if (constant.id >= FIRST_NAME)
        return constant.id - FIRST_NAME < (uint32_t)loaded->span_count ? loaded->spans[constant.id - FIRST_NAME]
                                                                       : (ag_span){0};
    ag_span span = {(uint8_t)(constant.id & ((1u << COUNT_SHIFT) - 1)), (uint8_t)(constant.id >> COUNT_SHIFT)};
    return span.count <= 4 && span.first + span.count <= AG_COMPONENT_COUNT ? span : (ag_span){0};
}

static AG_ALWAYS_INLINE bool set(ag_world *world, ag_instance instance, ag_constant constant, const float *values,
                                 int count, const char *call) {
    const ag_slot *slot = ag_find_slot(world, instance);
    if (!slot)
        return ag_need_instance(world, instance, call) != NULL;
    ag_span span = span_of(&world->effects.data[slot->effect], constant);
    if (span.count == 0)
        return ag_refuse(world, AG_COMPLAINT_CONSTANT, call, "the instance's effect has no such constant");
    if (!values || count < 1)
        return ag_refuse(world, AG_COMPLAINT_VALUE, call, "needs at least one value");
    count = count == 1 ? 1 : AG_MIN(count, span.count); /* spelt out, so that ag_set_float has no loops */
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return ag_refuse(world, AG_COMPLAINT_VALUE, call, "a value is not finite");

    ag_instance_state *state = ag_slot_state(world, slot);
    AG_PREFETCH(state + 1); /* games mostly go through their instances in the order of spawning */
    for (int i = 0; i < count; i++)
        state->registers[span.first + i] = values[i];
    uint64_t bits = (((uint64_t)1 << count) - 1) << span.first;
    bool is_named = constant.id >= FIRST_NAME;
    uint64_t *this_way = is_named ? &state->set_by_name : &state->set_by_number;
    if (bits & ~*this_way) {
        *this_way |= bits;
        *(is_named ? &state->set_by_number : &state->set_by_name) &= ~bits;
    }
    return true;
}

bool ag_set_float(ag_world *world, ag_instance instance, ag_constant constant, float value) {
    return set(world, instance, constant, &value, 1, __func__);
}

bool ag_set_vector(ag_world *world, ag_instance instance, ag_constant constant, const float *values, int count) {
    return set(world, instance, constant, values, count, __func__);
}

bool ag_set_ints(ag_world *world, ag_instance instance, ag_constant constant, const int32_t *values, int count) {
    float exact[4] = {0};
    for (int i = 0; values && i < count && i < 4; i++) {
        if (values[i] > LARGEST_EXACT || values[i] < -LARGEST_EXACT)
            return ag_refuse(world, AG_COMPLAINT_VALUE, __func__, "an integer is past 2^24, and would not be exact");
        exact[i] = (float)values[i];
    }
    return set(world, instance, constant, values ? exact : NULL, count, __func__);
}

bool ag_set_color(ag_world *world, ag_instance instance, ag_constant constant, uint32_t rrggbbaa) {
    float color[4];
    for (int i = 0; i < 4; i++)
        color[i] = (float)(rrggbbaa >> (24 - 8 * i) & 255) / 255;
    return set(world, instance, constant, color, 4, __func__);
}
