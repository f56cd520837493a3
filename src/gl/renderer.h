/* The renderer's insides. It sees the world through the public headers alone. */
#ifndef AG_GL_RENDERER_H
#define AG_GL_RENDERER_H

#include "state.h"

#include <afterglow/assets.h>
#include <afterglow/gl.h>

#define AG_QUADS_PER_INSTANCE 1024

typedef enum ag_gl_uniform {
    AG_UNIFORM_VIEW_PROJECTION,
    AG_UNIFORM_TARGET,
    AG_UNIFORM_EYE,
    AG_UNIFORM_AXES,
    AG_UNIFORM_RANGE,
    AG_UNIFORM_MODE,
    AG_UNIFORM_IMAGE,
    AG_UNIFORM_FORMAT,
    AG_UNIFORM_SECOND_FORMAT,
    AG_UNIFORM_COUNT
} ag_gl_uniform;

typedef struct ag_gl_program {
    GLuint name;
    GLint uniforms[AG_UNIFORM_COUNT];
} ag_gl_program;

#define AG_RUN_KINDS 3

/* One program for each ag_run_kind. */
typedef struct ag_gl_programs {
    ag_gl_program of[AG_RUN_KINDS];
} ag_gl_programs;

typedef struct ag_gl_texture {
    GLuint name; /* 0: draw plain */
    bool owned, straight, bottom_up, srgb;
    int width, height;
} ag_gl_texture;

typedef struct ag_gl_geometry {
    GLuint vertex_array, buffers[2]; /* vertices, indices */
    int index_count;
} ag_gl_geometry;

/* What GL holds for one of the world's assets. */
typedef struct ag_gl_asset {
    uint32_t id, version;
    ag_gl_texture texture;
    ag_gl_geometry mesh;
    ag_gl_programs snippet;
    ag_error *failure; /* why GL cannot take this version */
} ag_gl_asset;

/* Records in an integer texture, which vertex shaders read by index. */
typedef struct ag_gl_records {
    GLuint texture;
    int rows;
} ag_gl_records;

enum {
    AG_SAMPLER_NEAREST,
    AG_SAMPLER_LINEAR,
    AG_SAMPLER_MIPMAPS,
    AG_SAMPLER_COUNT
};

struct ag_gl {
    GladGLContext api;
    ag_gl_profile profile;
    ag_world *world;
    ag_allocator allocator;
    int max_texture_size;

    ag_gl_program simple, plain;
    ag_gl_programs full;
    GLuint samplers[AG_SAMPLER_COUNT];
    ag_gl_texture white;
    ag_gl_geometry quads, strips;

    ag_gl_asset *assets;
    int asset_capacity;
    uint32_t assets_version;
    bool assets_current;
    bool short_of_memory; /* and has said so */

    ag_gl_records sprites, details;
    int row_shift;            /* log2 of the records in a row */
    int page_first, page_end; /* the list's sprites that the textures hold */
    bool strips_uploaded;
    uint64_t serial;
    ag_gl_stats stats;
};

/* renderer.c. Fills in `error`, if there is one, and returns false. `file` may be NULL and `line` 0. */
bool ag_gl_fail(ag_error *error, ag_status status, const char *file, int line, const char *message);

/* programs.c. `snippet` is NULL for the built-in programs. On failure `programs` is untouched. */
bool ag_gl_build_programs(ag_gl *gl, const ag_asset_info *snippet, ag_gl_programs *programs, ag_error *error);
bool ag_gl_build_simple_programs(ag_gl *gl, ag_error *error);
void ag_gl_delete_programs(ag_gl *gl, ag_gl_programs *programs);

/* geometry.c */
void ag_gl_create_quads(ag_gl *gl);
void ag_gl_create_strips(ag_gl *gl);
void ag_gl_create_mesh(ag_gl *gl, const ag_mesh_desc *desc, ag_gl_geometry *mesh);
void ag_gl_delete_geometry(ag_gl *gl, ag_gl_geometry *geometry);
void ag_gl_upload_strips(ag_gl *gl, const ag_draw_list *list); /* with their vertex array bound */

/* records.c. Makes sprite `first` readable, and returns how many from there on are. */
int ag_gl_upload_records(ag_gl *gl, const ag_draw_list *list, int first);

/* assets.c */
void ag_gl_create_white(ag_gl *gl);
void ag_gl_sync_assets(ag_gl *gl);
void ag_gl_delete_asset(ag_gl *gl, ag_gl_asset *asset);
void ag_gl_forget_failure(ag_gl *gl, ag_gl_asset *asset);

/* An empty asset for no handle; NULL for a stale one. */
const ag_gl_asset *ag_gl_find_asset(const ag_gl *gl, ag_asset handle);

#endif
