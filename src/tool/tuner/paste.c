#include "tuner/paste.h"

#include "effect_text.h"
#include "kinds.h"
#include "platform.h"
#include "tuner/borrow.h"
#include "tuner/edits.h"
#include "tuner/family.h"
#include "tuner/reading.h"
#include "tuner/units.h"

#include <afterglow/afterglow.h>

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A value with its own line breaks, but indented as json_insert wants it, so that it takes another file's style. */
static buffer loose_text(const json_text *json, const ag_json *value) {
    buffer out = {0};
    const char *end = json->text.data + value->end;
    int depth = 0;
    bool in_string = false;
    for (const char *c = json->text.data + value->start; c < end; c++) {
        if (*c == '\r' || *c == '\n') {
            c += strspn(c, " \t\r\n") - 1;
            buffer_add(&out, "\n");
            for (int step = c[1] == '}' || c[1] == ']'; step < depth; step++) {
                buffer_add(&out, "\t");
            }
            continue;
        }
        buffer_add_bytes(&out, *c == '\t' ? " " : c, 1);
        if (*c == '\\') {
            buffer_add_bytes(&out, ++c, 1);
        } else if (*c == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        }
    }
    return out;
}

static void insert_element(json_text *json, int index, const json_text *source, const ag_json *element) {
    buffer text = loose_text(source, element);
    if (!json_get(json->root, "elements")) {
        json_set(json, json->root, "elements", "[]");
    }
    json_insert(json, effect_elements(json), index, NULL, text.data);
    buffer_free(&text);
}

static bool uses_name(const json_text *json, const char *name) {
    return effect_elements(json) && names_constant(effect_elements(json), name);
}

static void copy_constant(json_text *json, const json_text *source, const ag_json *constant) {
    buffer text = loose_text(source, constant);
    append_constant(json, constant->key, text.data);
    buffer_free(&text);
}

void copy_elements(const json_text *source, const char *path, const ag_json *element, buffer *out) {
    buffer head = {0}, real = {0};
    buffer_format(&head, "{\n  \"version\": 1,\n  \"comment\": { \"units\": \"%s\"",
                  is_in_metres(source) ? "metres" : "pixels");
    if (path) {
        buffer_add(&head, ", \"from\": ");
        buffer_add_string(&head, add_real_path(path, &real) ? real.data : path);
        buffer_free(&real);
    }
    buffer_add(&head, " },\n  \"frame_rate\": ");
    buffer_add_number(&head, (float)frame_rate_of(source));
    buffer_add(&head, ",\n  \"elements\": []\n}\n");
    json_text clip = {0};
    json_load(&clip, source->world, &head);
    for (const ag_json *other = json_at(effect_elements(source), 0); other; other = other->next) {
        if (!element || descends_from(source, other, element)) {
            insert_element(&clip, INT_MAX, source, other);
        }
    }
    for (const ag_json *constant = json_at(json_get(source->root, "constants"), 0); constant;
         constant = constant->next) {
        if (constant->key && uses_name(&clip, constant->key)) {
            copy_constant(&clip, source, constant);
        }
    }
    buffer_set(out, clip.text.data, clip.text.size);
    buffer_free(&head);
    json_free(&clip);
}

/* ---- Pasting ---- */

