/* Reads an effect's "constants". */
#include "effect/reading.h"

#include <float.h>
#include <string.h>

#define LARGEST_INT 16777216.0f

static bool check_name(ag_reader *reader, const ag_json *json) {
    if (!json->key[0])
        return ag_json_fail_key(reader->error, json, "a constant needs a name");
    if (ag_is_reserved_name(json->key))
        return ag_json_fail_key(reader->error, json, "\"%.100s\" already has a meaning in `bind`; choose another name",
                                json->key);
    return ag_reader_limit(reader, json, strlen(json->key), AG_MAX_NAME_LENGTH, "bytes in the name");
}

static bool read_place(ag_reader *reader, const ag_json *json, ag_constant_info *constant) {
    const ag_json *place = ag_json_require(json, "register", AG_JSON_STRING, reader->error);
    return place && (ag_parse_register(place->string, &constant->first, &constant->count) ||
                     ag_json_fail(reader->error, place,
                                  "\"%.100s\" is not a register; use c0 to c9, whole or with neighbouring components "
                                  "in order, as in c0.x, c2.xyz or c3.zw",
                                  place->string));
}

static bool read_type(ag_reader *reader, const ag_json *json, ag_constant_info *constant) {
    static const char *const types[] = {
        [AG_CONSTANT_FLOAT] = "float", [AG_CONSTANT_INT] = "int", [AG_CONSTANT_COLOR] = "color", NULL};
    const ag_json *type = ag_json_member(json, "type"), *initial = ag_json_member(json, "default");
    int index = initial && initial->string && initial->string[0] == '#' ? AG_CONSTANT_COLOR : AG_CONSTANT_FLOAT;
    if (type && !ag_json_choice(type, "type", types, &index, reader->error))
        return false;
    constant->type = (ag_constant_type)index;
    return constant->type != AG_CONSTANT_COLOR || constant->count >= 3 ||
           ag_json_fail(reader->error, ag_json_member(json, "register"),
                        "a color needs three or four components, as in c1 or c1.xyz");
}

static bool read_component(ag_reader *reader, const ag_json *json, ag_constant_type type, float *value) {
    if (json->type == AG_JSON_BOOL) {
        *value = (float)json->number;
        return true;
    }
    if (type == AG_CONSTANT_INT)
        return ag_json_whole(json, -LARGEST_INT, LARGEST_INT, value, reader->error);
    if (json->type == AG_JSON_STRING && strchr(json->string, 'f') && json->string[0] != '#')
        return ag_read_time(reader, json, 0, AG_FOREVER, value);
    return ag_json_number(json, -FLT_MAX, FLT_MAX, value, reader->error);
}

static bool read_default(ag_reader *reader, const ag_json *json, ag_constant_info *constant) {
    float *values = constant->initial;
    if (constant->type == AG_CONSTANT_COLOR)
        return ag_json_color(json, values, reader->error) &&
               (constant->count == 4 || values[3] == 1 ||
                ag_json_fail(reader->error, json, "three components leave no room for an alpha"));
    if (json->type != AG_JSON_ARRAY) {
        if (!read_component(reader, json, constant->type, values))
            return false;
        for (int i = 1; i < constant->count; i++)
            values[i] = values[0];
        return true;
    }
    if (json->count == 0 || json->count > constant->count)
        return ag_json_fail(reader->error, json, "has %d numbers, but the register has %d component%s", json->count,
                            constant->count, constant->count == 1 ? "" : "s");
    AG_EACH_CHILD (item, json)
        if (!read_component(reader, item, constant->type, values++))
            return false;
    return true;
}

/* `owners` names the constant that gave each register component its default. */
static bool claim_default(ag_reader *reader, const ag_json *json, const ag_constant_info *constant,
                          const char **owners) {
    for (int i = 0; i < constant->count; i++) {
        int component = constant->first + i;
        float *value = &reader->effect->registers[component];
        if (owners[component] && *value != constant->initial[i])
            return ag_json_fail(reader->error, json, "\"%s\" gives c%d.%c another default", owners[component],
                                component / 4, "xyzw"[component % 4]);
        owners[component] = constant->name;
        *value = constant->initial[i];
    }
    return true;
}

static bool read_range(ag_reader *reader, const ag_json *json, float range[2]) {
    return ag_json_numbers(json, 2, 2, -FLT_MAX, FLT_MAX, range, reader->error) &&
           (range[0] <= range[1] || ag_json_fail(reader->error, json, "the lower end comes first"));
}

static bool read_constant(ag_reader *reader, const ag_json *json, ag_constant_info *constant, const char **owners) {
    static const char *const keys[] = {"register", "type", "default", "range", NULL};
    if (!check_name(reader, json) || !ag_json_expect_keys(json, keys, reader->error) ||
        !read_place(reader, json, constant) || !read_type(reader, json, constant))
        return false;
    const ag_json *initial = ag_json_member(json, "default"), *range = ag_json_member(json, "range");
    const ag_json *comment = ag_json_member(json, "comment");
    constant->name = ag_reader_text(reader, json->key);
    constant->comment = comment && comment->string ? ag_reader_text(reader, comment->string) : "";
    if (!constant->name || !constant->comment || (range && !read_range(reader, range, constant->range)))
        return false;
    return !initial || (read_default(reader, initial, constant) && claim_default(reader, initial, constant, owners));
}

/* Colours without a default are white, and constants that overlap agree. */
static void settle_defaults(ag_effect_def *effect, const char **owners) {
    for (int i = 0; i < effect->constant_count; i++) {
        const ag_constant_info *constant = &effect->constants[i];
        for (int at = constant->first; at < constant->first + constant->count; at++)
            if (constant->type == AG_CONSTANT_COLOR && !owners[at])
                effect->registers[at] = 1;
    }
    for (int i = 0; i < effect->constant_count; i++) {
        ag_constant_info *constant = &effect->constants[i];
        memcpy(constant->initial, effect->registers + constant->first, sizeof(float) * (size_t)constant->count);
    }
}

bool ag_read_constants(ag_reader *reader, const ag_json *object) {
    ag_effect_def *effect = reader->effect;
    if (!ag_json_expect(object, AG_JSON_OBJECT, reader->error))
        return false;
    int count = object->count - (ag_json_member(object, "comment") != NULL);
    if (!ag_reader_limit(reader, object, (size_t)count, AG_MAX_CONSTANTS, "constants"))
        return false;
    effect->constants = ag_reader_alloc(reader, count, sizeof *effect->constants);
    if (!effect->constants)
        return false;
    const char *owners[AG_COMPONENT_COUNT] = {0};
    AG_EACH_CHILD (json, object) {
        if (ag_json_is_comment(json) && ag_json_member(json, "register"))
            return ag_json_fail_key(reader->error, json, "a constant cannot be called \"comment\"");
        if (!ag_json_is_comment(json) &&
            !read_constant(reader, json, &effect->constants[effect->constant_count++], owners))
            return false;
    }
    settle_defaults(effect, owners);
    return true;
}
