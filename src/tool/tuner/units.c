#include "tuner/units.h"

#include "effect_text.h"
#include "kinds.h"
#include "tuner/edits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PIXELS_A_METRE 40.0
#define MOST_METRES 16.0 /* a size past this is taken for pixels, */
#define MOST_SPEED 40.0  /* and so is a speed past this */

/* Whether a member of a parameter, or of a curve's key, is or holds a value of that parameter. */
static bool holds_value(const ag_json *member) {
    const ag_json *list = member->parent->parent;
    if (member->key) {
        return strcmp(member->key, "comment") != 0 && strcmp(member->key, "ease") != 0;
    }
    return !(list && list->key && strcmp(list->key, "keys") == 0) || json_index(member) == 1;
}

static double largest_value(const ag_json *param) {
    double largest = json_is(param, AG_JSON_NUMBER) ? fabs(param->number) : 0;
    for (const ag_json *member = json_at(param, 0); member; member = member->next) {
        largest = holds_value(member) ? fmax(largest, largest_value(member)) : largest;
    }
    return largest;
}

bool is_in_metres(const json_text *json) {
    static const char *const sizes[] = {"size", "width", "radius"};
    int votes = 0;
    if (json->units != UNITS_UNKNOWN) {
        return json->units == UNITS_METRES;
    }
    for (const ag_json *element = json_at(effect_elements(json), 0); element; element = element->next) {
        for (int i = 0; i < COUNT_OF(sizes); i++) {
            double size = largest_value(json_get(element, sizes[i]));
            votes += size > MOST_METRES ? -1 : size > 0;
        }
        votes -= 2 * (largest_value(json_get(element, "speed")) > MOST_SPEED);
    }
    return largest_value(json_get(json->root, "dimensions")) == 3 && votes >= 0;
}

static void replace_number(json_text *json, const ag_json *target, double number) {
    buffer text = {0};
    buffer_add_number(&text, (float)number);
    json_replace(json, target, text.data);
    buffer_free(&text);
}

static void scale_values(json_text *json, const ag_json *param, double factor) {
    if (json_is(param, AG_JSON_NUMBER) && param->number != 0) {
        replace_number(json, param, param->number * factor);
    }
    for (const ag_json *member = json_at(param, 0); member; member = member->next) {
        if (holds_value(member)) {
            scale_values(json, member, factor);
        }
    }
}

/* A constant keeps its meaning, so it is the expression that converts. */
static void scale_param(json_text *json, const ag_json *param, double factor) {
    const char *bind = json_string(param, "bind", NULL);
    scale_values(json, param, factor);
    if (bind && !has_mode(param, "multiply")) {
        buffer text = {0};
        buffer_add_number(&text, (float)factor);
        buffer_format(&text, strpbrk(bind, "+-?<>=&|^%") ? " * (%s)" : " * %s", bind);
        json_set_string(json, param, "bind", text.data);
        buffer_free(&text);
    }
}

static const ag_json *root_of(const ag_json *value) {
    return value->parent ? root_of(value->parent) : value;
}

/* The game gives a point in its own units, so of a constant only the default changes. */
static void scale_point(json_text *json, const ag_json *param, double factor) {
    const char *bind = json_string(param, "bind", "");
    const ag_json *constant = json_get(json_get(root_of(param), "constants"), bind);
    if (!constant && !has_mode(param, "replace")) {
        scale_param(json, param, factor);
        return;
    }
    scale_values(json, param, factor);
    if (constant && !has_mode(param, "multiply")) {
        scale_values(json, json_get(constant, "default"), factor);
    } else if (strncmp(bind, "position +", 10) == 0 || strncmp(bind, "position -", 10) == 0) {
        buffer text = {0};
        buffer_add(&text, "position + ");
        buffer_add_number(&text, (float)factor);
        buffer_format(&text, " * (%s)", bind + strlen("position "));
        json_set_string(json, param, "bind", text.data);
        buffer_free(&text);
    }
}

static void scale_written(json_text *json, ag_kind kind, const char *list, const ag_json *holder, double factor) {
    for (const ag_json *param = json_at(holder, 0); param && param->key; param = param->next) {
        const ag_param_info *info = find_param(kind, list, param->key);
        if (info && info->type == AG_TYPE_LIST) {
            for (const ag_json *entry = param->child; entry; entry = entry->next) {
                scale_written(json, kind, info->name, entry, factor);
            }
        } else if (info && info->type == AG_TYPE_POINT) {
            scale_point(json, param, factor);
        } else if (info && info->length_power) {
            scale_param(json, param, pow(factor, info->length_power));
        }
    }
}

