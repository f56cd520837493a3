/* Strict JSON as a tree of ag_json, whose values can say where they stand in the text. */
#pragma once

#include "assets/json_syntax.h"
#include "base/error.h"

#define AG_MAX_JSON_BYTES ((size_t)16 << 20)

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here.
#define AG_EACH_CHILD(item, json) for (const ag_json *item = (json)->child; item; (item) = (item)->next)

/* The tree keeps its own copy of `text` and of `name`, which may be NULL. Numbers are finite and keys unique. `line` is
 * where the text starts in its file, counted from 1. */
const ag_json *ag_json_read_line(ag_memory *memory, const char *text, size_t size, const char *name, int line,
                                 ag_error *error);
#define ag_json_read(memory, text, size, name, error) ag_json_read_line(memory, text, size, name, 1, error)

/* `root` may be NULL. */
void ag_json_release(ag_memory *memory, const ag_json *root);

/* NULL if there is none, or if `object` is NULL or not an object. Walks the members. */
const ag_json *ag_json_member(const ag_json *object, const char *key);

/* Each gives "file:line:column: error: elements[0].rate: message" and returns false. The first points at byte `offset`,
 * and the others at the value and at its key. */
bool ag_json_fail_at(ag_error *error, ag_status status, const ag_json *json, size_t offset, const char *format, ...)
    AG_PRINTF(5, 6);
#define ag_json_fail(error, json, ...) ag_json_fail_at(error, AG_ERROR_CONTENT, json, (json)->start, __VA_ARGS__)
#define ag_json_fail_key(error, json, ...)                                                                             \
    ag_json_fail_at(error, AG_ERROR_CONTENT, json, (json)->key_start, __VA_ARGS__)

/* The offset in the text of a string's character number `index`, counted from 0, whatever is escaped before it. */
size_t ag_json_string_offset(const ag_json *string, int index);
