/* A world's assets: shared by path, counted, and reloaded in place. */
#ifndef AG_LOAD_STORE_H
#define AG_LOAD_STORE_H

#include "base/ops.h"
#include "load/file.h"

#define AG_MAX_ASSETS 65536
#define AG_MAX_SHADER_BYTES ((size_t)1 << 20)
#define AG_MAX_JSON_BYTES ((size_t)16 << 20)

typedef struct ag_store ag_store;

/* Takes `files`, `root` and `read_mesh` from the description. */
ag_store *ag_store_create(ag_memory *memory, const ag_world_desc *desc);
void ag_store_destroy(ag_store *store);
ag_memory *ag_store_memory(ag_store *store);

/* A whole file with a NUL after it, for ag_free, or NULL. */
char *ag_store_read(ag_store *store, const char *path, size_t limit, size_t *size, ag_error *error);

/* Changes when the file does, and when it comes or goes. */
uint64_t ag_store_stamp(ag_store *store, const char *path);

/* `name` is "builtin:NAME", "game:NAME" or a path beside the file `beside`, which may be NULL. */
ag_asset ag_store_acquire(ag_store *store, ag_asset_kind kind, const char *name, const char *beside, ag_error *error);
void ag_store_retain(ag_store *store, ag_asset asset);
void ag_store_release(ag_store *store, ag_asset asset);

/* A sheet's image, by a path that is already joined. While a sheet reloads, this brings the image up to date too. */
ag_asset ag_store_acquire_page(ag_store *store, const char *path, ag_error *error);

/* Like acquiring, for what the game makes. */
ag_asset ag_store_add_texture(ag_store *store, const ag_texture_desc *desc, ag_error *error);
ag_asset ag_store_add_mesh(ag_store *store, const ag_mesh_desc *desc, ag_error *error);
ag_asset ag_store_add_grid(ag_store *store, ag_asset texture, int columns, int rows, ag_error *error);

/* The game's holds are counted apart, so that one release too many cannot take an asset from an effect. */
ag_asset ag_store_give_to_game(ag_store *store, ag_asset acquired);
bool ag_store_take_from_game(ag_store *store, ag_asset asset);

/* The file that the latest failed acquire tripped on, so that a reload can wait for it. Reading it clears it to "". */
void ag_store_take_culprit(ag_store *store, char path[AG_MAX_PATH]);

ag_asset_list ag_store_list(const ag_store *store);

/* Each is NULL for a stale handle, and the second for what is not a sheet. */
const ag_asset_info *ag_store_info(const ag_store *store, ag_asset asset);
const struct ag_atlas *ag_store_atlas(const ag_store *store, ag_asset sheet);

typedef enum ag_refresh {
    AG_UNCHANGED,
    AG_RELOADED,
    AG_BROKEN /* once for each broken save; the last good content stays */
} ag_refresh;

/* Reloads entry `index` of the list if its file has changed. */
ag_refresh ag_store_refresh(ag_store *store, int index, ag_error *error);

/* Replaces each texture's id by ag_sprite.border for a rectangle of it, which is given as the two words of
 * ag_sprite.uv. A border leaves a texel spare for filtering, and is 0 where the pixels are unknown. Cached, since every
 * ghost has one. */
void ag_store_borders(ag_store *store, ag_word *textures, const ag_word *top_lefts, const ag_word *bottom_rights,
                      int count);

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
