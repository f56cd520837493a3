#include "effect_text.h"

#include "files.h"
#include "kinds.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The loader's own limit. It also ends a cycle that was saved after the effect loaded. */
#define MAX_NESTING 16

const char effect_template[] =
    "{\n"
    "  \"version\": 1,\n"
    "  \"constants\": {\n"
    "    \"power\": { \"register\": \"c0.x\", \"default\": 1, \"range\": [0, 2] }\n"
    "  },\n"
    "  \"elements\": [\n"
    "    {\n"
    "      \"name\": \"sparks\",\n"
    "      \"type\": \"particles\",\n"
    "      \"texture\": \"builtin:glow\",\n"
    "      \"blend\": \"additive\",\n"
    "      \"rate\": { \"value\": 120, \"bind\": \"power\", \"mode\": \"multiply\" },\n"
    "      \"lifetime\": { \"min\": 0.6, \"max\": 1.2 },\n"
    "      \"speed\": { \"min\": 70, \"max\": 130 },\n"
    "      \"spread\": 40,\n"
    "      \"gravity\": [0, -120],\n"
    "      \"size\": { \"keys\": [[0, 16], [1, 4]] },\n"
    "      \"color\": { \"keys\": [[0, \"#fff2c0\"], [0.4, \"#ff8a30\"], [1, \"#c0204000\"]] }\n"
    "    }\n"
    "  ]\n"
    "}\n";

bool looks_like_effect(const char *path) {
    buffer text = {0};
    ag_error ignored;
    bool found = has_extension(path, ".json") && is_file(path) && file_read(path, MAX_EFFECT_BYTES, &text, &ignored) &&
                 strstr(text.data, "\"elements\"") && !strstr(text.data, "json-schema.org");
    buffer_free(&text);
    return found;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const buffer *)a)->data, ((const buffer *)b)->data);
}

buffer *list_effects(const char *folder, int *count) {
    buffer names = {0}, *paths = zeroed(0, sizeof *paths);
    list_folder(*folder ? folder : ".", INT_MAX, &names);
    *count = 0;
    EACH_STRING (name, &names) {
        buffer path = {0};
        buffer_format(&path, "%s%s%s", folder, *file_name(folder) ? "/" : "", name);
        if (looks_like_effect(path.data)) {
            paths = resize(paths, (size_t)*count + 1, sizeof *paths);
            paths[(*count)++] = path;
        } else {
            buffer_free(&path);
        }
    }
    buffer_free(&names);
    qsort(paths, (size_t)*count, sizeof *paths, compare_paths);
    return paths;
}

const ag_json *effect_elements(const json_text *json) {
    const ag_json *elements = json_get(json->root, "elements");
    return json_is(elements, AG_JSON_ARRAY) ? elements : NULL;
}

const ag_json *effect_element(const json_text *json, const char *name) {
    const ag_json *element = json_at(effect_elements(json), 0);
    while (element && strcmp(json_string(element, "name", ""), name) != 0) {
        element = element->next;
    }
    return element;
}

const ag_json *effect_parent(const json_text *json, const ag_json *element) {
    const char *name = json_string(element, "parent", NULL);
    return name ? effect_element(json, name) : NULL;
}

bool has_mode(const ag_json *param, const char *mode) {
    return strcmp(json_string(param, "mode", ""), mode) == 0;
}

bool descends_from(const json_text *json, const ag_json *element, const ag_json *ancestor) {
    /* The text may be one that does not load, with a cycle. */
    for (int steps = ancestor->parent->count; element && element != ancestor && steps > 0; steps--) {
        element = effect_parent(json, element);
    }
    return element == ancestor;
}

/* ---- Motion ---- */

static bool changes(const ag_json *node, const char *key) {
    const ag_json *param = json_get(node, key);
    return json_get(param, "keys") || json_get(param, "bind") || json_get(json_get(param, "min"), "keys") ||
           json_get(json_get(param, "max"), "keys");
}

