/* The inside of a sprite sheet: its frames, animations and images. */
#pragma once

#include "base/memory.h"

#include <afterglow/assets.h>

#define AG_MAX_FRAMES 65536
#define AG_MAX_PAGES 256
#define AG_FRAME_SECONDS 0.1f /* where the sheet gives no duration */

/* One picture of a sheet, as poses and flipbooks need it. */
typedef struct ag_frame {
    ag_asset texture;
    float uv[4];
    bool rotated;
    float whole[2];   /* the untrimmed size, in pixels */
    float trimmed[4]; /* x, y, width and height of what is stored, from the untrimmed frame's top left */
    float pivot[2];   /* of the untrimmed frame */
    float duration;   /* seconds; 0.1 where the sheet gives none */
} ag_frame;

/* The name of a frame or an animation, with its place in the file. Both begin with one, so that one sort and one search
 * serve both. Of two with the same text, the one written first wins. */
typedef struct ag_label {
    const char *text;
    int place;
} ag_label;

typedef struct ag_atlas_frame {
    ag_label label;
    ag_frame frame;
    float box[4]; /* left, top, right and bottom in the image, in pixels */
} ag_atlas_frame;

/* `count` frames: those in `list`, or without it, those from `first` on. */
typedef struct ag_animation {
    ag_label label;
    const int *list;
    int first, count;
    bool reverse, ping_pong;
} ag_animation;

/* A sheet as it was read, or cut from a grid. Boxes are kept in pixels, so that the frames can follow an image that
 * changes its size. */
typedef struct ag_atlas {
    ag_arena arena;
    AG_ARRAY(ag_atlas_frame) frames;
    ag_label *names; /* sorted; `place` is the frame's number */
    AG_ARRAY(ag_animation) animations;
    AG_ARRAY(ag_asset) pages; /* the images; the store holds each for the atlas */
    int columns, rows;        /* of a plain grid; else 0 */
} ag_atlas;

/* An atlas starts zeroed but for its arena's memory, and needs ag_atlas_free even if filling it fails. */
bool ag_atlas_cut(ag_atlas *atlas, ag_asset texture, int columns, int rows, ag_error *error);
void ag_atlas_free(ag_atlas *atlas);

/* Each copies the name, and is false if memory runs out. A frame with a NULL name is named by its number. */
bool ag_atlas_add_frame(ag_atlas *atlas, const char *name, ag_atlas_frame frame);
bool ag_atlas_add_animation(ag_atlas *atlas, const char *name, ag_animation animation);

/* Works out the frames' uv from the images' present sizes. */
void ag_atlas_fit(ag_atlas *atlas, ag_asset_list assets);

/* Puts numbered names in natural order, 2 before 10. With `one_series`, only if nothing else differs among them. */
void ag_atlas_order_frames(ag_atlas *atlas, bool one_series);

/* These ready the two kinds of name for finding; false if memory runs out. The second also makes an animation "run"
 * of frames such as "run_1.png" and "run_2.png". */
bool ag_atlas_index_frames(ag_atlas *atlas);
bool ag_atlas_index_animations(ag_atlas *atlas);

/* A frame's number, or -1. */
int ag_atlas_find(const ag_atlas *atlas, const char *name);

/* For "did you mean"; NULL if no name is close. */
const char *ag_atlas_nearest_frame(const ag_atlas *atlas, const char *name);
const char *ag_atlas_nearest_animation(const ag_atlas *atlas, const char *name);

/* NULL names all frames. An unknown name gives one with no frames. */
ag_animation ag_atlas_animation(const ag_atlas *atlas, const char *name);
int ag_animation_length(const ag_animation *animation);
int ag_animation_frame(const ag_animation *animation, int step);

/* The frame that a looping animation shows after `seconds`, or -1. */
int ag_atlas_animate(const ag_atlas *atlas, const char *name, double seconds);
