#include "tuner/edits.h"

#include "effect_text.h"
#include "kinds.h"

#include <afterglow/afterglow.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE ",\n\t"

static const ag_json *find_constant(const json_text *json, const char *name) {
    return json_get(json_get(json->root, "constants"), name);
}

static buffer free_name(const json_text *json, const ag_json *(*find)(const json_text *json, const char *name),
                        const char *stem) {
    buffer name = {0};
    buffer_add(&name, stem);
    for (int number = 2; find(json, name.data); number++) {
        buffer_set(&name, "", 0);
        buffer_format(&name, "%s%d", stem, number);
    }
    return name;
}

/* Returns the name that it chose. */
static buffer append_element(json_text *json, ag_kind kind, const char *keys) {
    const char *type = ag_get_vocabulary()->kinds[kind];
    buffer text = {0};
    buffer name = free_name(json, effect_element, type);
    buffer_format(&text, "{\n\t\"name\": \"%s\"" LINE "\"type\": \"%s\"%s\n}", name.data, type, keys);
    if (!json_get(json->root, "elements")) {
        json_set(json, json->root, "elements", "[]");
    }
    json_insert(json, effect_elements(json), INT32_MAX, NULL, text.data);
    buffer_free(&text);
    return name;
}

void add_element(json_text *json, ag_kind kind, const char *file) {
    buffer keys = {0};
    buffer_add(&keys, facts_of(kind).starter);
    if (plays_a_file(kind)) {
        buffer_add(&keys, LINE "\"file\": ");
        buffer_add_string(&keys, file);
    }
    buffer name = append_element(json, kind, keys.data);
    /* A node draws nothing, so it comes with a child that shows its turning. */
    if (facts_of(kind).is_node && !plays_a_file(kind)) {
        buffer_set(&keys, "", 0);
        buffer_format(&keys, LINE "\"parent\": \"%s\"" LINE "\"offset\": [40, 0]%s", name.data,
                      facts_of(AG_KIND_BILLBOARD).starter);
        buffer child = append_element(json, AG_KIND_BILLBOARD, keys.data);
        buffer_free(&child);
    }
    buffer_free(&name);
    buffer_free(&keys);
}

/* The first run of free components that does not cross a register, or -1. */
static int free_components(const ag_effect_info *effect, int count) {
    uint64_t used = 0;
    for (int i = 0; i < effect->constant_count; i++) {
        used |= ((1ull << effect->constants[i].count) - 1) << effect->constants[i].first;
    }
    for (int first = 0, run = 0; first + run < 4 * AG_REGISTER_COUNT;) {
        if (first % 4 + count > 4 || used >> (first + run) & 1) {
            first++;
            run = 0;
        } else if (++run == count) {
            return first;
        }
    }
    return -1;
}

bool add_free_register(const ag_effect_info *effect, int components, buffer *out) {
    int first = free_components(effect, components);
    if (first >= 0 && components == 4) {
        buffer_format(out, "\"c%d\"", first / 4);
    } else if (first >= 0) {
        buffer_format(out, "\"c%d.%.*s\"", first / 4, components, &"xyzw"[first % 4]);
    }
    return first >= 0;
}

bool append_constant(json_text *json, const char *name, const char *text) {
    if (!json_get(json->root, "constants")) {
        const ag_json *elements = effect_elements(json);
        json_insert(json, json->root, elements ? json_index(elements) : INT32_MAX, "constants", "{}");
    }
    return json_insert(json, json_get(json->root, "constants"), INT32_MAX, name, text);
}

bool add_constant(json_text *json, int components, const ag_effect_info *effect) {
    buffer text = {0};
    buffer name = free_name(json, find_constant, components == 1 ? "power" : components == 4 ? "tint" : "point");
    buffer_add(&text, "{ \"register\": ");
    bool ok = add_free_register(effect, components, &text);
    if (components == 4) {
        buffer_add(&text, ", \"type\": \"color\", \"default\": \"#ffffff\" }");
    } else {
        buffer_format(&text, ", \"default\": %s }", components == 1 ? "1, \"range\": [0, 2]" : "[0, 0, 0]");
    }
    ok = ok && append_constant(json, name.data, text.data);
    buffer_free(&name);
    buffer_free(&text);
    return ok;
}

