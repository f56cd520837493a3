/* The inside of a sprite sheet: its frames, animations and images. */
#ifndef AG_ASSETS_ATLAS_H
#define AG_ASSETS_ATLAS_H

#include "assets/sources.h"
#include "assets/store.h"

#define AG_MAX_FRAMES 65536
#define AG_MAX_PAGES 256
#define AG_FRAME_SECONDS 0.1f /* where the sheet gives no duration */

/* Frames and animations each begin with one. Of two with the same text, the one written first wins. */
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

typedef struct ag_atlas {
    ag_arena arena;
    AG_ARRAY(ag_atlas_frame) frames;
    ag_label *names; /* sorted; `place` is the frame's number */
    AG_ARRAY(ag_animation) animations;
    AG_ARRAY(ag_asset) pages; /* each is held */
    int columns, rows;        /* of a plain grid; else 0 */
} ag_atlas;

/* Each fills a zeroed atlas, which needs ag_atlas_free even on failure. */
bool ag_atlas_read(ag_atlas *atlas, ag_store *store, ag_sources *sources, const char *path, ag_error *error);
bool ag_atlas_cut(ag_atlas *atlas, ag_store *store, ag_asset texture, int columns, int rows, ag_error *error);
void ag_atlas_free(ag_atlas *atlas, ag_store *store);

/* Works out the frames' uv from the images' present sizes. */
void ag_atlas_fit(ag_atlas *atlas, const ag_store *store);

/* Puts numbered names in natural order, 2 before 10. With `one_series`, only if nothing else differs among them. */
void ag_atlas_order_frames(ag_atlas *atlas, bool one_series);

/* These ready the two kinds of name for finding; false if memory runs out. The second also makes an animation "run"
 * of frames such as "run_1.png" and "run_2.png". */
bool ag_atlas_index_frames(ag_atlas *atlas);
bool ag_atlas_index_animations(ag_atlas *atlas);

/* A frame's number, or -1. */
int ag_atlas_find(const ag_atlas *atlas, const char *name);

/* NULL names all frames. An unknown name gives one with no frames. */
ag_animation ag_atlas_animation(const ag_atlas *atlas, const char *name);
int ag_animation_length(const ag_animation *animation);
int ag_animation_frame(const ag_animation *animation, int step);

/* The frame that a looping animation shows after `seconds`, or -1. */
int ag_atlas_animate(const ag_atlas *atlas, const char *name, double seconds);

#endif
