/* Small pictures of textures, sheets and meshes. Each is an effect of one element, which the library draws when it is
 * first asked for. Those that have been out of sight the longest make room for new ones. */
#pragma once

#include "stage/pass.h"
#include "tuner/art_loader.h"
#include "tuner/ui.h"

#include <afterglow/gl.h>

#define MAX_THUMBNAILS 512

typedef struct thumbnail {
    buffer path;
    ag_type type;
    canvas picture;
    art_facts facts;
    buffer mistake; /* why there is no picture, if there is none */
    buffer sources; /* strings: the files that it was made from, as seen from `path` */
    uint64_t stamp; /* of them all */
    double seen, checked;
} thumbnail;

/* Start from zero. */
typedef struct thumbnails {
    thumbnail kept[MAX_THUMBNAILS];
    art_loader loader;
    ag_gl *gl;
    unsigned depth_buffer;
    ag_effect effect;
    const thumbnail *staged; /* the one that `effect` shows */
    double now, spent;       /* the present frame's time, and the seconds of it that went on pictures */
} thumbnails;

/* `now` is the same throughout a frame. NULL if it must wait for a later one. */
thumbnail *find_thumbnail(thumbnails *all, ag_type type, const char *path, double now);

/* Draws a sheet's picture anew, that much later. */
void animate_thumbnail(thumbnails *all, thumbnail *sheet, double seconds);

/* In the current panel. `shown` may be NULL. */
void draw_thumbnail(const thumbnail *shown, ui_rect rect);

/* Adds its sizes, or its mistake. */
void describe_thumbnail(const thumbnail *shown, buffer *out);
void free_thumbnails(thumbnails *all);
