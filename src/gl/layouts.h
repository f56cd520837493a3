/* What C and GLSL must agree on. Each layout is a C struct, here or in draw.h, and layouts.c tells the shaders where
 * its fields lie. */
#pragma once

#include <afterglow/assets.h>
#include <afterglow/draw.h>
#include <glad/gl.h>

/* Records are read from textures, four words at a time. */
#define AG_TEXEL_SIZE 16
#define AG_TEXELS_OF(record) ((int)(sizeof(record) / AG_TEXEL_SIZE))

/* An ag_paint is read as a matrix, with four bytes in each column. */
#define AG_PAINT_COLUMNS ((int)(sizeof(ag_paint) / 4))

/* Where vertex shaders find their inputs. Meshes and strips share the first two. */
typedef enum ag_gl_input {
    AG_INPUT_POSITION,
    AG_INPUT_CORNER = AG_INPUT_POSITION, /* all that a mixed batch has */
    AG_INPUT_UV,
    AG_INPUT_NORMAL,
    AG_INPUT_COLOR,
    AG_INPUT_PARAMS,
    AG_INPUT_PAINT, /* and one more for each further column */
    AG_INPUT_BONES = AG_INPUT_PAINT + AG_PAINT_COLUMNS,
    AG_INPUT_WEIGHTS,
    AG_INPUT_INSTANCE, /* these three are the vectors of a piece or a patch */
    AG_INPUT_CELL,
    AG_INPUT_COPY
} ag_gl_input;

/* A corner of a mixed batch is one word: the index of its sprite or of its strip's vertex, the number of its material,
 * and its source, which is the sprite's ag_axes or AG_SOURCE_STRIP. */
enum {
    AG_INDEX_BITS = 23,
    AG_MATERIAL_BITS = 6,
    AG_SOURCE_BITS = 2,
    AG_LEVELS_BY_PIXEL = 1, /* a flag above those: on its own, it would not be drawn with simple shading */
    AG_SOURCE_STRIP = AG_AXES_DETAIL + 1,
    AG_MOST_MATERIALS = 1 << AG_MATERIAL_BITS
};

typedef enum ag_gl_uniform {
    AG_UNIFORM_VIEW_PROJECTION,
    AG_UNIFORM_TARGET,
    AG_UNIFORM_EYE,
    AG_UNIFORM_AXES,
    AG_UNIFORM_PAGE,
    AG_UNIFORM_RANGE,
    AG_UNIFORM_MODE,
    AG_UNIFORM_PART,
    AG_UNIFORM_CANVAS,
    AG_UNIFORM_SCENE,
    AG_UNIFORM_MATERIALS,
    AG_UNIFORM_SLOTS,
    AG_UNIFORM_COUNT
} ag_gl_uniform;

/* An instance that is some of a copy: a sprite, a picture, a mesh, or triangles of one texture. */
typedef struct ag_gl_piece {
    GLint record;     /* within the page */
    GLint start;      /* the word of the figures' store where its bones or indices begin; a picture's x + (y << 16) */
    GLint count;      /* of those; a picture's width + (height << 16) */
    GLint bone;       /* that carries it, or one of the two below */
    GLfloat cell[4];  /* its least and greatest corner */
    GLfloat shift[2]; /* from a pixel of the viewport to the cell's */
    GLfloat opacity;  /* of the copy, which its patch applies */
    GLfloat setback;  /* how far it moves away from the eye */
} ag_gl_piece;

enum {
    AG_NO_BONE = -1,
    AG_SKINNED = -2,
    AG_BONE_TEXELS = 3, /* the rows of its matrix */
    AG_FIGURE_VERTEX_WORDS = sizeof(ag_figure_vertex) / 4
};

/* An instance that is a rectangle of a texture, put on the target pixel for pixel. */
typedef struct ag_gl_patch {
    GLfloat to[4], from[4]; /* two opposite corners of each */
    GLfloat strength, additive;
    GLfloat finished_record, unused; /* within the page, for a copy with a finish */
} ag_gl_patch;

#define AG_INSTANCE_VECTORS 3

/* Each of the following is one uniform vector, so that one call sets it. A flag is 0 or 1. */

typedef struct ag_gl_target {
    GLfloat half_size[2]; /* of the viewport, in pixels */
    GLfloat is_linear;
    GLfloat nudge; /* in pixels, for pictures that are not filtered */
} ag_gl_target;

/* A store is read row by row as one array of texels. The sprites come first. */
typedef struct ag_gl_page {
    GLint row_shift; /* log2 of the texels in a row */
    GLint first_vertex_texel, first_detail_texel, first_finish_texel;
} ag_gl_page;

typedef struct ag_gl_range {
    GLint first_record, record_count, quads_per_instance, unused;
} ag_gl_range;

typedef struct ag_gl_mode {
    GLint has_details, heeds_additive, writes_depth;
    GLint distorts; /* 0, 1, or this where what lies in front is left out: */
} ag_gl_mode;

#define AG_DISTORTS_IN_DEPTH 2

#define AG_NEAR_SIDES_ONLY 2

typedef struct ag_gl_part {
    GLint wrap[2];    /* each an ag_wrapping */
    GLint first_side; /* 1 to begin with the first record's near side, or AG_NEAR_SIDES_ONLY */
    GLint winding;    /* -1 if front faces come out as back faces, else 1 */
} ag_gl_part;

/* What pieces are drawn on: the cells, or the game's target. */
typedef struct ag_gl_canvas {
    GLfloat half_size[2];
    GLfloat has_cells;
    GLfloat figure_row_shift; /* as a page's */
} ag_gl_canvas;

typedef struct ag_gl_image {
    GLfloat size[2];
    GLfloat last_whole_level, last_frame_level; /* of the mipmaps, for all of the image and for a part of it */
} ag_gl_image;

typedef struct ag_gl_format {
    GLfloat is_straight, is_bottom_up, is_srgb, is_smooth;
} ag_gl_format;

typedef struct ag_gl_place {
    GLfloat origin[2]; /* in the atlas, which is a mixed batch's slot 0 */
    GLfloat slot;
    GLfloat finish; /* of the records that show it: one of the three below */
} ag_gl_place;

enum {
    AG_UNFINISHED,
    AG_FINISHED,
    AG_WITH_NORMAL_MAP /* which is the next material, or the one after a snippet's second */
};

/* A texture with a filter. Shaders have an array of these vectors. */
typedef struct ag_gl_material {
    ag_gl_image image;
    ag_gl_format format;
    ag_gl_place place;
} ag_gl_material;

typedef struct ag_gl_lens {
    GLfloat pixels_per_unit[2]; /* in perspective, at a distance of 1 */
    GLfloat near_plane, has_perspective;
} ag_gl_lens;

typedef struct ag_gl_sun {
    GLfloat to_light[3];
    GLfloat handedness; /* -1 if the camera mirrors */
} ag_gl_sun;

/* How fragments meet the scene. Shaders have an array of these vectors. */
typedef struct ag_gl_meeting {
    GLfloat dividend[4], divisor[4]; /* their products with (pixel, depth, 1) give the distance ahead of the eye */
    GLfloat box[4];                  /* the viewport's first and last pixel */
    ag_gl_lens lens;
    ag_gl_sun sun;
    GLfloat light[4];
    GLfloat ambient[3], has_depth;
} ag_gl_meeting;

#define AG_LAYOUTS_SIZE 8192

/* Writes the GLSL macros that name all these. */
void ag_gl_write_layouts(char text[AG_LAYOUTS_SIZE]);
