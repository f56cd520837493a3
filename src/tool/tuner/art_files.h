/* Finds the textures, sheets and meshes that an effect can name: the built-in ones, and those in and under its folder.
 */
#pragma once

#include "buffer.h"

#include <afterglow/tools.h>

#define MAX_ART_DEPTH 4 /* of folders under the effect's */
#define MAX_ART_FILES 4000

typedef struct art_file {
    buffer name;    /* as the effect would write it */
    ag_type type;   /* AG_TYPE_EFFECT_FILE for any JSON that is no sheet, which is kept so as not to be read again */
    uint64_t stamp; /* of JSON, when it was read */
} art_file;

typedef struct art_list {
    art_file *files; /* the built-in ones, then by name */
    int count;
    bool too_deep, too_many; /* so that some may be left out */
} art_list;

/* By its extension, and for JSON by its content. False if it is no texture, sheet or mesh. */
bool find_art_type(ag_world *world, const char *path, ag_type *type);

/* Brings a list up to date. Start from zero. */
void list_art(art_list *list, ag_world *world, const char *effect_path);
void free_art_list(art_list *list);
