#include "commands/written.h"

#include "effect_text.h"
#include "json_edit.h"
#include "kinds.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t own = strcspn(at, " ");
        if (own == length && memcmp(at, word, length) == 0) {
            return true;
        }
        at += own;
    }
    return false;
}

const ag_param_info *row_of(const holder *h, const char *key) {
    return find_param(h->kind, h->element ? h->object->parent->key : NULL, key);
}

bool has(const holder *h, const char *keys) {
    const ag_json *key = h->object->child;
    while (key && !is_among(key->key, keys)) {
        key = key->next;
    }
    return key != NULL;
}

bool is(const holder *h, const char *setting, const char *choices) {
    const ag_param_info *row = row_of(h, setting);
    return row && is_among(json_string(h->object, setting, row->choices[(int)row->initial[0]]), choices);
}

static const span anything = {-INFINITY, INFINITY};

static span widen(span found, double value) {
    return (span){fmin(found.low, value), fmax(found.high, value)};
}

static span add_literal(const holder *h, span found, const ag_json *literal, axes wanted) {
    if (json_is(literal, AG_JSON_ARRAY)) {
        for (const ag_json *part = literal->child; part; part = part->next) {
            found = (unsigned)wanted >> json_index(part) & 1 ? widen(found, part->number) : found;
        }
        return found;
    }
    if (literal->string && literal->string[0] == '#') {
        return anything;
    }
    return widen(found, literal->string ? strtod(literal->string, NULL) / h->effect->frame_rate : literal->number);
}

/* A cubic whose slopes are from 0 to 3 never turns back. */
static bool may_overshoot(const ag_json *ease) {
    for (const ag_json *slope = json_at(ease, 0); slope; slope = slope->next) {
        if (slope->number < 0 || slope->number > 3) {
            return true;
        }
    }
    return json_is(ease, AG_JSON_STRING) && (strstr(ease->string, "back") || strstr(ease->string, "elastic"));
}

/* `base` is a literal, or an object with a value, a curve, or a range whose ends are either. */
static span add_base(const holder *h, span found, const ag_json *base, axes wanted) {
    if (!json_is(base, AG_JSON_OBJECT)) {
        return base ? add_literal(h, found, base, wanted) : found;
    }
    bool overshoots = false;
    for (const ag_json *key = json_at(json_get(base, "keys"), 0); key; key = key->next) {
        overshoots |= key->next && may_overshoot(key->count > 2 ? json_at(key, 2) : json_get(base, "ease"));
        found = add_literal(h, found, key->child->next, wanted);
    }
    for (const ag_json *part = base->child; part; part = part->next) {
        found = is_among(part->key, "value min max") ? add_base(h, found, part, wanted) : found;
    }
    return overshoots && found.low < found.high ? anything : found;
}

span base_span(const holder *h, const ag_param_info *row, axes wanted) {
    span found = add_base(h, (span){INFINITY, -INFINITY}, json_get(h->object, row->name), wanted);
    if (found.low <= found.high) {
        return found;
    }
    bool is_wide = row->type == AG_TYPE_SIZE || row->type == AG_TYPE_VECTOR || row->type == AG_TYPE_POINT ||
                   row->type == AG_TYPE_COLOR || row->type == AG_TYPE_VEC4;
    for (int i = 0; i < (is_wide ? 4 : 1); i++) {
        found = (unsigned)wanted >> i & 1 ? widen(found, row->initial[i]) : found;
    }
    return row->initial_text && row->type == AG_TYPE_POINT ? anything : found;
}

bool is_zero(span value) {
    return value.low == 0 && value.high == 0;
}

static span span_along(const holder *h, const char *key, axes wanted) {
    const ag_param_info *row = row_of(h, key);
    const ag_json *param = json_get(h->object, key);
    span base = row ? base_span(h, row, wanted) : (span){0, 0};
    return json_get(param, "bind") && !(is_zero(base) && has_mode(param, "multiply")) ? anything : base;
}

span span_of(const holder *h, const char *key) {
    return span_along(h, key, ALL_AXES);
}

bool uses_axes(const holder *h, const char *keys, axes wanted) {
    for (const ag_json *key = h->object->child; key; key = key->next) {
        bool is_list = is_among(key->key, "bursts planes");
        if (is_among(key->key, keys) && (is_list ? key->count > 0 : !is_zero(span_along(h, key->key, wanted)))) {
            return true;
        }
    }
    return false;
}

bool uses(const holder *h, const char *keys) {
    return uses_axes(h, keys, ALL_AXES);
}

bool mentions(const char *expression, const char *names) {
    for (const char *at = expression; *at;) {
        char name[16] = "";
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') {
            length++;
        }
        if (length < sizeof name && is_among(memcpy(name, at, length), names)) {
            return true;
        }
        at += length ? length : 1;
    }
    return false;
}

/* The first element whose `key` is that text. */
static const ag_json *find_element(const holder *h, const char *key, const char *text) {
    const ag_json *found = *text ? h->object->parent->child : NULL;
    while (found && strcmp(json_string(found, key, ""), text) != 0) {
        found = found->next;
    }
    return found;
}

bool find_parent(const holder *h, holder *parent) {
    const ag_json *found = find_element(h, "name", json_string(h->object, "parent", ""));
    *parent = *h;
    parent->object = found;
    parent->kind = kind_of(found);
    return found != NULL;
}

bool has_child(const holder *h) {
    return find_element(h, "parent", json_string(h->object, "name", "")) != NULL;
}
