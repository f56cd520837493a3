/* Edits JSON as text, in the text's own style. Every byte outside an edit stays as it was. */
#pragma once

#include "buffer.h"

#include <afterglow/tools.h>

typedef enum text_units {
    UNITS_UNKNOWN,
    UNITS_PIXELS,
    UNITS_METRES
} text_units;

typedef struct json_text {
    ag_world *world;
    buffer text;
    const ag_json *root; /* NULL if the text is not JSON */
    text_units units;    /* of an effect, whose text does not say. Loads and edits leave it */
} json_text;

void json_load(json_text *json, ag_world *world, const buffer *text);
void json_free(json_text *json);

/* Each accepts NULL for a target, and then finds nothing. */
const ag_json *json_get(const ag_json *object, const char *key);
const ag_json *json_at(const ag_json *container, int index);
const char *json_string(const ag_json *object, const char *key, const char *otherwise);
bool json_is(const ag_json *target, ag_json_type type);
int json_index(const ag_json *target);

/* Adds the target as it is written. */
void json_copy(const json_text *json, const ag_json *target, buffer *out);

/* These add where a target is, as the loader's messages do: "12:7" for its key, and "elements[0].speed". */
void json_add_place(const json_text *json, const ag_json *target, buffer *out);
void json_add_path(const ag_json *target, buffer *out);

/* A target may be from any parse of the text: it stands for whatever now has its path. An edit frees the targets of
 * `json` itself. A `value` is JSON text; a '\n' in one becomes the text's line ending and the indentation of that
 * place. An edit whose result is not JSON changes nothing and returns false. */
const ag_json *json_find(const json_text *json, const ag_json *target);
bool json_replace(json_text *json, const ag_json *target, const char *value);
bool json_set(json_text *json, const ag_json *object, const char *key, const char *value);
bool json_set_string(json_text *json, const ag_json *object, const char *key, const char *string);
bool json_unset(json_text *json, const ag_json *object, const char *key);
bool json_insert(json_text *json, const ag_json *container, int index, const char *key, const char *value);
bool json_remove(json_text *json, const ag_json *target);
bool json_rename(json_text *json, const ag_json *target, const char *key);
bool json_duplicate(json_text *json, const ag_json *target);
bool json_swap_with_next(json_text *json, const ag_json *target);
