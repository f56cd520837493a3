/* What the tool reads from, and does to, the text of a whole effect. */
#pragma once

#include "json_edit.h"

#define MAX_EFFECT_BYTES ((size_t)16 << 20)

/* Tells effects, broken ones too, from sheets and the schema. */
bool looks_like_effect(const char *path);

const ag_json *effect_elements(const json_text *json);
const ag_json *effect_element(const json_text *json, const char *name);

/* Whether something in the effect shows only while the instance moves. */
bool effect_trails(const json_text *json);

/* Makes every other element invisible. With `drop`, those that the named one does not descend from are removed. */
void effect_solo(json_text *json, const char *name, bool drop);

/* What a new file starts as. */
extern const char effect_template[];
