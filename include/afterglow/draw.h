/* The draw list: plain data, in the game's coordinates, for gl.h or a renderer of the game's own. */
#ifndef AFTERGLOW_DRAW_H
#define AFTERGLOW_DRAW_H

#include "types.h"

/* Matrices are column-major, as in GL. The view looks along its -z. */
typedef struct ag_camera {
    float view[16], projection[16];
    bool reversed_depth;    /* nearer is greater */
    uint32_t hidden_groups; /* bit n hides the instances of group n */
} ag_camera;

/* Shows the rectangle with these edges. Where y points down, `bottom` is greater than `top`. */
AG_API ag_camera ag_camera_2d(float left, float right, float bottom, float top);

/* +y is up. `fov` is the vertical angle in degrees. */
AG_API ag_camera ag_camera_3d(const float eye[3], const float target[3], float fov, float aspect, float near_plane,
                              float far_plane);

/* How a texel becomes a fragment. With straight colours, all from 0 to 1:
 *     rgb = min(mix(texel.rgb, 1, silhouette) * color.rgb + add, 1);    a = texel.a * color.a
 *     fragment = (rgb * a, a * (1 - additive)) */
typedef struct ag_paint {
    uint8_t color[4];
    uint8_t add[3];
    uint8_t additive;
    uint8_t silhouette;
    uint8_t rotated; /* nonzero: the picture's top left is at the top right of `uv` */
    uint8_t rim;     /* meshes: how strongly edges that turn away decide the opacity and glow */
    uint8_t shade;   /* meshes: how much faces that turn away from the camera darken */
} ag_paint;

/* How a mesh is lit. `facing` is 1 where its surface faces the camera and 0 edge on; edge = (1 - facing^2)^2.
 *     rgb = mix(rgb * (1 - AG_SHADE_DARKNESS * shade * (1 - facing)), 1, AG_RIM_GLOW * rim * edge^2)
 *     a = a * mix(1, edge, rim) */
#define AG_SHADE_DARKNESS 0.8f
#define AG_RIM_GLOW 0.5f

/* 48 bytes. A corner (x, y), from -0.5 to 0.5, is scaled by `size`, turned by `rotation` and laid along the run's
 * axes from `position`. The corner (-0.5, 0.5) shows the picture's top left. */
typedef struct ag_sprite {
    float position[3];
    float rotation; /* degrees, from the first axis towards the second */
    float size[2];  /* negative where mirrored, as the height is for an upright picture where y points down */
    uint16_t uv[4]; /* left, top, right, bottom; 65535 is 1 */
    ag_paint paint;
    uint8_t border[4]; /* 255ths of `uv` known to be transparent, from its left, top, right and bottom */
} ag_sprite;

/* How an item meets the scene, for runs with `has_finish`. Distances are in the game's units. */
typedef struct ag_finish {
    float intensity;     /* multiplies the fragment's linear light */
    float soft;          /* opacity falls to 0 over this distance in front of the scene's depth */
    float near_fade;     /* and over this distance before the near plane */
    float depth_bias;    /* its depth is that of a place so much nearer the eye */
    float distortion;    /* for AG_BLEND_DISTORT */
    float lit;           /* how far the scene's light multiplies it, from 0 to 1 */
    float next_share;    /* a sprite's texel is mixed by this much with that of the flipbook's next frame, */
    uint16_t next_uv[2]; /* which is `uv` moved to this left and top */
} ag_finish;

/* What some sprites, and all mesh instances, have beside their ag_sprite. A mesh's vertex is placed like a corner,
 * plus its z times `depth` along cross(right, up).
 * A point of a sprite, from 0 to 1 from its top left, or a mesh's uv, shows this point of the sprite's `uv`:
 *     fract(point * tiles + scroll)
 * Along an axis where `tiles` is 0, a mesh has 1 tile, and a sprite neither repeats nor scrolls. */
typedef struct ag_detail {
    float right[3], depth;
    float up[3];
    int32_t capture; /* of a record of AG_RUN_CAPTURES: its place among the list's `captures` */
    float params[4]; /* for the run's shader snippet */
    float scroll[2], tiles[2];
    ag_finish finish;
} ag_detail;

