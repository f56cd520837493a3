/* Characters as they were when copies were made of them.
 *
 * A capture has a handle that no asset can have. A copied pose bears it in place of its mesh if it is of a figure, and
 * in place of its texture if it is of a picture. So items and histories carry a capture as they do any pose. Nothing
 * counts its users: after each update they are marked, and the other captures go. */
#pragma once

#include "assets/store.h"
#include "base/blocks.h"

#include <afterglow/draw.h>

#define AG_MAX_CAPTURES 65535
#define AG_MAX_CAPTURE_BYTES (256 << 20) /* of all together */

/* The mesh of a pose that shows a figure, until a copy is made. It is the handle after the last capture's. */
#define AG_ANY_FIGURE (AG_FIRST_RESERVED_HANDLE + AG_MAX_CAPTURES)

#define AG_PICTURE_BUCKETS 256

/* The side of a capture that renderers do not see. */
typedef struct ag_capture_place {
    int block; /* 0 while free */
    int next;  /* of a picture of this update: the place before it in its bucket, plus 1 */
    bool is_marked;
    uint32_t fitted; /* the store's version when its box and its meshes' own textures were found, or 0 */
    ag_figure given; /* as the game lent it, without those textures */
} ag_capture_place;

/* The lowest free place is always taken, so handles follow from what is alive and not from the past. */
typedef struct ag_captures {
    ag_blocks blocks;
    AG_ARRAY(ag_capture) all;          /* the last is not free */
    AG_ARRAY(ag_capture_place) places; /* beside those */
    int first_free;                    /* no place before this one is free */
    int bytes;
    uint64_t serial;                  /* the last that was given. No restore takes it back */
    uint64_t listed;                  /* what that was at the last draw list */
    int retired;                      /* a chain of blocks whose captures have gone, but which that list points into */
    int pictures[AG_PICTURE_BUCKETS]; /* those of this update, by texture */
} ag_captures;

static inline bool ag_is_capture(ag_asset handle) {
    return handle.id >= AG_FIRST_RESERVED_HANDLE;
}

static inline const ag_capture *ag_capture_of(const ag_captures *captures, ag_asset handle) {
    AG_ASSERT(ag_is_capture(handle) && AG_ASSET_INDEX(handle) < captures->all.count);
    AG_ASSERT(captures->all.data[AG_ASSET_INDEX(handle)].serial != 0);
    return &captures->all.data[AG_ASSET_INDEX(handle)];
}

/* Copies a figure that has been checked. If the capture `like` has just that
 * content, it serves again. Each of these gives none at a limit, or if memory runs out. */
ag_asset ag_capture_figure(ag_captures *captures, ag_store *store, const ag_figure *figure, const ag_box *box,
                           ag_asset like);

/* The same part of a texture is captured once in an update, which ends at the time `now`. */
ag_asset ag_capture_picture(ag_captures *captures, ag_asset texture, const float uv[4], uint64_t now);

/* Frees those that are not marked, and clears the marks. */
void ag_sweep_captures(ag_captures *captures);

/* A draw list is about to replace the last. What it points into is kept until the next. Figures whose meshes have been
 * replaced get the box and the textures of the new ones. */
void ag_list_captures(ag_captures *captures, ag_store *store);

void ag_captures_trim(ag_captures *captures);
void ag_captures_free(ag_captures *captures);

/* ---- Snapshots ---- */

/* The bytes of a place, which hold no pointer. `size` is 0 for a free one. */
const void *ag_capture_content(const ag_captures *captures, int place, int *size);

/* From `at` on a save has, for each of `count` places, that size as an int and then those bytes. The first call makes
 * room, changes nothing that shows, and returns where they end, or NULL if memory runs out. A place whose content is
 * the same keeps its serial. */
const char *ag_reserve_captures(ag_captures *captures, const char *at, int count);
void ag_restore_captures(ag_captures *captures, const char *at, int count);
