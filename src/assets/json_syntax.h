/* cJSON takes much that is not JSON, names no cause for what it refuses, and keeps no places. This pass over the text
 * does those three jobs, so that cJSON only ever sees text that it will accept. */
#ifndef AG_ASSETS_JSON_SYNTAX_H
#define AG_ASSETS_JSON_SYNTAX_H

#include "assets/json.h"

typedef struct ag_json_source {
    const char *name, *text;
    size_t size;
    int first_line;
} ag_json_source;

/* Returns the number of values, or 0 on failure. If `nodes` is not NULL, it gets each value's place, in text order. */
int ag_json_scan(const ag_json_source *source, ag_json *nodes, ag_error *error);

/* Reports `message` at the line and column of byte `offset`. */
bool ag_json_source_fail(const ag_json_source *source, ag_error *error, ag_status status, size_t offset,
                         const char *message);

#endif