static bool moves_its_children(const ag_json *element) {
    kind_facts facts = facts_of(kind_of(element));
    bool turns = json_get(element, "spin") || json_get(element, "tumble") || changes(element, "rotation") ||
                 changes(element, "angles");
    return facts.emits || (facts.is_node && (turns || changes(element, "offset") || json_get(element, "position")));
}

/* Whether it goes only where the instance goes. */
static bool rests_on_instance(const json_text *json, const ag_json *element) {
    const ag_json *above = effect_parent(json, element);
    for (int steps = element->parent->count; above && !moves_its_children(above) && steps > 0; steps--) {
        above = effect_parent(json, above);
    }
    return !above;
}

static bool leaves_trail(const ag_json *element) {
    bool stays_behind = strcmp(json_string(element, "form", ""), "beam") != 0 &&
                        strcmp(json_string(element, "space", ""), "local") != 0;
    bool draws_itself = !facts_of(kind_of(element)).shows_pose &&
                        (changes(element, "offset") || changes(element, "position") || changes(element, "tip"));
    return (facts_of(kind_of(element)).trails && stays_behind && !draws_itself) || json_get(element, "distance_rate");
}

static bool file_trails(ag_world *world, const char *outer, const char *name, int depth);

static bool text_trails(const json_text *json, const char *path, int depth) {
    for (const ag_json *element = json_at(effect_elements(json), 0); element; element = element->next) {
        const char *file = moves_its_children(element) ? NULL : json_string(element, "file", NULL);
        if (rests_on_instance(json, element) &&
            (leaves_trail(element) || (file && file_trails(json->world, path, file, depth + 1)))) {
            return true;
        }
    }
    return false;
}

static bool file_trails(ag_world *world, const char *outer, const char *name, int depth) {
    buffer path = {0}, text = {0};
    json_text json = {0};
    ag_error ignored;
    add_path_beside(outer, name, &path);
    if (depth <= MAX_NESTING && file_read(path.data, MAX_EFFECT_BYTES, &text, &ignored)) {
        json_load(&json, world, &text);
    }
    bool trails = text_trails(&json, path.data, depth);
    json_free(&json);
    buffer_free(&text);
    buffer_free(&path);
    return trails;
}

bool effect_trails(const json_text *json, const char *path) {
    return text_trails(json, path, 0);
}

/* ---- Solo ---- */

static bool lends_color(const ag_json *particles) {
    for (const ag_json *other = particles->parent->child; other; other = other->next) {
        if (strcmp(json_string(other, "parent", ""), json_string(particles, "name", "")) == 0 &&
            strcmp(json_string(json_get(other, "follow"), "color", "never"), "never") != 0) {
            return true;
        }
    }
    return false;
}

/* Its `opacity` may be passed down, so it is hidden in a way that its children do not feel. */
static void hide_ancestor(json_text *json, const ag_json *element) {
    if (plays_a_file(kind_of(element))) {
        json_set_string(json, element, "type", "node");
        json_unset(json, element, "file");
        json_unset(json, element, "set");
    } else if (is_drawn(element) && lends_color(element)) {
        json_set(json, element, "size", "0");
        json_replace(json, json_get(element, "stretch"), "0");
    } else if (is_drawn(element)) {
        json_set(json, element, "opacity", "0");
    }
}

void effect_solo(json_text *json, const char *name, bool drop) {
    json_text whole = {0};
    json_load(&whole, json->world, &json->text);
    const ag_json *chosen = effect_element(&whole, name);
    for (int i = chosen ? chosen->parent->count - 1 : -1; i >= 0; i--) {
        const ag_json *element = json_at(chosen->parent, i);
        if (element == chosen || (!is_drawn(chosen) && descends_from(&whole, element, chosen))) {
            continue;
        }
        if (descends_from(&whole, chosen, element)) {
            hide_ancestor(json, element);
        } else if (drop) {
            json_remove(json, element);
        } else if (is_drawn(element)) {
            json_set(json, element, "opacity", "0");
        }
    }
    json_free(&whole);
}
