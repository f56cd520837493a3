/* Reads effects other than the one that plays. */
#pragma once

#include "json_edit.h"

void json_load_string(json_text *json, ag_world *world, const char *text);

/* The file `name`, as the one at `path` means it. One that cannot be read has no root. */
void read_effect_beside(json_text *json, ag_world *world, const char *path, const char *name);

/* Loads the effect without its elements, which spares loading their art. Unload it after use. */
ag_effect load_constants(const json_text *json, ag_error *error);
const ag_constant_info *constant_named(const ag_effect_info *effect, const char *name);