const ag_json *open_object(json_text *json, const ag_json *holder, const char *key) {
    if (!json_get(json_find(json, holder), key)) {
        json_set(json, holder, key, "{}");
    }
    return json_get(json_find(json, holder), key);
}

bool rename_element(json_text *json, const ag_json *element, const char *name) {
    if (!*name || effect_element(json, name)) {
        return false;
    }
    for (const ag_json *other = element->parent->child; other; other = other->next) {
        if (json_get(other, "parent") && !strcmp(json_string(other, "parent", ""), json_string(element, "name", ""))) {
            json_set_string(json, other, "parent", name);
        }
    }
    return json_set_string(json, element, "name", name);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

/* A word after a dot is a swizzle, and one before a bracket is a function. */
static void replace_word(const char *text, const char *old, const char *name, buffer *out) {
    for (const char *c = text; *c;) {
        size_t length = word_length(c) ? word_length(c) : 1;
        bool is_name = (c == text || c[-1] != '.') && c[length + strspn(c + length, " ")] != '(';
        bool matches = is_name && length == strlen(old) && strncmp(c, old, length) == 0;
        buffer_add_bytes(out, matches ? name : c, matches ? strlen(name) : length);
        c += length;
    }
}

static bool is_expression(const ag_json *written) {
    bool is_text = json_is(written, AG_JSON_STRING) && written->key;
    return is_text && (is_setter(written) ? is_text_setter(written)
                                          : !strcmp(written->key, "bind") || !strcmp(written->key, "over"));
}

static bool is_comment(const ag_json *written) {
    return written->key && strcmp(written->key, "comment") == 0;
}

static void rename_uses(json_text *json, const ag_json *written, const char *old, const char *name) {
    for (; written; written = written->next) {
        if (is_expression(written)) {
            buffer renamed = {0};
            replace_word(written->string, old, name, &renamed);
            if (renamed.data && strcmp(renamed.data, written->string) != 0) {
                json_set_string(json, written->parent, written->key, renamed.data);
            }
            buffer_free(&renamed);
        }
        rename_uses(json, is_comment(written) ? NULL : written->child, old, name);
    }
}

bool names_constant(const ag_json *written, const char *name) {
    buffer without = {0};
    replace_word(is_expression(written) ? written->string : "", name, "?", &without);
    bool found = without.data && strcmp(without.data, written->string) != 0;
    buffer_free(&without);
    for (const ag_json *part = is_comment(written) ? NULL : written->child; part && !found; part = part->next) {
        found = names_constant(part, name);
    }
    return found;
}

bool rename_constant(json_text *json, const ag_json *constant, const char *name) {
    if (!*name || word_length(name) != strlen(name) || !json_rename(json, constant, name)) {
        return false;
    }
    rename_uses(json, json_at(json_get(constant->parent->parent, "elements"), 0), constant->key, name);
    return true;
}

base base_of(const ag_json *param) {
    if (json_get(param, "keys")) {
        return BASE_CURVE;
    }
    if (json_get(param, "min") || json_get(param, "max")) {
        return BASE_RANGE;
    }
    return !param || (json_is(param, AG_JSON_OBJECT) && !json_get(param, "value")) ? BASE_DEFAULT : BASE_VALUE;
}

base last_base(const ag_param_info *info) {
    return info->when == AG_WHEN_SCHEDULE ? BASE_RANGE : BASE_CURVE;
}

uint32_t pack_color(const float color[4]) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) {
        bits = bits << 8 | (uint32_t)lroundf(fminf(fmaxf(color[i], 0), 1) * 255);
    }
    return bits;
}

void add_color(const float color[4], buffer *out) {
    uint32_t bits = pack_color(color);
    bool opaque = (bits & 255) == 255;
    buffer_format(out, "\"#%0*x\"", opaque ? 6 : 8, opaque ? bits >> 8 : bits);
}

