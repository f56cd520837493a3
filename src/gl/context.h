/* All that a renderer holds in its GL context. It sees the world through the public headers alone. */
#pragma once

#include "layouts.h"
#include "state.h"

#include <afterglow/assets.h>
#include <afterglow/gl.h>

#define AG_QUADS_PER_INSTANCE 1024

/* Grown by ag_gl_reserve. */
#define AG_GL_ARRAY(type)                                                                                              \
    struct {                                                                                                           \
        type *data;                                                                                                    \
        int count, capacity;                                                                                           \
    }

typedef struct ag_gl_program {
    GLuint name;
    bool has_failed;               /* so it is not tried again */
    bool reads_color, reads_depth; /* of the scene */
    GLint uniforms[AG_UNIFORM_COUNT];
} ag_gl_program;

#define AG_RUN_KINDS 3

/* What a piece of a copy is. */
typedef enum ag_gl_form {
    AG_FORM_SPRITE,
    AG_FORM_PICTURE,
    AG_FORM_MESH, /* a pose's own */
    AG_FORM_FIGURE_MESH,
    AG_FORM_TRIANGLES,
    AG_FORM_COUNT
} ag_gl_form;

/* What a program can do beyond the usual. Each costs every pixel, and has all that the ones before it have. */
typedef enum ag_gl_grade {
    AG_GRADE_USUAL,
    AG_GRADE_TILED, /* tiles and wrapping */
    AG_GRADE_FINISHED,
    AG_GRADE_COUNT
} ag_gl_grade;

/* Those for pieces and for finishes are built when they are first needed. */
typedef struct ag_gl_programs {
    ag_gl_program of[AG_RUN_KINDS][AG_GRADE_COUNT]; /* for each ag_run_kind but captures */
    ag_gl_program pieces[AG_FORM_COUNT][AG_GRADE_COUNT];
} ag_gl_programs;

typedef struct ag_gl_texture {
    GLuint name; /* 0: draw plain */
    bool owned, straight, bottom_up, srgb;
    int width, height;
    bool in_atlas;
    int x, y; /* of its copy there */
} ag_gl_texture;

/* Copies of the small textures, so that one slot shows them all. */
typedef struct ag_gl_atlas {
    GLuint name;
    bool is_current;
} ag_gl_atlas;

typedef struct ag_gl_geometry {
    GLuint vertex_array, vertex_buffer, index_buffer, skin_buffer;
    int index_count;
    float least[3], most[3]; /* a box around a mesh */
} ag_gl_geometry;

/* What GL holds for one of the world's assets. */
typedef struct ag_gl_asset {
    uint32_t id, version;
    ag_gl_texture texture;
    ag_gl_geometry mesh;
    ag_gl_programs snippet;
    ag_error *failure; /* why GL refuses this version */
} ag_gl_asset;

/* An integer texture of records, which vertex shaders read by index. */
typedef struct ag_gl_store {
    GLuint texture;
    int rows;
    GLsync last_use; /* NULL for the store in hand */
} ag_gl_store;

#define AG_MOST_STORES 16

/* As many stores as there are lists that the GPU has yet to finish. */
typedef struct ag_gl_records {
    ag_gl_store stores[AG_MOST_STORES]; /* from the oldest to the one in hand */
    int store_count;
    ag_gl_page page;  /* where things lie in the one in hand */
    bool is_uploaded; /* it holds a page of the latest list */
    int first, end;   /* that page's sprites */
} ag_gl_records;

/* The corners of a mixed batch's quads, on their way to GL. */
typedef struct ag_gl_corners {
    uint32_t *words;
    int capacity; /* in quads */
} ag_gl_corners;

/* Where GL has a capture. */
typedef struct ag_gl_held {
    uint64_t serial;  /* 0 for none */
    int first, count; /* a figure's texels in the store, or none */
    int index_count;  /* of a 2D figure whose batches all show one texture; otherwise 0 */
    int album, place; /* a picture's, counting albums from 1 */
    int width, height;
} ag_gl_held;

/* An integer texture of bones and triangles, which is handed out in rows. Lists are counted in turns. */
typedef struct ag_gl_figures {
    GLuint texture;
    int row_shift, rows, next_row;
    AG_GL_ARRAY(uint64_t) last_turns; /* in which each row held a figure */
    AG_GL_ARRAY(uint32_t) words;      /* on their way up */
    uint64_t turn, fenced_turn, finished_turn;
    GLsync fence;
} ag_gl_figures;

/* A texture with places of one size, for the pictures of captures. */
typedef struct ag_gl_album {
    ag_gl_texture texture;
    int width, height; /* of a place */
    int columns, places;
    uint64_t taken; /* a bit for each place */
    int idle_lists;
} ag_gl_album;

/* The target in which each copy is drawn whole, before it is laid over the scene. */
typedef struct ag_gl_cells {
    GLuint framebuffer, color, depth;
    int width, height;
} ag_gl_cells;

