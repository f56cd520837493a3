/* A world's assets: shared by path, counted, and reloaded in place. */
#ifndef AG_ASSETS_STORE_H
#define AG_ASSETS_STORE_H

#include "assets/sources.h"
#include "base/word.h"

#define AG_MAX_ASSETS 65536
#define AG_MAX_SHADER_BYTES ((size_t)1 << 20)
#define AG_MAX_JSON_BYTES ((size_t)16 << 20)

typedef struct ag_store ag_store;

/* Takes `files`, `root` and `read_mesh` from the description. */
ag_store *ag_store_create(ag_memory *memory, const ag_world_desc *desc);
void ag_store_destroy(ag_store *store);
ag_memory *ag_store_memory(ag_store *store);

/* An empty list, for reading files as the store does. */
ag_sources ag_store_no_sources(const ag_store *store);

/* `name` is "builtin:NAME", "game:NAME" or a path beside the file `beside`, which may be NULL. */
ag_asset ag_store_acquire(ag_store *store, ag_asset_kind kind, const char *name, const char *beside, ag_error *error);
void ag_store_retain(ag_store *store, ag_asset asset);
void ag_store_release(ag_store *store, ag_asset asset);

/* A sheet's image, by a path that is already joined. */
ag_asset ag_store_acquire_page(ag_store *store, const char *path, ag_error *error);

/* Like acquiring, for what the game makes. */
ag_asset ag_store_add_texture(ag_store *store, const ag_texture_desc *desc, ag_error *error);
ag_asset ag_store_add_mesh(ag_store *store, const ag_mesh_desc *desc, ag_error *error);
ag_asset ag_store_add_grid(ag_store *store, ag_asset texture, int columns, int rows, ag_error *error);

/* The game's holds are counted apart, so that one release too many cannot take an asset from an effect. */
ag_asset ag_store_hold_for_game(ag_store *store, ag_asset acquired);
bool ag_store_release_for_game(ag_store *store, ag_asset asset);

/* Turns a hold into the one that lasts as long as the store, however often it is asked for. */
ag_asset ag_store_keep(ag_store *store, ag_asset acquired);

/* The culprits are the files whose change might mend a failed load: those that the latest acquire tripped on, or those
 * of an asset that is blamed for not fitting its user. Blaming none clears them. */
void ag_store_blame(ag_store *store, ag_asset asset);

/* If memory runs out, that replaces `failure`. */
void ag_store_add_culprits(ag_store *store, ag_sources *sources, ag_error *failure);

ag_asset_list ag_store_list(const ag_store *store);

/* Each is NULL for a stale handle, and the second for what is not a sheet. */
const ag_asset_info *ag_store_info(const ag_store *store, ag_asset asset);
const struct ag_atlas *ag_store_atlas(const ag_store *store, ag_asset sheet);

/* The files of entry `index` of the list. */
const ag_sources *ag_store_sources(const ag_store *store, int index);

/* Hears of each reload, with a NULL `mistake`, and once of each broken save, after which the last good content stays.
 */
typedef void ag_outcome_fn(void *context, const char *path, const ag_error *mistake);

/* A round of reloads looks at each asset once: when it is acquired, or else at the finish. So nothing is built on a
 * stale one. Finishing returns whether any texture has changed. */
void ag_store_begin_round(ag_store *store, ag_outcome_fn *listener, void *context);
bool ag_store_finish_round(ag_store *store);

/* Finds ag_sprite.border for a rectangle of each texture, which is given as the two words of
 * ag_sprite.uv. A border leaves a texel spare for filtering, and is 0 where the pixels are unknown. Cached, since every
 * ghost has one. */
void ag_store_borders(ag_store *store, const ag_word *textures, const ag_word *top_lefts, const ag_word *bottom_rights,
                      ag_word *borders, int count);

/* How far its farthest vertex is from its origin. The mesh must be held. */
float ag_store_mesh_radius(const ag_store *store, ag_asset mesh);

typedef struct ag_frame {
    ag_asset texture;
    float uv[4];
    bool rotated;
    float whole[2];   /* the untrimmed size, in pixels */
    float trimmed[4]; /* x, y, width and height of what is stored, from the untrimmed frame's top left */
    float pivot[2];   /* of the untrimmed frame */
    float duration;   /* seconds; 0.1 where the sheet gives none */
} ag_frame;

/* How many steps an animation has, with its direction played out; 0 if the sheet lacks it. NULL is all frames. */
int ag_store_animation_length(const ag_store *store, ag_asset sheet, const char *animation);
const ag_frame *ag_store_animation_frame(const ag_store *store, ag_asset sheet, const char *animation, int step);

#endif