void add_default(const ag_param_info *info, buffer *out) {
    const float *value = info->initial;
    if (info->type == AG_TYPE_COLOR) {
        add_color(value, out);
    } else if (info->type == AG_TYPE_SWITCH) {
        buffer_add(out, value[0] > 0 ? "true" : "false");
    } else if (info->type == AG_TYPE_VEC4) {
        buffer_add_numbers(out, value, 4);
    } else if (info->type == AG_TYPE_VECTOR || info->type == AG_TYPE_POINT || info->type == AG_TYPE_GRID) {
        buffer_add_numbers(out, value, value[2] != 0 ? 3 : 2);
    } else {
        buffer_add_number(out, info->initial_text && value[0] >= info->max ? 1 : value[0]); /* 1 for "without end" */
    }
}

static const ag_json *param_in(const json_text *json, const ag_json *holder, const ag_param_info *info) {
    return json_get(json_find(json, holder), info->name);
}

/* Turns a literal into an object that holds it. */
static void open_up(json_text *json, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = param_in(json, holder, info);
    if (json_is(param, AG_JSON_OBJECT)) {
        return;
    }
    buffer text = {0};
    buffer_add(&text, "{ \"value\": ");
    if (param) {
        json_copy(json, param, &text);
    } else {
        add_default(info, &text);
    }
    buffer_add(&text, " }");
    if (param) {
        json_replace(json, param, text.data);
    } else {
        json_set(json, holder, info->name, text.data);
    }
    buffer_free(&text);
}

/* The reverse, where the object holds nothing else. */
static void close_up(json_text *json, const ag_json *holder, const ag_param_info *info) {
    const ag_json *param = param_in(json, holder, info);
    if (json_is(param, AG_JSON_OBJECT) && param->count == 0) {
        json_remove(json, param);
    } else if (json_get(param, "value") && param->count == 1) {
        buffer text = {0};
        json_copy(json, param->child, &text);
        json_replace(json, param, text.data);
        buffer_free(&text);
    }
}

bool is_over_seconds(const ag_json *curve) {
    const char *over = json_string(curve, "over", "");
    return strcmp(over, "time") == 0 || strcmp(over, "age") == 0;
}

static bool is_over_constant(const ag_json *curve) {
    return strcmp(json_string(curve, "over", "life"), "life") != 0 && !is_over_seconds(curve);
}

/* The loader refuses a latch with nothing to hold. */
static void drop_empty_latch(json_text *json, const ag_json *param) {
    const ag_json *now = json_find(json, param);
    if (!json_get(now, "bind") && !is_over_constant(now) && !is_over_constant(json_get(now, "min")) &&
        !is_over_constant(json_get(now, "max"))) {
        json_unset(json, now, "latch");
    }
}

/* Of a parameter or an end of its range; NULL if it has only its default. */
static const ag_json *first_literal(const ag_json *param) {
    if (!json_is(param, AG_JSON_OBJECT)) {
        return param;
    }
    if (base_of(param) == BASE_CURVE) {
        return json_at(json_at(json_get(param, "keys"), 0), 1);
    }
    return first_literal(json_get(param, base_of(param) == BASE_RANGE ? "min" : "value"));
}

/* On one line, whatever its layout in the file. */
static void add_first_value(const json_text *json, const ag_json *param, const ag_param_info *info, buffer *out) {
    const ag_json *value = first_literal(param);
    if (json_is(value, AG_JSON_ARRAY)) {
        buffer_add(out, "[");
        for (const ag_json *part = value->child; part; part = part->next) {
            json_copy(json, part, out);
            buffer_add(out, part->next ? ", " : "");
        }
        buffer_add(out, "]");
    } else if (value) {
        json_copy(json, value, out);
    } else {
        add_default(info, out);
    }
}

void set_base(json_text *json, const ag_json *holder, const ag_param_info *info, base wanted) {
    static const char *const old_keys[] = {"value", "min", "max", "keys", "over", "ease", "loop"};
    buffer value = {0};
    buffer keys = {0};
    open_up(json, holder, info);
    add_first_value(json, param_in(json, holder, info), info, &value);
    buffer_format(&keys, "[[0, %s], [1, %s]]", value.data, value.data);

    /* The new base goes in under a spare key first, so that the object is never empty and keeps its layout. */
    json_insert(json, param_in(json, holder, info), 0, "", wanted == BASE_CURVE ? keys.data : value.data);
    for (int i = 0; i < COUNT_OF(old_keys); i++) {
        json_unset(json, param_in(json, holder, info), old_keys[i]);
    }
    const char *key = wanted == BASE_CURVE ? "keys" : wanted == BASE_RANGE ? "min" : "value";
    json_rename(json, json_get(param_in(json, holder, info), ""), key);
    if (wanted == BASE_RANGE) {
        json_insert(json, param_in(json, holder, info), 1, "max", value.data);
    }
    drop_empty_latch(json, param_in(json, holder, info));
    close_up(json, holder, info);
    buffer_free(&value);
    buffer_free(&keys);
}