/* Whether the element makes use of a length that it does not write. */
static bool uses_default(const ag_json *element, const ag_param_info *info) {
    static const struct {
        ag_kind kind;
        const char *param, *key, *choices;
    } needs[] = {{AG_KIND_PARTICLES, "extent", "shape", "line box mesh"},
                 {AG_KIND_PARTICLES, "radius", "shape", "circle sphere ring cone"},
                 {AG_KIND_PARTICLES, "inner_radius", "shape", "ring"},
                 {AG_KIND_PARTICLES, "length", "shape", "cone"},
                 {AG_KIND_COUNT, "distortion", "blend", "distort"}};
    const char *form = json_string(element, "form", "");
    if (strcmp(info->name, "tip") == 0) {
        return strcmp(form, "sword") == 0 || (strcmp(form, "beam") == 0 && !json_get(element, "to"));
    }
    if (strcmp(info->name, "width") == 0) {
        return strcmp(form, "sword") != 0 && !(strcmp(form, "chain") == 0 && json_get(element, "tip"));
    }
    if (strcmp(info->name, "turbulence_size") == 0) {
        return json_get(element, "turbulence") || json_get(element, "turbulence_speed");
    }
    for (int i = 0; i < COUNT_OF(needs); i++) {
        if (!strcmp(needs[i].param, info->name) &&
            (needs[i].kind == AG_KIND_COUNT || needs[i].kind == kind_of(element))) {
            return strstr(needs[i].choices, json_string(element, needs[i].key, "none")) != NULL;
        }
    }
    return info->initial[0] != 0 && info->initial[0] < info->max;
}

static void write_default(json_text *json, const ag_json *element, const ag_param_info *info, double factor,
                          bool to_metres) {
    const ag_json *param = json_get(element, info->name);
    bool sizes_mesh = info->type == AG_TYPE_VECTOR && info->initial_text && json_get(element, "shape_mesh");
    /* A default of 1 multiplies a mesh or a nested effect, which is in the units that the text came in. */
    bool is_share = sizes_mesh || info->initial[0] == 1;
    double scale = is_share ? factor : to_metres ? 1 / PIXELS_A_METRE : 1;
    if (scale == 1 || base_of(param) != BASE_DEFAULT || has_mode(param, "replace")) {
        return;
    }
    ag_param_info scaled = *info;
    for (int i = 0; i < 3; i++) {
        scaled.initial[i] = (float)(is_share ? scale : info->initial[i] * scale);
    }
    buffer text = {0};
    add_default(&scaled, &text);
    json_set(json, param ? param : element, param ? "value" : info->name, text.data);
    buffer_free(&text);
}

void convert_lengths(json_text *json, bool from_metres, bool to_metres) {
    double factor = (from_metres ? PIXELS_A_METRE : 1) / (to_metres ? PIXELS_A_METRE : 1);
    json_text was = {0};
    json_load(&was, json->world, &json->text);
    for (const ag_json *element = json_at(effect_elements(&was), 0); element; element = element->next) {
        ag_kind kind = kind_of(element);
        if (factor != 1) {
            scale_written(json, kind, NULL, element, factor);
        }
        for (int i = 0; ag_param_at(i); i++) {
            const ag_param_info *info = ag_param_at(i);
            if (info->kinds >> kind & 1 && info->length_power > 0 && uses_default(element, info)) {
                write_default(json, element, info, factor, to_metres);
            }
        }
        /* Another file's lengths cannot be rewritten. */
        if (plays_a_file(kind) && factor != 1) {
            scale_param(json, json_get(element, "scale"), factor);
            scale_param(json, json_get(element, "scale_z"), factor);
            write_default(json, element, find_param(kind, NULL, "scale"), factor, to_metres);
        }
    }
    json_free(&was);
}

void fit_new_lengths(json_text *draft, const json_text *shown, int element) {
    const ag_json *was = json_at(effect_elements(shown), element);
    for (int i = 0; was && ag_param_at(i); i++) {
        const ag_param_info *info = ag_param_at(i);
        const ag_json *now = json_at(effect_elements(draft), element);
        if (now && info->length_power > 0 && info->kinds >> kind_of(now) & 1 && uses_default(now, info) &&
            !uses_default(was, info) && strcmp(json_string(now, "name", ""), json_string(was, "name", "")) == 0 &&
            is_in_metres(shown)) {
            write_default(draft, now, info, 1, true);
        }
    }
}

double frame_rate_of(const json_text *json) {
    double rate = largest_value(json_get(json->root, "frame_rate"));
    return rate > 0 ? rate : 60;
}

static void convert_frames_in(json_text *json, const ag_json *value, double from_rate, double to_rate) {
    static const char *const names[] = {"name", "parent", "animation", "bind", "over", "comment"};
    for (int i = 0; value->key && i < COUNT_OF(names); i++) {
        if (strcmp(value->key, names[i]) == 0) {
            return;
        }
    }
    char *end = NULL;
    double frames = value->string ? strtod(value->string, &end) : 0;
    if (end && end != value->string && strcmp(end, "f") == 0) {
        double converted = frames * to_rate / from_rate;
        buffer text = {0};
        buffer_format(&text, "\"%.0ff\"", converted);
        if (converted == floor(converted)) {
            json_replace(json, value, text.data);
        } else {
            replace_number(json, value, frames / from_rate);
        }
        buffer_free(&text);
    }
    for (const ag_json *member = value->child; member; member = member->next) {
        convert_frames_in(json, member, from_rate, to_rate);
    }
}

void convert_frames(json_text *json, double from_rate, double to_rate) {
    json_text was = {0};
    json_load(&was, json->world, &json->text);
    if (was.root && from_rate != to_rate) {
        convert_frames_in(json, was.root, from_rate, to_rate);
    }
    json_free(&was);
}