/* A corner of a ribbon's triangle. u runs along the ribbon and repeats; v runs across it, from 0 to 1.
 * Only `indices` tell how vertices join. Triangles may face either way, and two runs may share vertices. */
typedef struct ag_vertex {
    float position[3], uv[2];
    ag_paint paint;
    float params[4];
} ag_vertex;

typedef enum ag_run_kind {
    AG_RUN_SPRITES, /* `first` and `count` are of `sprites` */
    AG_RUN_MESHES,  /* likewise; each is an instance of `mesh` */
    AG_RUN_STRIPS,  /* `first` and `count` are of `indices`, three to a triangle */
    AG_RUN_CAPTURES /* of `sprites`, with details. Each is a copy of a capture: a figure's points are placed as a mesh's
                     * vertices are, and a picture is shown as a sprite shows a texture */
} ag_run_kind;

typedef enum ag_axes {
    AG_AXES_WORLD,  /* +x and +y */
    AG_AXES_CAMERA, /* the view's right and up */
    AG_AXES_DETAIL  /* each sprite's own, in `details` at the same index */
} ag_axes;

/* Normal and additive runs blend alike, since ag_paint.additive tells them apart, and can share a draw call. */
typedef enum ag_blend {
    AG_BLEND_NORMAL,
    AG_BLEND_ADDITIVE,
    AG_BLEND_MULTIPLY,
    AG_BLEND_SCREEN,
    AG_BLEND_SUBTRACT,
    AG_BLEND_DISTORT /* shows the scene from distortion * (2 * rg - 1) * a to the right and above, and paints nothing */
} ag_blend;

/* Neighbouring items of one element. Each run's range follows on from the last that used the same array. */
typedef struct ag_run {
    ag_run_kind kind;
    int first, count;
    float order;
    ag_axes axes;
    ag_blend blend;
    ag_asset texture, mesh, shader, shader_texture, normal_map; /* each may be none */
    bool smooth; /* filter the texture; otherwise use the nearest texel */
    bool depth_test, depth_write;
    bool plain;       /* a hint for a cheaper shader: each record's `uv` is all of the texture, and `border` and all of
                       * `paint` but `color` and `additive` are 0 */
    bool has_parts;   /* sprites and pictures: neighbours with the same `rim` and `shade`, not both 0, are parts of one
                       * copy, also from one such run to the next. It should show as one layer, no denser where they
                       * overlap */
    bool is_copy;     /* meshes: each record is a copy of a pose, and should show only its nearest surface */
    bool front_only;  /* meshes: leave out the faces that point away from the camera */
    bool has_finish;  /* in `details`, and the run has AG_AXES_DETAIL; or for strips in `finishes` */
    ag_effect effect; /* none for the game's own sprites */
    const char *element; /* its name; "" for those */
} ag_run;

/* A character as it was when a copy was made of it. Its content never changes, so a renderer can upload it once. */
typedef struct ag_capture {
    uint64_t serial;         /* differs for each content that a world has had; 0 for a free place */
    ag_figure figure;        /* its meshes name their own textures. Or with no meshes and no batches, a picture: */
    ag_asset texture;        /* a `redrawn` one. The renderer copies this part of it when it first meets the capture */
    float uv[4];             /* the records that show it have the same */
    float least[3], most[3]; /* a box around the figure */
} ag_capture;

typedef struct ag_draw_list {
    ag_camera camera;
    const ag_run *runs; /* in drawing order, so by rising `order` */
    const ag_sprite *sprites;
    const ag_detail *details;
    const ag_vertex *vertices;
    const uint32_t *indices;
    int run_count, sprite_count, vertex_count, index_count;
    uint64_t serial;            /* differs for each list that a world builds, so that a renderer can upload it once */
    const ag_capture *captures; /* all that the world keeps, whether they show or not */
    int capture_count;
    const ag_finish *finishes; /* beside `vertices`; NULL unless a run of strips has them */
} ag_draw_list;

