/* Loads one texture, sheet or mesh at a time into a world of its own, so that a broken one troubles no effect. It
 * notes the files that the library asks for, which are those that the asset needs. */
#pragma once

#include "buffer.h"

#include <afterglow/afterglow.h>
#include <afterglow/tools.h>

typedef struct art_facts {
    float size[3];   /* of an image or a sheet's first frame in pixels, or of a mesh's box */
    float centre[3]; /* of a mesh's box */
    float radius;    /* of the ball around that centre that holds the mesh */
    int count;       /* a sheet's frames, or a mesh's triangles */
} art_facts;

/* Start from zero, and do not move it. */
typedef struct art_loader {
    ag_world *world;
    buffer path;
    buffer sought, read; /* strings: files as seen from `path`. Those sought include the missing */
    uint64_t stamp;      /* of those sought, from before they were read */
    ag_asset asset;
    art_facts facts;
} art_loader;

bool is_builtin(const char *name);

/* Adds the path of an asset that the effect at `effect_path` names; a built-in one keeps its name. */
void add_art_path(const char *effect_path, const char *name, buffer *out);

/* Changes when the file does; 0 if there is none. */
uint64_t file_stamp(const char *path);

/* Continues the stamp of several files with one more, which is named as seen from `path`. */
uint64_t stamp_with(uint64_t stamp, const char *path, const char *name);

/* In place of the one before. In the loader's world, the asset goes by file_name(path). */
bool art_load(art_loader *loader, ag_type type, const char *path, ag_error *error);
void art_unload(art_loader *loader);
void art_loader_free(art_loader *loader);

/* Adds the names of the loaded sheet's animations, as strings. */
void add_animations(const art_loader *loader, buffer *names);

/* The lists of strings above have each one once. */
bool has_string(const buffer *list, const char *string);
void add_string_once(buffer *list, const char *string);
