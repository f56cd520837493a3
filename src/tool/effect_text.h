/* What the tool reads from, and does to, the text of a whole effect. */
#pragma once

#include "json_edit.h"

#define MAX_EFFECT_BYTES ((size_t)16 << 20)

/* Tells effects, broken ones too, from sheets and the schema. */
bool looks_like_effect(const char *path);

const ag_json *effect_elements(const json_text *json);
const ag_json *effect_element(const json_text *json, const char *name);

/* NULL for an element with no parent. */
const ag_json *effect_parent(const json_text *json, const ag_json *element);

/* An element counts as descending from itself. */
bool descends_from(const json_text *json, const ag_json *element, const ag_json *ancestor);

/* Whether a parameter's binding has that `mode`. */
bool has_mode(const ag_json *param, const char *mode);

/* Whether something in the effect at `path`, or in one that it nests, shows only while the instance moves. */
bool effect_trails(const json_text *json, const char *path);

/* Leaves only the named element to be seen, or for a node all that hangs from it. With `drop`, the elements that those
 * do not need are removed. */
void effect_solo(json_text *json, const char *name, bool drop);

/* The paths of the effects in a folder, by name. Free each, and the list. */
buffer *list_effects(const char *folder, int *count);

/* What a new file starts as. */
extern const char effect_template[];
