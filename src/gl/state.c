#include "state.h"

#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The compatibility profile's names, which a core header lacks. */
#define ALPHA_TEST 0x0BC0
#define POLYGON_STIPPLE 0x0B42

#define ON_DESKTOP (AG_PROFILE_CORE | AG_PROFILE_COMPATIBILITY)
#define EVERYWHERE (AG_PROFILE_ES | ON_DESKTOP)

#define UNKNOWN (~0u)

/* A number that unpacking reads, or else a switch. */
typedef struct setting {
    GLenum name;
    ag_gl_need need;
    unsigned profiles;
} setting;

static const setting settings[] = {
    {GL_DEPTH_TEST, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_CULL_FACE, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_DITHER, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_POLYGON_OFFSET_FILL, AG_NEED_DEPTH, EVERYWHERE},
    {GL_RASTERIZER_DISCARD, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_SAMPLE_COVERAGE, AG_NEED_PIPELINE, EVERYWHERE},
    {GL_COLOR_LOGIC_OP, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_POLYGON_SMOOTH, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_PRIMITIVE_RESTART, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_SAMPLE_ALPHA_TO_ONE, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_SAMPLE_MASK, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE0, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE1, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE2, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE3, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE4, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE5, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE6, AG_NEED_PIPELINE, ON_DESKTOP},
    {GL_CLIP_DISTANCE7, AG_NEED_PIPELINE, ON_DESKTOP},
    {ALPHA_TEST, AG_NEED_PIPELINE, AG_PROFILE_COMPATIBILITY},
    {POLYGON_STIPPLE, AG_NEED_PIPELINE, AG_PROFILE_COMPATIBILITY},
    {GL_UNPACK_ALIGNMENT, AG_NEED_UNPACKING, EVERYWHERE},
    {GL_UNPACK_ROW_LENGTH, AG_NEED_UNPACKING, EVERYWHERE},
    {GL_UNPACK_SKIP_ROWS, AG_NEED_UNPACKING, EVERYWHERE},
    {GL_UNPACK_SKIP_PIXELS, AG_NEED_UNPACKING, EVERYWHERE},
    {GL_UNPACK_SWAP_BYTES, AG_NEED_UNPACKING, ON_DESKTOP},
};

_Static_assert(COUNT_OF(settings) <= AG_MOST_SETTINGS, "each setting can be saved");

static const GLenum blending_names[6] = {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA, GL_BLEND_SRC_RGB,
                                         GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,      GL_BLEND_DST_ALPHA};

static const GLboolean all_colors[4] = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE}, no_colors[4] = {GL_FALSE};

/* ---- Setting ---- */

static void set_switch(const GladGLContext *api, GLenum name, bool on) {
    (on ? api->Enable : api->Disable)(name);
}

/* Where GL keeps state for each draw buffer, the plain calls would overwrite that of all of them. */
static void set_blend_switch(const GladGLContext *api, bool on) {
    if (api->Enablei)
        (on ? api->Enablei : api->Disablei)(GL_BLEND, 0);
    else
        set_switch(api, GL_BLEND, on);
}

static void set_blending(const GladGLContext *api, const GLint values[6]) {
    const GLenum *v = (const GLenum *)values;
    if (api->BlendFuncSeparatei) {
        api->BlendEquationSeparatei(0, v[0], v[1]);
        api->BlendFuncSeparatei(0, v[2], v[3], v[4], v[5]);
    } else {
        api->BlendEquationSeparate(v[0], v[1]);
        api->BlendFuncSeparate(v[2], v[3], v[4], v[5]);
    }
}

static void set_color_mask(const GladGLContext *api, int buffer, const GLboolean mask[4]) {
    if (api->ColorMaski)
        api->ColorMaski((GLuint)buffer, mask[0], mask[1], mask[2], mask[3]);
    else
        api->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

static bool is_part_of(const ag_gl_guest *guest, const setting *s, unsigned needs) {
    return s->need & needs && s->profiles & guest->profile;
}

static GLint wanted_value(const setting *s) {
    return s->name == GL_UNPACK_ALIGNMENT ? 4 : 0;
}

static void set_value(const GladGLContext *api, const setting *s, GLint value) {
    if (s->need == AG_NEED_UNPACKING)
        api->PixelStorei(s->name, value);
    else
        set_switch(api, s->name, value);
}

static bool has_all_colors(const GLboolean mask[4]) {
    return memcmp(mask, all_colors, sizeof all_colors) == 0;
}

static bool fills_polygons(const ag_gl_saved *saved) {
    return saved->polygon_mode[0] == GL_FILL && saved->polygon_mode[1] == GL_FILL;
}

static void activate(ag_gl_guest *guest, int unit) {
    if (unit != guest->active_unit)
        guest->api->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    guest->active_unit = unit;
}

/* ---- Saving and putting back ---- */

static void assume_defaults(ag_gl_saved *saved) {
    *saved = (ag_gl_saved){.active_texture = GL_TEXTURE0,
                           .depth_mask = GL_TRUE,
                           .depth_function = GL_LESS,
                           .polygon_mode = {GL_FILL, GL_FILL},
                           .blending = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ZERO, GL_ONE, GL_ZERO}};
    memset(saved->color_masks, GL_TRUE, sizeof saved->color_masks);
    for (int i = 0; i < COUNT_OF(settings); i++)
        saved->settings[i] = settings[i].name == GL_DITHER ? GL_TRUE : wanted_value(&settings[i]);
}

