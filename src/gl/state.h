/* The game's GL state: saved, set to what the renderer assumes, and put back. A query may have to wait for the driver,
 * so each part of the state is borrowed only when it is first needed. */
#pragma once

#include "queries.h"

#include <afterglow/draw.h>

/* The most textures that one draw call shows. */
#define AG_MOST_SLOTS 8

enum {
    AG_UNIT_RECORDS,
    AG_UNIT_SLOTS,                       /* and one more for each further slot */
    AG_UNIT_FIGURES = AG_UNIT_SLOTS + 3, /* a piece has three slots at most */
    AG_UNIT_SCENE_COLOR = AG_UNIT_SLOTS + AG_MOST_SLOTS,
    AG_UNIT_SCENE_DEPTH,
    AG_UNIT_COUNT
};

/* The parts of the state, as bits. */
typedef enum ag_gl_need {
    AG_NEED_BINDINGS = 1, /* the program, the vertex array and the active unit */
    AG_NEED_ARRAY_BUFFER = 2,
    AG_NEED_UNPACKING = 4,
    AG_NEED_PIPELINE = 8, /* all that decides how a triangle reaches the target, but depth */
    AG_NEED_DEPTH = 16,
    AG_NEED_UNIT = 32 /* shifted by the unit's number */
} ag_gl_need;

#define AG_MOST_SETTINGS 32

typedef struct ag_gl_unit {
    GLuint texture, sampler;
} ag_gl_unit;

/* What goes back at the end. */
typedef struct ag_gl_saved {
    GLint program, vertex_array, active_texture, array_buffer, unpack_buffer;
    ag_gl_unit units[AG_UNIT_COUNT];
    GLint settings[AG_MOST_SETTINGS];
    GLboolean blend, depth_mask;
    GLint depth_function, polygon_mode[2];
    GLint blending[6];
    GLboolean color_masks[AG_DRAW_BUFFERS][4];
} ag_gl_saved;

/* A visit lasts for one call of the game's, or from its ag_gl_begin to its ag_gl_end. */
typedef struct ag_gl_guest {
    const GladGLContext *api;
    ag_gl_profile profile;
    int max_draw_buffers;
    ag_gl_colors colors; /* what the game says of its target */

    bool is_held; /* the visit outlasts the call */
    bool asks;    /* for the state, and does not just put back GL's defaults */
    unsigned borrowed;
    ag_gl_saved saved;
    ag_gl_surface surface; /* with no draw buffers until it has been asked for */
    GLint front_face;      /* likewise 0; only meshes ask */

    /* The game may change anything between calls, so these hold for one. */
    unsigned ready;
    ag_gl_unit units[AG_UNIT_COUNT];
    int active_unit;
    bool tests_depth;
} ag_gl_guest;

ag_gl_guest ag_gl_make_guest(const GladGLContext *api, ag_gl_profile profile);

/* These two enclose all that a call does to GL. */
void ag_gl_enter(ag_gl_guest *guest);
void ag_gl_leave(ag_gl_guest *guest);

/* Makes one visit of all calls up to the release. */
void ag_gl_hold(ag_gl_guest *guest, bool asks);
void ag_gl_release(ag_gl_guest *guest);

/* Call it before changing or relying on that part. The functions below borrow what they change. */
void ag_gl_borrow(ag_gl_guest *guest, ag_gl_need need);

void ag_gl_bind_unit(ag_gl_guest *guest, int unit, ag_gl_unit wanted);

/* Binds the texture for writing, in place of the records. */
void ag_gl_edit_texture(ag_gl_guest *guest, GLuint texture);

/* For one that a unit may hold, so that the next texture with its name is not taken to be bound. */
void ag_gl_delete_texture(ag_gl_guest *guest, GLuint texture);

/* ag_paint.additive tells normal from additive, item by item. */
static inline ag_blend ag_gl_blend_of(const ag_run *run) {
    /* With no branch, since sorted runs take turns between the two at random. */
    _Static_assert(AG_BLEND_NORMAL == AG_BLEND_ADDITIVE - 1, "normal comes just before additive");
    return (ag_blend)(run->blend - (run->blend == AG_BLEND_ADDITIVE));
}

void ag_gl_set_blend(ag_gl_guest *guest, ag_blend blend);
void ag_gl_set_overwriting(ag_gl_guest *guest); /* in place of a blend */
void ag_gl_set_depth(ag_gl_guest *guest, bool test, bool write, bool reversed);

/* What drawing to a target of the renderer's own changes. It goes back before the next draw on the game's. */
typedef struct ag_gl_detour {
    GLint framebuffer, scissor[4];
    bool scissors;
} ag_gl_detour;

ag_gl_detour ag_gl_begin_detour(ag_gl_guest *guest, GLuint framebuffer);
void ag_gl_end_detour(ag_gl_guest *guest, const ag_gl_detour *detour);

const ag_gl_surface *ag_gl_find_surface(ag_gl_guest *guest);
bool ag_gl_front_is_clockwise(ag_gl_guest *guest);