static double seconds_or_number(const json_text *json, const ag_json *literal) {
    const ag_json *frame_rate = json_get(json->root, "frame_rate");
    return literal->string ? strtod(literal->string, NULL) / (frame_rate ? frame_rate->number : 60) : literal->number;
}

/* A range between two plain numbers must rise, though one with a curve need not. */
static void order_ends(json_text *json, const ag_json *param, const ag_param_info *info) {
    const ag_json *range = json_find(json, param), *min = json_get(range, "min"), *max = json_get(range, "max");
    if (!min || !max || min->child || max->child || info->type == AG_TYPE_COLOR ||
        seconds_or_number(json, min) <= seconds_or_number(json, max)) {
        return;
    }
    buffer low = {0}, high = {0};
    json_copy(json, max, &low);
    json_copy(json, min, &high);
    json_set(json, param, "min", low.data);
    json_set(json, param, "max", high.data);
    buffer_free(&low);
    buffer_free(&high);
}

void switch_range_end(json_text *json, const ag_json *end, const ag_param_info *info) {
    buffer value = {0}, curve = {0};
    add_first_value(json, json_find(json, end), info, &value);
    buffer_format(&curve, "{ \"keys\": [[0, %s], [1, %s]] }", value.data, value.data);
    json_replace(json, end, json_is(end, AG_JSON_OBJECT) ? value.data : curve.data);
    order_ends(json, end->parent, info);
    drop_empty_latch(json, end->parent);
    buffer_free(&value);
    buffer_free(&curve);
}

void set_over(json_text *json, const ag_json *curve, const char *over) {
    bool is_end = strcmp(curve->key, "min") == 0 || strcmp(curve->key, "max") == 0;
    json_set_string(json, curve, "over", over);
    if (!is_over_seconds(json_find(json, curve))) {
        json_unset(json, curve, "loop");
    }
    drop_empty_latch(json, is_end ? curve->parent : curve);
}

void set_key_ease(json_text *json, const ag_json *key, const char *ease) {
    if (!ease) {
        json_remove(json, json_at(key, 2));
    } else if (!json_replace(json, json_at(key, 2), ease)) {
        json_insert(json, key, 2, NULL, ease);
    }
}

/* Multiplying would do nothing to a default of zero, nor to a place that the pose gives. */
static const char *likely_mode(const ag_json *param, const ag_param_info *info) {
    const float *value = info->initial;
    bool is_zero = value[0] == 0 && value[1] == 0 && value[2] == 0;
    bool replaces = info->type == AG_TYPE_POINT || info->type == AG_TYPE_SWITCH;
    return replaces || (base_of(param) == BASE_DEFAULT && (is_zero || info->initial_text)) ? "\"replace\""
                                                                                           : "\"multiply\"";
}

void bind_param(json_text *json, const ag_json *holder, const ag_param_info *info, const char *expression) {
    const char *mode = likely_mode(param_in(json, holder, info), info);
    if (!param_in(json, holder, info)) {
        json_set(json, holder, info->name, "{ \"bind\": \"\" }");
    }
    open_up(json, holder, info);
    json_set_string(json, param_in(json, holder, info), "bind", expression);
    if (!json_get(param_in(json, holder, info), "mode")) {
        json_set(json, param_in(json, holder, info), "mode", mode);
    }
}

void unbind_param(json_text *json, const ag_json *holder, const ag_param_info *info) {
    json_unset(json, param_in(json, holder, info), "mode");
    json_unset(json, param_in(json, holder, info), "bind");
    drop_empty_latch(json, param_in(json, holder, info));
    close_up(json, holder, info);
}