static void save_pipeline(ag_gl_guest *guest) {
    const GladGLContext *api = guest->api;
    ag_gl_saved *saved = &guest->saved;
    saved->blend = api->IsEnabled(GL_BLEND);
    for (int i = 0; i < COUNT_OF(blending_names); i++)
        saved->blending[i] = ag_gl_integer(api, blending_names[i]);
    api->GetBooleanv(GL_COLOR_WRITEMASK, saved->color_masks[0]);
    for (int i = 1; i < ag_gl_find_surface(guest)->draw_buffers; i++)
        api->GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, saved->color_masks[i]);
    if (guest->profile != AG_PROFILE_ES)
        api->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
}

static void save(ag_gl_guest *guest, ag_gl_need need) {
    const GladGLContext *api = guest->api;
    ag_gl_saved *saved = &guest->saved;
    for (int i = 0; i < COUNT_OF(settings); i++)
        if (is_part_of(guest, &settings[i], need))
            saved->settings[i] =
                need == AG_NEED_UNPACKING ? ag_gl_integer(api, settings[i].name) : api->IsEnabled(settings[i].name);
    if (need == AG_NEED_BINDINGS) {
        saved->program = ag_gl_integer(api, GL_CURRENT_PROGRAM);
        saved->vertex_array = ag_gl_integer(api, GL_VERTEX_ARRAY_BINDING);
        saved->active_texture = ag_gl_integer(api, GL_ACTIVE_TEXTURE);
        guest->active_unit = saved->active_texture - GL_TEXTURE0;
    } else if (need == AG_NEED_ARRAY_BUFFER) {
        saved->array_buffer = ag_gl_integer(api, GL_ARRAY_BUFFER_BINDING);
    } else if (need == AG_NEED_UNPACKING) {
        saved->unpack_buffer = ag_gl_integer(api, GL_PIXEL_UNPACK_BUFFER_BINDING);
    } else if (need == AG_NEED_PIPELINE) {
        save_pipeline(guest);
    } else {
        saved->depth_function = ag_gl_integer(api, GL_DEPTH_FUNC);
        api->GetBooleanv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    }
}