/* Pieces that share a draw call, or one for each of a mesh's own textures. */
typedef struct ag_gl_group {
    const ag_run *run; /* gives the snippet, filter, axes and depth mode */
    ag_gl_form form;
    ag_asset texture, mesh;
    int album;
    bool is_direct; /* pictures that are whole copies need no cell */
    bool tiled;
    int most_indices; /* of any of its triangle pieces */
    int first, count;
} ag_gl_group;

typedef struct ag_gl_grouped {
    ag_gl_piece piece;
    int group;
} ag_gl_grouped;

/* One draw call on the game's target: some patches, or else a direct group. */
typedef struct ag_gl_step {
    const ag_run *run; /* its first */
    int group;         /* -1 for patches */
    int first, count;
} ag_gl_step;

/* As many of a draw's copies as there are cells for. */
typedef struct ag_gl_round {
    AG_GL_ARRAY(ag_gl_group) groups;
    AG_GL_ARRAY(ag_gl_grouped) pieces;
    AG_GL_ARRAY(ag_gl_piece) sorted;
    AG_GL_ARRAY(ag_gl_patch) patches;
    AG_GL_ARRAY(ag_gl_step) steps;
    int steps_done;
    int first_record;  /* which tells the page that it reads */
    int width, height; /* that its cells cover */
    bool has_depth;

    /* Where the next round begins. */
    const ag_run *next_run;
    int next_record;
} ag_gl_round;

/* What a mixed batch needs of its program. */
typedef struct ag_gl_abilities {
    int slots;
    bool full_shading, linear_light;
    ag_gl_grade grade;
} ag_gl_abilities;

/* Each ability costs every pixel on a software rasteriser, so a batch takes the first of these that will do. */
#define AG_MIXED_PROGRAMS 10
static const ag_gl_abilities ag_gl_mixed_abilities[AG_MIXED_PROGRAMS] = {
    {1, false, false, AG_GRADE_USUAL},  {1, false, true, AG_GRADE_USUAL},
    {1, true, true, AG_GRADE_USUAL},    {2, false, false, AG_GRADE_USUAL},
    {2, false, true, AG_GRADE_USUAL},   {2, true, true, AG_GRADE_USUAL},
    {2, true, true, AG_GRADE_TILED},    {AG_MOST_SLOTS, true, true, AG_GRADE_TILED},
    {1, true, true, AG_GRADE_FINISHED}, {AG_MOST_SLOTS, true, true, AG_GRADE_FINISHED},
};

/* A texture that the target's colour or depth is copied to, pixel for pixel. */
typedef struct ag_gl_mirror {
    GLuint framebuffer, texture;
    GLenum format;
    int width, height;
} ag_gl_mirror;

enum {
    AG_SAMPLER_NEAREST,
    AG_SAMPLER_LINEAR,
    AG_SAMPLER_MIPMAPS,
    AG_SAMPLER_COUNT
};

/* One for each pair of a world and a GL context. It mirrors the world's assets, and remembers how much of the latest
 * list GL already has, so that drawing it in several ranges uploads it once. */
struct ag_gl {
    GladGLContext api;
    ag_gl_guest guest;
    ag_world *world;
    ag_allocator allocator;
    int max_texture_size;
    float nudge;
    bool has_clip_control;

    ag_gl_program simple[2], plain; /* these three are for each ag_shading; the second simple one writes linear light */
    ag_gl_programs full;
    ag_gl_program mixed[AG_MIXED_PROGRAMS];
    char layouts[AG_LAYOUTS_SIZE]; /* for every shader */
    GLuint samplers[AG_SAMPLER_COUNT];
    ag_gl_texture white;
    ag_gl_atlas atlas;
    ag_gl_geometry quads, strips, mixed_quads;
    ag_gl_corners corners;

    ag_gl_asset *assets;
    int asset_capacity;
    uint32_t assets_version;
    bool assets_current;
    bool short_of_memory; /* and has said so */
    const char *told[16]; /* the messages of ag_gl_tell_once */

    /* None of this is made until a list has copies that need it. */
    AG_GL_ARRAY(ag_gl_held) held; /* at the places of the list's captures */
    AG_GL_ARRAY(ag_gl_album) albums;
    ag_gl_figures figures;
    ag_gl_cells cells;
    ag_gl_round round;
    ag_gl_program patch[2][2]; /* without and with depth, and likewise a finish */
    ag_gl_geometry pieces, patches;
    GLuint album_framebuffer;

    ag_gl_scene scene; /* as the game gave it */
    ag_gl_mirror color_mirror, depth_mirror;
    AG_GL_ARRAY(ag_run) gathered; /* a draw's runs, with those that distort together */

    ag_gl_records records;
    bool strips_uploaded;
    bool mixes_strips; /* so their vertices go up with the records */
    uint64_t serial;
    const ag_run *runs; /* only to compare */
    int run_count;
    ag_gl_stats stats;
};

static inline void *ag_gl_allocate(const ag_gl *gl, size_t size) {
    return gl->allocator.allocate(gl->allocator.user, size);
}

static inline void ag_gl_free(const ag_gl *gl, void *memory) {
    if (memory)
        gl->allocator.release(gl->allocator.user, memory);
}
