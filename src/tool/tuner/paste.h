/* Carries elements from one effect's text to another's. */
#pragma once

#include "json_edit.h"

/* Writes an element and its descendants, or with NULL all, as an effect with the constants that they use. Its comment
 * says where it came from, unless `path` is NULL, and in which units. */
void copy_elements(const json_text *source, const char *path, const ag_json *element, buffer *out);

typedef struct paste_place {
    const char *path;  /* of the effect that takes them */
    const char *under; /* the name of their parent. With NULL, each keeps the one that it names, if it can */
    int index;         /* in the file; past the end is at the end */
} paste_place;

/* `text` is an element, a list of them or an effect. They get free names, their constants and their files, and this
 * effect's units and frame rate. Returns the first one's index. Unless the result loads, or the effect did not load
 * before, it changes nothing and returns -1. */
int paste_elements(json_text *json, const char *text, paste_place place, ag_error *error);