/* What has only just been saved is known, and need not be set if it is right already. */
static void prepare(ag_gl_guest *guest, ag_gl_need need, bool is_known) {
    const GladGLContext *api = guest->api;
    const ag_gl_saved *saved = &guest->saved;
    for (int i = 0; i < COUNT_OF(settings); i++)
        if (is_part_of(guest, &settings[i], need) && !(is_known && saved->settings[i] == wanted_value(&settings[i])))
            set_value(api, &settings[i], wanted_value(&settings[i]));
    if (need == AG_NEED_UNPACKING && !(is_known && saved->unpack_buffer == 0))
        api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (need != AG_NEED_PIPELINE)
        return;
    if (!(is_known && saved->blend))
        set_blend_switch(api, true);
    if (!(is_known && has_all_colors(saved->color_masks[0])))
        set_color_mask(api, 0, all_colors);
    /* The shaders have one output, so further draw buffers are masked to keep them from undefined values. */
    for (int i = 1; i < ag_gl_find_surface(guest)->draw_buffers; i++)
        set_color_mask(api, i, no_colors);
    if (guest->profile != AG_PROFILE_ES && !(is_known && fills_polygons(saved)))
        api->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static void put_back_pipeline(const ag_gl_guest *guest) {
    const GladGLContext *api = guest->api;
    const ag_gl_saved *saved = &guest->saved;
    if (!fills_polygons(saved)) {
        api->PolygonMode(GL_FRONT_AND_BACK, (GLenum)saved->polygon_mode[0]);
        if (guest->profile == AG_PROFILE_COMPATIBILITY)
            api->PolygonMode(GL_BACK, (GLenum)saved->polygon_mode[1]);
    }
    for (int i = has_all_colors(saved->color_masks[0]) ? 1 : 0; i < guest->surface.draw_buffers; i++)
        set_color_mask(api, i, saved->color_masks[i]);
    set_blending(api, saved->blending);
    if (!saved->blend)
        set_blend_switch(api, false);
}

static void put_back_bindings(ag_gl_guest *guest) {
    const GladGLContext *api = guest->api;
    const ag_gl_saved *saved = &guest->saved;
    for (int unit = AG_UNIT_COUNT - 1; unit >= 0; unit--) {
        if (guest->borrowed & (unsigned)AG_NEED_UNIT << unit) {
            activate(guest, unit);
            api->BindTexture(GL_TEXTURE_2D, saved->units[unit].texture);
            api->BindSampler((GLuint)unit, saved->units[unit].sampler);
        }
    }
    activate(guest, saved->active_texture - GL_TEXTURE0);
    api->BindVertexArray((GLuint)saved->vertex_array);
    /* A program that the game deleted while it was in use has gone by now. */
    api->UseProgram(saved->program && api->IsProgram((GLuint)saved->program) ? (GLuint)saved->program : 0);
}

static void put_back(ag_gl_guest *guest) {
    const GladGLContext *api = guest->api;
    const ag_gl_saved *saved = &guest->saved;
    if (guest->borrowed & AG_NEED_DEPTH) {
        api->Disable(GL_DEPTH_TEST);
        api->DepthMask(saved->depth_mask);
        api->DepthFunc((GLenum)saved->depth_function);
    }
    for (int i = 0; i < COUNT_OF(settings); i++)
        if (is_part_of(guest, &settings[i], guest->borrowed) && saved->settings[i] != wanted_value(&settings[i]))
            set_value(api, &settings[i], saved->settings[i]);
    if (guest->borrowed & AG_NEED_PIPELINE)
        put_back_pipeline(guest);
    if (saved->unpack_buffer)
        api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)saved->unpack_buffer);
    if (guest->borrowed & AG_NEED_ARRAY_BUFFER)
        api->BindBuffer(GL_ARRAY_BUFFER, (GLuint)saved->array_buffer);
    if (guest->borrowed & AG_NEED_BINDINGS)
        put_back_bindings(guest);
}

/* ---- Visits ---- */

ag_gl_guest ag_gl_make_guest(const GladGLContext *api, ag_gl_profile profile) {
    return (ag_gl_guest){.api = api,
                         .profile = profile,
                         .max_draw_buffers = api->ColorMaski ? ag_gl_integer(api, GL_MAX_DRAW_BUFFERS) : 1};
}

static void begin_visit(ag_gl_guest *guest, bool is_held, bool asks) {
    guest->is_held = is_held;
    guest->asks = asks;
    guest->borrowed = 0;
    guest->surface.draw_buffers = 0;
    guest->front_face = 0;
    assume_defaults(&guest->saved);
}

void ag_gl_enter(ag_gl_guest *guest) {
    if (!guest->is_held)
        begin_visit(guest, false, true);
    guest->ready = 0;
    guest->active_unit = -1;
    guest->tests_depth = false;
    for (int unit = 0; unit < AG_UNIT_COUNT; unit++)
        guest->units[unit] = (ag_gl_unit){UNKNOWN, UNKNOWN};
    ag_gl_borrow(guest, AG_NEED_BINDINGS);
}

void ag_gl_leave(ag_gl_guest *guest) {
    if (!guest->is_held)
        put_back(guest);
    guest->active_unit = -1;
}

void ag_gl_hold(ag_gl_guest *guest, bool asks) {
    ag_gl_release(guest);
    begin_visit(guest, true, asks);
}

void ag_gl_release(ag_gl_guest *guest) {
    if (guest->is_held)
        put_back(guest);
    guest->is_held = false;
}

/* True if the part is new to this visit and is to be saved. */
static bool claim(ag_gl_guest *guest, unsigned need) {
    bool is_new = !(guest->borrowed & need);
    guest->borrowed |= need;
    return is_new && guest->asks;
}

void ag_gl_borrow(ag_gl_guest *guest, ag_gl_need need) {
    if (guest->ready & need)
        return;
    guest->ready |= need;
    bool saves = claim(guest, need);
    if (saves)
        save(guest, need);
    prepare(guest, need, saves);
}

static void borrow_unit(ag_gl_guest *guest, int unit) {
    if (!claim(guest, (unsigned)AG_NEED_UNIT << unit))
        return;
    activate(guest, unit);
    guest->saved.units[unit] = (ag_gl_unit){(GLuint)ag_gl_integer(guest->api, GL_TEXTURE_BINDING_2D),
                                            (GLuint)ag_gl_integer(guest->api, GL_SAMPLER_BINDING)};
}

