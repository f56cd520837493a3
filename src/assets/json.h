/* Strict JSON as a tree of ag_json, whose nodes can say where they stand in the text. */
#ifndef AG_ASSETS_JSON_H
#define AG_ASSETS_JSON_H

#include "base/error.h"
#include "base/memory.h"

#include <afterglow/tools.h>

#define AG_MAX_JSON_DEPTH 64
#define AG_MAX_JSON_VALUES 2000000

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here.
#define AG_EACH_CHILD(item, node) for (const ag_json *item = (node)->child; item; (item) = (item)->next)

/* The tree keeps its own copy of `text` and of `name`, which may be NULL. Numbers are finite and keys unique. */
const ag_json *ag_json_read(ag_memory *memory, const char *text, size_t size, const char *name, ag_error *error);

/* Likewise for one line of a file, counted from 1. */
const ag_json *ag_json_read_line(ag_memory *memory, const char *text, size_t size, const char *name, int line,
                                 ag_error *error);

/* Takes NULL. */
void ag_json_release(ag_memory *memory, const ag_json *root);

/* NULL if there is none, or if `object` is NULL or not an object. Walks the members. */
const ag_json *ag_json_member(const ag_json *object, const char *key);

/* "a number", "an object" and so on. */
const char *ag_json_type_name(ag_json_type type);

/* Each gives "file:line:column: error: elements[0].rate: message" and returns false. The first two are
 * AG_ERROR_CONTENT, and point at the node's value and at its key; the third points at byte `offset`. */
bool ag_json_fail(ag_error *error, const ag_json *node, const char *format, ...) AG_PRINTF(3, 4);
bool ag_json_fail_key(ag_error *error, const ag_json *node, const char *format, ...) AG_PRINTF(3, 4);
bool ag_json_fail_at(ag_error *error, ag_status status, const ag_json *node, size_t offset, const char *format, ...)
    AG_PRINTF(5, 6);

/* The offset in the text of a string's character number `index`, counted from 0, whatever is escaped before it. */
size_t ag_json_string_offset(const ag_json *string, int index);

#endif