PRINTF_LIKE(2, 3) static bool refuse(ag_error *error, const char *format, ...) {
    *error = (ag_error){.status = AG_ERROR_CONTENT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

/* Makes an effect of whatever was given. Bare elements are taken to be written for `json`. */
static bool read_clip(json_text *clip, const json_text *json, const char *text, ag_error *error) {
    json_load_string(clip, json->world, text);
    if (!clip->root) {
        ag_error found = {0};
        ag_json_parse(json->world, clip->text.data, clip->text.size, "clipboard", &found);
        bool is_blank = !text[strspn(text, " \t\r\n")];
        return is_blank ? refuse(error, "The clipboard holds no text.")
                        : refuse(error, "The clipboard's text is not JSON. %s", found.text);
    }
    if (!json_get(clip->root, "elements")) {
        bool is_list = json_is(clip->root, AG_JSON_ARRAY);
        buffer whole = {0};
        buffer_format(&whole, "{\"dimensions\": %d, \"frame_rate\": ", is_in_metres(json) ? 3 : 2);
        buffer_add_number(&whole, (float)frame_rate_of(json));
        buffer_add(&whole, is_list ? ", \"elements\": " : ", \"elements\": [");
        json_copy(clip, clip->root, &whole);
        buffer_add(&whole, is_list ? "}" : "]}");
        json_load(clip, json->world, &whole);
        buffer_free(&whole);
    }
    const ag_json *element = json_at(effect_elements(clip), 0);
    bool ok = element != NULL;
    for (; element; element = element->next) {
        ok &= kind_of(element) != AG_KIND_COUNT;
    }
    return ok || refuse(error, "The clipboard holds no elements: each needs a \"type\", such as \"particles\".");
}

/* Returns whether the units differ. */
static bool fit_units(json_text *clip, const json_text *json) {
    const char *units = json_string(json_get(clip->root, "comment"), "units", NULL);
    bool is_copy = units != NULL, from_metres = units ? strcmp(units, "metres") == 0 : is_in_metres(clip);
    bool differ = from_metres != is_in_metres(json);
    if (differ || !is_copy) {
        convert_lengths(clip, from_metres, is_in_metres(json));
    }
    convert_frames(clip, frame_rate_of(clip), frame_rate_of(json));
    return differ;
}

/* The name itself for 1, and then "spark2" and "spark3" for either "spark" or "spark2". */
static void number_name(const char *name, int number, buffer *out) {
    size_t length = strlen(name);
    while (number > 1 && length > 1 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    buffer_set(out, name, length);
    if (number > 1) {
        buffer_format(out, "%d", number);
    }
}

static void free_names(json_text *clip, const json_text *json) {
    buffer name = {0};
    json_text was = {0};
    for (int i = 0; i < effect_elements(clip)->count; i++) {
        json_load(&was, clip->world, &clip->text);
        const ag_json *element = json_at(effect_elements(&was), i);
        const char *own = json_string(element, "name", "");
        if (*own && !effect_element(json, own) && effect_element(&was, own) == element) {
            continue;
        }
        int number = 1;
        do {
            number_name(*own ? own : json_string(element, "type", ""), number++, &name);
        } while (effect_element(json, name.data) || effect_element(&was, name.data));
        if (!json_get(element, "name")) {
            json_insert(clip, element, 0, "name", "\"\"");
        }
        rename_element(clip, element, name.data);
    }
    json_free(&was);
    buffer_free(&name);
}

/* A number may be a length, so across units it is shared only if its default is the same. */
static bool can_share(const ag_constant_info *ours, const ag_constant_info *theirs, bool units_differ) {
    bool same = true;
    for (int i = 0; i < theirs->count; i++) {
        same &= ours->initial[i] == theirs->initial[i];
    }
    return ours->count == theirs->count && (same || !units_differ || ours->type == AG_CONSTANT_COLOR);
}

static bool bring_constant(json_text *json, json_text *clip, const ag_constant_info *constant, bool units_differ,
                           ag_error *error) {
    ag_effect effect = load_constants(json, error);
    ag_effect_info own;
    if (!effect.id || !ag_inspect_effect(json->world, effect, &own)) {
        return false;
    }
    json_text was = {0};
    json_load(&was, clip->world, &clip->text);
    const ag_json *constants = json_get(was.root, "constants");
    buffer name = {0}, place = {0};
    const ag_constant_info *shared = NULL;
    bool fits = false;
    for (int number = 1; !fits; number++) {
        number_name(constant->name, number, &name);
        shared = constant_named(&own, name.data);
        /* A new constant must not hide a word such as `speed` from the elements that are there. */
        fits = (shared ? can_share(shared, constant, units_differ) : !uses_name(json, name.data)) &&
               (strcmp(name.data, constant->name) == 0 || !json_get(constants, name.data));
    }
    rename_constant(clip, json_get(constants, constant->name), name.data);
    bool ok = shared || add_free_register(&own, constant->count, &place) ||
              refuse(error, "The effect has no free register for the constants that they use.");
    if (ok && !shared) {
        json_set(clip, json_get(json_get(clip->root, "constants"), name.data), "register", place.data);
        const ag_json *written = json_get(json_get(clip->root, "constants"), name.data);
        if (written) {
            copy_constant(json, clip, written);
        }
    }
    ag_effect_unload(json->world, effect);
    json_free(&was);
    buffer_free(&name);
    buffer_free(&place);
    return ok;
}

static bool bring_constants(json_text *json, json_text *clip, bool units_differ, ag_error *error) {
    ag_effect effect = load_constants(clip, error);
    ag_effect_info theirs;
    if (!effect.id || !ag_inspect_effect(json->world, effect, &theirs)) {
        return false;
    }
    bool ok = true;
    for (int i = 0; ok && i < theirs.constant_count; i++) {
        ok = !uses_name(clip, theirs.constants[i].name) ||
             bring_constant(json, clip, &theirs.constants[i], units_differ, error);
    }
    ag_effect_unload(json->world, effect);
    return ok;
}

/* `given` is the clip under its old names, which tell the elements that hang from nothing in it. */
static bool hang_roots(json_text *json, const json_text *given, int first, const char *under, ag_error *error) {
    json_text was = {0};
    json_load(&was, json->world, &json->text);
    const char *reason = NULL;
    const ag_json *element = json_at(effect_elements(&was), first);
    for (const ag_json *old = effect_elements(given)->child; old && element && !reason;
         old = old->next, element = element->next) {
        if (effect_parent(given, old)) {
            continue;
        }
        const ag_json *parent = under ? effect_element(&was, under) : effect_parent(&was, element);
        const char *hindrance = parent ? why_not_under(&was, element, parent) : NULL;
        reason = under ? hindrance : NULL;
        set_parent(json, element, hindrance ? NULL : parent);
    }
    json_free(&was);
    return !reason || refuse(error, "%s", reason);
}

static bool loads(const json_text *json, const char *path, ag_error *error) {
    ag_effect trial = ag_effect_load_text(json->world, json->text.data, json->text.size, path, error);
    if (trial.id) {
        ag_effect_unload(json->world, trial);
    }
    return trial.id != 0;
}

static bool merge(json_text *json, json_text *clip, paste_place place, new_files *made, ag_error *error) {
    json_text given = {0};
    json_load(&given, clip->world, &clip->text);
    const char *from = json_string(json_get(given.root, "comment"), "from", place.path);
    free_names(clip, json);
    bool ok =
        bring_constants(json, clip, fit_units(clip, json), error) && borrow_files(clip, from, place.path, made, error);
    int index = place.index;
    for (const ag_json *element = effect_elements(clip)->child; ok && element; element = element->next) {
        insert_element(json, index++, clip, element);
    }
    ok = ok && hang_roots(json, &given, place.index, place.under, error);
    json_free(&given);
    return ok;
}

int paste_elements(json_text *json, const char *text, paste_place place, ag_error *error) {
    const ag_json *elements = effect_elements(json);
    int count = elements ? elements->count : 0;
    place.index = place.index < count ? place.index : count;
    if (!json_is(json->root, AG_JSON_OBJECT) || (!elements && json_get(json->root, "elements"))) {
        refuse(error, "The file is broken, or has no list of elements to add to.");
        return -1;
    }
    json_text clip = {0}, result = {0};
    new_files made = {0};
    json_load(&result, json->world, &json->text);
    bool ok = read_clip(&clip, json, text, error) && merge(&result, &clip, place, &made, error) &&
              (loads(&result, place.path, error) || (elements && !loads(json, place.path, &(ag_error){0})));
    if (ok) {
        json_load(json, result.world, &result.text);
    }
    json_free(&clip);
    json_free(&result);
    new_files_finish(&made, ok);
    return ok ? place.index : -1;
}