void ag_gl_bind_unit(ag_gl_guest *guest, int unit, ag_gl_unit wanted) {
    borrow_unit(guest, unit);
    if (wanted.texture != guest->units[unit].texture) {
        activate(guest, unit);
        guest->api->BindTexture(GL_TEXTURE_2D, wanted.texture);
    }
    if (wanted.sampler != guest->units[unit].sampler)
        guest->api->BindSampler((GLuint)unit, wanted.sampler);
    guest->units[unit] = wanted;
}

/* It binds whatever is known of the unit, since a new texture may have the name of a deleted one. */
void ag_gl_edit_texture(ag_gl_guest *guest, GLuint texture) {
    ag_gl_borrow(guest, AG_NEED_UNPACKING);
    borrow_unit(guest, AG_UNIT_RECORDS);
    activate(guest, AG_UNIT_RECORDS);
    guest->api->BindTexture(GL_TEXTURE_2D, texture);
    guest->units[AG_UNIT_RECORDS].texture = texture;
}

void ag_gl_delete_texture(ag_gl_guest *guest, GLuint texture) {
    guest->api->DeleteTextures(1, &texture);
    for (int unit = 0; unit < AG_UNIT_COUNT; unit++)
        if (guest->units[unit].texture == texture)
            guest->units[unit].texture = UNKNOWN;
}

void ag_gl_set_blend(ag_gl_guest *guest, ag_blend blend) {
    static const GLint blends[][6] = {
        [AG_BLEND_NORMAL] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [AG_BLEND_MULTIPLY] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [AG_BLEND_SCREEN] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE},
        [AG_BLEND_SUBTRACT] = {GL_FUNC_REVERSE_SUBTRACT, GL_FUNC_ADD, GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [AG_BLEND_DISTORT] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
    };
    ag_gl_borrow(guest, AG_NEED_PIPELINE);
    set_blending(guest->api, blends[blend]);
}

void ag_gl_set_overwriting(ag_gl_guest *guest) {
    ag_gl_borrow(guest, AG_NEED_PIPELINE);
    set_blending(guest->api, (const GLint[]){GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ZERO, GL_ONE, GL_ZERO});
}

void ag_gl_set_depth(ag_gl_guest *guest, bool test, bool write, bool reversed) {
    GLenum nearer = reversed ? GL_GEQUAL : GL_LEQUAL;
    ag_gl_borrow(guest, AG_NEED_PIPELINE);
    if (test || write) {
        ag_gl_borrow(guest, AG_NEED_DEPTH);
        guest->api->DepthFunc(test ? nearer : GL_ALWAYS);
        guest->api->DepthMask(write);
    }
    if (guest->tests_depth != (test || write))
        set_switch(guest->api, GL_DEPTH_TEST, test || write);
    guest->tests_depth = test || write;
}

/* The game's stencil test needs no care, since it passes where a target has no stencil. */
ag_gl_detour ag_gl_begin_detour(ag_gl_guest *guest, GLuint framebuffer) {
    const GladGLContext *api = guest->api;
    ag_gl_borrow(guest, AG_NEED_PIPELINE); /* this asks about the game's target, while that is still bound */
    ag_gl_detour detour = {.framebuffer = ag_gl_integer(api, GL_DRAW_FRAMEBUFFER_BINDING),
                           .scissors = api->IsEnabled(GL_SCISSOR_TEST)};
    api->GetIntegerv(GL_SCISSOR_BOX, detour.scissor);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    api->Enable(GL_SCISSOR_TEST);
    return detour;
}

void ag_gl_end_detour(ag_gl_guest *guest, const ag_gl_detour *detour) {
    const GladGLContext *api = guest->api;
    const GLint *viewport = ag_gl_find_surface(guest)->viewport, *scissor = detour->scissor;
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)detour->framebuffer);
    api->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    api->Scissor(scissor[0], scissor[1], scissor[2], scissor[3]);
    set_switch(api, GL_SCISSOR_TEST, detour->scissors);
}

const ag_gl_surface *ag_gl_find_surface(ag_gl_guest *guest) {
    if (guest->surface.draw_buffers == 0)
        guest->surface = ag_gl_ask_surface(guest->api, guest->profile, guest->max_draw_buffers, guest->colors);
    return &guest->surface;
}

bool ag_gl_front_is_clockwise(ag_gl_guest *guest) {
    if (!guest->front_face)
        guest->front_face = ag_gl_integer(guest->api, GL_FRONT_FACE);
    return guest->front_face == GL_CW;
}