/* Lists what the camera can see, and changes nothing in the world. With a NULL camera nothing is culled or sorted
 * by depth. Never returns NULL. The list is valid until the next one is built, or an effect is reloaded or unloaded. */
AG_API const ag_draw_list *ag_build_draw_list(ag_world *world, const ag_camera *camera);

/* The same for a game with a fixed tick: the world as it was at that share, from 0 to 1, of the way through the last
 * update. Call it before setting the poses for the next. */
AG_API const ag_draw_list *ag_build_draw_list_between(ag_world *world, const ag_camera *camera, float share);

/* ---- The game's own sprites, sorted among the effects ---- */

#define AG_MAX_GAME_SPRITES 262144 /* for one list */

/* It shows just as an afterimage of its pose would. The pose's `orientation` is ignored. */
typedef struct ag_game_sprite {
    ag_pose pose;
    uint32_t color; /* 0xRRGGBBAA, which multiplies the picture. 0 counts as white, not as clear black */
    bool smooth;    /* filter the texture; otherwise use the nearest texel */
    bool is_3d;     /* as in a 3D effect: it faces the camera, is tested against depth and is sorted by depth */
} ag_game_sprite;

/* Copies sprites for the next draw list, which culls them and uses them up. At one order they draw before the effects,
 * as they were added. They are in no snapshot. One with a bad number, a stale texture or a mesh is left out, and the
 * call then returns false. */
AG_API bool ag_add_sprites(ag_world *world, const ag_game_sprite *sprites, int count);

/* ---- Batches: the runs that share a draw call ---- */

/* A change of texture, of its filter or of blend always ends a batch, except that normal and additive count as one
 * blend. These flags add what else a renderer cannot change within a draw call. */
enum {
    AG_SPLIT_RECORDS = 1, /* it draws records as they lie: another kind, axes, mesh, snippet, normal map or depth mode,
                             a change in `has_finish`, or a gap */
    AG_SPLIT_MODES = 2,   /* it hands `blend` and `smooth` on as they are: any change in either */
    AG_SPLIT_ORDERS = 4   /* another `order` */
};

/* How much of ag_paint and ag_detail a shader must heed. */
typedef enum ag_shading {
    AG_SHADING_FULL,   /* all of them */
    AG_SHADING_SIMPLE, /* sprites with no details, snippet or depth writes: one texture lookup, painted */
    AG_SHADING_PLAIN   /* such sprites, of `plain` runs: the lookup times a colour */
} ag_shading;

typedef struct ag_batch {
    int run_count;
    int count;          /* the sum of theirs. With AG_SPLIT_RECORDS, one range from the first run's `first` */
    ag_shading shading; /* the cheapest that draws them all */
} ag_batch;

/* The longest batch that begins with the first of these runs, which can be any part of a list or the game's own.
 * It has at least one run, unless there are none. */
AG_API ag_batch ag_find_batch(const ag_run *runs, int run_count, unsigned splits);

/* ---- For renderers without shaders, such as SDL_RenderGeometry ---- */

/* Laid out as SDL2's SDL_Vertex. */
typedef struct ag_flat_vertex {
    float position[2]; /* pixels from the target's top left */
    uint8_t color[4];  /* straight alpha */
    float uv[2];       /* from 0 to 1, for the texture as it is stored */
} ag_flat_vertex;

typedef struct ag_flat_batch {
    const ag_flat_vertex *vertices;
    const int *indices;
    int vertex_count, index_count;
    float order;
    ag_asset texture;
    ag_blend blend;
    bool smooth;
} ag_flat_batch;

/* Expands the last draw list to triangles on a target of that many pixels. Valid until the next call. */
AG_API const ag_flat_batch *ag_build_triangles(ag_world *world, float width, float height, int *batch_count);

/* ---- For renderers that live beside a world ---- */

AG_API ag_allocator ag_get_allocator(const ag_world *world);

/* Passes a report about a file, such as a snippet that does not compile, to whoever hears of reloads. */
AG_API void ag_report(ag_world *world, const ag_error *report);

#endif
