/* cJSON accepts much that is not JSON, names no cause for what it refuses, and keeps no places. One pass over the text
 * does those three jobs, so that cJSON only ever sees text that it will accept. */
#pragma once

#include "base/memory.h"

#include <afterglow/tools.h>

#define AG_MAX_JSON_DEPTH 64
#define AG_MAX_JSON_VALUES 2000000

/* A text and the tree that was read from it. The text is kept so that any value can later be given a line and a
 * column, and the root comes first so that a value can find its document through its parents. */
typedef struct ag_json_document {
    ag_json root;
    ag_arena arena;          /* holds all the rest */
    const char *name, *text; /* the text has a NUL after its `size` bytes */
    size_t size;
    int first_line;
} ag_json_document;

/* Checks the text, and builds the tree's links and places. Types, keys, strings and numbers are left to cJSON. */
bool ag_json_scan(ag_json_document *document, ag_error *error);

/* Reports `message` at the line and column of byte `offset`. */
bool ag_json_report(const ag_json_document *document, ag_error *error, ag_status status, size_t offset,
                    const char *message);
