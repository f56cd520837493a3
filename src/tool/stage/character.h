/* The figure of --character, playing its clip. */
#pragma once

#include <afterglow/afterglow.h>

typedef struct character {
    ag_figure_mesh whole; /* its mesh is none without --character */
    const char *clip;     /* NULL for the file's first */
    float size;           /* its longest side, at the clip's start */
    ag_figure figure;
    float *bones;
    ag_figure_vertex *vertices;
    uint16_t *indices;
    ag_figure_batch *batches;
} character;

/* Free it even after a failure. */
bool character_load(character *who, ag_world *world, const char *path, const char *clip, ag_error *error);
void character_free(character *who);

/* NULL past the last. */
const char *character_clip(const character *who, const ag_world *world, int index);

/* Whether its file lies in the xy plane. It is then given as triangles, as a 2D skeletal runtime would give it. */
bool character_is_flat(const character *who, const ag_world *world);

/* Valid until the next call. */
const ag_figure *character_at(character *who, const ag_world *world, double seconds);
