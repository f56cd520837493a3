#include "effect_text.h"

#include "files.h"
#include "kinds.h"

#include <string.h>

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

bool effect_trails(const json_text *json) {
    for (const ag_json *element = json_at(effect_elements(json), 0); element; element = element->next) {
        kind_facts facts = facts_of(kind_of(element));
        bool trail = facts.trails && strcmp(json_string(element, "form", ""), "beam") != 0;
        if (!json_get(element, "parent") && (trail || json_get(element, "distance_rate"))) {
            return true;
        }
    }
    return false;
}

static bool descends_from(const json_text *json, const char *name, const ag_json *ancestor) {
    const ag_json *element = effect_element(json, name);
    for (int steps = ancestor->parent->count; element && element != ancestor && steps > 0; steps--) {
        element = effect_element(json, json_string(element, "parent", ""));
    }
    return element == ancestor;
}

void effect_solo(json_text *json, const char *name, bool drop) {
    const ag_json *elements = effect_element(json, name) ? effect_elements(json) : NULL;
    for (int i = elements ? elements->count - 1 : -1; i >= 0; i--) {
        const ag_json *element = json_at(effect_elements(json), i);
        if (drop && !descends_from(json, name, element)) {
            json_remove(json, element);
        } else if (element != effect_element(json, name) && is_drawn(element)) {
            json_set(json, element, "opacity", "0");
        }
    }
}
