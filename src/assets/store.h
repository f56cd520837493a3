/* A world's assets: found by path or by handle, and counted. The loader fills the entries. */
#pragma once

#include "assets/atlas.h"
#include "assets/borders.h"
#include "assets/mesh.h"
#include "base/word.h"

#define AG_MAX_ASSETS 65536
#define AG_FIRST_RESERVED_HANDLE 0xffff0000u /* no asset has this generation */
#define AG_STORE_BUCKETS 4096
#define AG_GAME_PREFIX "game:"

/* What a mesh file brings to paint itself with. */
typedef struct ag_own_textures {
    AG_ARRAY(ag_mesh_part) parts;
    AG_ARRAY(ag_asset) textures; /* held; none where an image could not be used */
    ag_asset handle;             /* the texture of runs that show these; none if no part has one */
    bool pixelated;
    ag_error *mistake; /* of the first image that could not be used, or NULL */
} ag_own_textures;

/* What a load makes and a reload replaces. Only the fields of the asset's kind are used. */
typedef struct ag_content {
    ag_texture_desc texture;
    ag_mesh_desc mesh;
    float mesh_radius;
    ag_mesh_boxes boxes;
    float *mesh_areas; /* NULL until they are asked for */
    ag_own_textures own;
    const char *snippet;
    ag_atlas atlas;
} ag_content;

/* The side of an asset that renderers do not see. Links are an index plus 1, so that 0 ends a chain. */
typedef struct ag_asset_entry {
    ag_content content;
    ag_sources sources;
    int holds, game_holds; /* the first count includes the second */
    int next;              /* in its bucket, or among the free */
    uint16_t generation;
    bool kept;
    bool lingers, is_marked; /* one of its holds is for ghosts; during a sweep, one of them shows it */
    bool shows_own;          /* an element has asked for this mesh's own textures */
    uint32_t told_mistake;   /* a hash of what was last told of their images, or 0 */
    uint32_t checked_round;  /* the latest round of reloads that checked its files */
    uint32_t misfit_round;   /* the latest that found it broken or resized, so that its sheets may not fit */
} ag_asset_entry;

/* Hears of each reload, with a NULL `mistake`, and once of each broken save, after which the last good content stays.
 */
typedef void ag_outcome_fn(void *context, const char *path, const ag_error *mistake);

/* Effects, sheets and the game share assets, and a reload must reach them all. So each asset has one entry, whose
 * handle lasts while its content is replaced, and which goes with its last hold. */
typedef struct ag_store {
    ag_border_cache borders;
    ag_file_system files;
    ag_mesh_reader *read_mesh;
    ag_report_fn *log; /* the world's, or NULL for standard error */
    void *log_user;
    AG_ARRAY(ag_asset_info) infos;
    AG_ARRAY(ag_asset_entry) entries; /* beside `infos` */
    int buckets[AG_STORE_BUCKETS], first_free;
    uint32_t version;       /* the newest entry's; no two share one */
    int lingering, redrawn; /* how many assets are */
    int first_lingering;    /* while any does, none before this entry */
    ag_sources culprits;
    bool culprits_lost; /* for lack of memory */
    ag_error unheard;   /* for a load whose caller does not ask why it fails */

    uint32_t round;          /* of reloads */
    ag_outcome_fn *listener; /* NULL between rounds */
    void *listener_context;
    bool textures_changed;
    ag_error reload_errors[2]; /* kept off the stack; the second is a sheet's, whose reload may hold an image's */
} ag_store;

/* Uses `files`, `root`, `read_mesh`, `log` and `user` of the description. */
ag_store *ag_store_create(ag_memory *memory, const ag_world_desc *desc);
void ag_store_destroy(ag_store *store);

/* An empty list, for reading files as the store does. */
ag_sources ag_store_no_sources(ag_store *store);

/* Each gives the caller a hold on the asset. Inserting moves `made` into a new entry, which cannot be found if it has
 * no path. */
ag_asset ag_store_find(ag_store *store, ag_asset_kind kind, const char *path);
ag_asset ag_store_insert(ag_store *store, ag_asset_kind kind, const char *path, ag_content *made, ag_error *error);
void ag_store_release(ag_store *store, ag_asset asset);

/* Swaps `made` with the content of entry `index`. Returns whether a texture's size has changed. */
bool ag_store_publish(ag_store *store, int index, ag_content *made);
void ag_content_free(ag_store *store, ag_content *content);

/* Fits the sheet of entry `index` to its images' present sizes. */
void ag_store_refit(ag_store *store, int index);

/* The game's holds are counted apart, so that one release too many cannot free an asset under an effect. */
ag_asset ag_store_hold_for_game(ag_store *store, ag_asset acquired);
bool ag_store_release_for_game(ag_store *store, ag_asset asset);

/* Holds a texture or mesh, or a sheet's images, until a sweep finds that nothing has marked it. */
void ag_store_linger(ag_store *store, ag_asset asset);
void ag_store_mark(ag_store *store, ag_asset asset);
void ag_store_sweep(ag_store *store);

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
const ag_atlas *ag_store_atlas(const ag_store *store, ag_asset sheet);

static inline bool ag_store_is_redrawn(const ag_store *store, ag_asset texture) {
    const ag_asset_info *info = store->redrawn > 0 ? ag_store_info(store, texture) : NULL;
    return info && info->texture.redrawn;
}

/* Finds ag_sprite.border for a rectangle of each texture, which is given as the two words of
 * ag_sprite.uv. A border leaves a texel spare for filtering, and is 0 where the pixels are unknown. Cached, since every
 * ghost has one. */
void ag_store_borders(ag_store *store, const ag_word *textures, const ag_word *top_lefts, const ag_word *bottom_rights,
                      ag_word *borders, int count);

/* How far its farthest vertex is from its origin. The mesh must be held. */
float ag_store_mesh_radius(const ag_store *store, ag_asset mesh);

const ag_mesh_boxes *ag_store_mesh_boxes(const ag_store *store, ag_asset mesh);

/* As ag_mesh_areas, kept with the mesh. That must be held, and have triangles. */
const float *ag_store_mesh_areas(ag_store *store, ag_asset mesh);

/* For an element that shows them. Only then does a bad image matter, so this logs it, once. The mesh must be held. */
const ag_own_textures *ag_store_use_own_textures(ag_store *store, ag_asset mesh);

/* As ag_get_mesh_parts. */
ag_mesh_parts ag_store_mesh_parts(const ag_store *store, ag_asset mesh, ag_asset texture);

/* How many steps an animation has, with its direction played out; 0 if the sheet lacks it. NULL is all frames. */
int ag_store_animation_length(const ag_store *store, ag_asset sheet, const char *animation);
const ag_frame *ag_store_animation_frame(const ag_store *store, ag_asset sheet, const char *animation, int step);
