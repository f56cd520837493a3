#include "state.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The compatibility profile's names, which a core header lacks. */
#define ALPHA_TEST 0x0BC0
#define POLYGON_STIPPLE 0x0B42

#define ON_DESKTOP (AG_PROFILE_CORE | AG_PROFILE_COMPATIBILITY)
#define EVERYWHERE (AG_PROFILE_ES | ON_DESKTOP)

/* All are off while the renderer draws. */
static const struct {
    GLenum name;
    unsigned profiles;
} switches[] = {
    {GL_CULL_FACE, EVERYWHERE},
    {GL_DITHER, EVERYWHERE},
    {GL_POLYGON_OFFSET_FILL, EVERYWHERE},
    {GL_RASTERIZER_DISCARD, EVERYWHERE},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, EVERYWHERE},
    {GL_SAMPLE_COVERAGE, EVERYWHERE},
    {GL_COLOR_LOGIC_OP, ON_DESKTOP},
    {GL_POLYGON_SMOOTH, ON_DESKTOP},
    {GL_PRIMITIVE_RESTART, ON_DESKTOP},
    {GL_SAMPLE_ALPHA_TO_ONE, ON_DESKTOP},
    {GL_SAMPLE_MASK, ON_DESKTOP},
    {GL_CLIP_DISTANCE0, ON_DESKTOP},
    {GL_CLIP_DISTANCE1, ON_DESKTOP},
    {GL_CLIP_DISTANCE2, ON_DESKTOP},
    {GL_CLIP_DISTANCE3, ON_DESKTOP},
    {GL_CLIP_DISTANCE4, ON_DESKTOP},
    {GL_CLIP_DISTANCE5, ON_DESKTOP},
    {GL_CLIP_DISTANCE6, ON_DESKTOP},
    {GL_CLIP_DISTANCE7, ON_DESKTOP},
    {ALPHA_TEST, AG_PROFILE_COMPATIBILITY},
    {POLYGON_STIPPLE, AG_PROFILE_COMPATIBILITY},
};

static const struct {
    GLenum name;
    GLint wanted;
    unsigned profiles;
} unpacking[] = {
    {GL_UNPACK_ALIGNMENT, 4, EVERYWHERE},   {GL_UNPACK_ROW_LENGTH, 0, EVERYWHERE}, {GL_UNPACK_SKIP_ROWS, 0, EVERYWHERE},
    {GL_UNPACK_SKIP_PIXELS, 0, EVERYWHERE}, {GL_UNPACK_SWAP_BYTES, 0, ON_DESKTOP},
};

static const GLenum blending_names[6] = {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA, GL_BLEND_SRC_RGB,
                                         GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,      GL_BLEND_DST_ALPHA};

GLint ag_gl_integer(const GladGLContext *api, GLenum name) {
    GLint value = 0;
    api->GetIntegerv(name, &value);
    return value;
}

void ag_gl_borrow_bindings(const GladGLContext *api, ag_gl_profile profile, ag_gl_bindings *saved) {
    saved->program = ag_gl_integer(api, GL_CURRENT_PROGRAM);
    saved->vertex_array = ag_gl_integer(api, GL_VERTEX_ARRAY_BINDING);
    saved->array_buffer = ag_gl_integer(api, GL_ARRAY_BUFFER_BINDING);
    saved->unpack_buffer = ag_gl_integer(api, GL_PIXEL_UNPACK_BUFFER_BINDING);
    saved->active_texture = ag_gl_integer(api, GL_ACTIVE_TEXTURE);
    for (GLenum unit = 0; unit < AG_UNIT_COUNT; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        saved->textures[unit] = ag_gl_integer(api, GL_TEXTURE_BINDING_2D);
        saved->samplers[unit] = ag_gl_integer(api, GL_SAMPLER_BINDING);
    }
    api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < COUNT_OF(unpacking); i++) {
        if (!(unpacking[i].profiles & profile))
            continue;
        saved->unpack[i] = ag_gl_integer(api, unpacking[i].name);
        api->PixelStorei(unpacking[i].name, unpacking[i].wanted);
    }
}

void ag_gl_return_bindings(const GladGLContext *api, ag_gl_profile profile, const ag_gl_bindings *saved) {
    for (int i = 0; i < COUNT_OF(unpacking); i++)
        if (unpacking[i].profiles & profile)
            api->PixelStorei(unpacking[i].name, saved->unpack[i]);
    for (GLenum unit = 0; unit < AG_UNIT_COUNT; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        api->BindTexture(GL_TEXTURE_2D, (GLuint)saved->textures[unit]);
        api->BindSampler(unit, (GLuint)saved->samplers[unit]);
    }
    api->ActiveTexture((GLenum)saved->active_texture);
    api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)saved->unpack_buffer);
    api->BindVertexArray((GLuint)saved->vertex_array);
    api->BindBuffer(GL_ARRAY_BUFFER, (GLuint)saved->array_buffer);
    /* A program that the game deleted while it was in use has gone by now. */
    api->UseProgram(api->IsProgram((GLuint)saved->program) ? (GLuint)saved->program : 0);
}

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

/* The shaders have one output, so further draw buffers are masked to keep them from undefined values. */
static void borrow_color_masks(const GladGLContext *api, ag_gl_pipeline *saved) {
    static const GLboolean all[4] = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE}, none[4] = {GL_FALSE};
    int buffers = api->ColorMaski ? ag_gl_integer(api, GL_MAX_DRAW_BUFFERS) : 1;
    saved->draw_buffers = 1;
    for (int i = 1; i < buffers && i < AG_DRAW_BUFFERS; i++)
        if (ag_gl_integer(api, GL_DRAW_BUFFER0 + (GLenum)i) != GL_NONE)
            saved->draw_buffers = i + 1;
    api->GetBooleanv(GL_COLOR_WRITEMASK, saved->color_masks[0]);
    set_color_mask(api, 0, all);
    for (int i = 1; i < saved->draw_buffers; i++) {
        api->GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, saved->color_masks[i]);
        set_color_mask(api, i, none);
    }
}

void ag_gl_borrow_pipeline(const GladGLContext *api, ag_gl_profile profile, ag_gl_pipeline *saved) {
    saved->switches = 0;
    for (int i = 0; i < COUNT_OF(switches); i++) {
        if (switches[i].profiles & profile && api->IsEnabled(switches[i].name)) {
            saved->switches |= 1u << i;
            api->Disable(switches[i].name);
        }
    }
    saved->blend = api->IsEnabled(GL_BLEND);
    set_blend_switch(api, true);
    for (int i = 0; i < COUNT_OF(blending_names); i++)
        saved->blending[i] = ag_gl_integer(api, blending_names[i]);
    saved->depth_test = api->IsEnabled(GL_DEPTH_TEST);
    saved->depth_function = ag_gl_integer(api, GL_DEPTH_FUNC);
    api->GetBooleanv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    borrow_color_masks(api, saved);
    if (profile != AG_PROFILE_ES) {
        api->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
        api->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}

void ag_gl_return_pipeline(const GladGLContext *api, ag_gl_profile profile, const ag_gl_pipeline *saved) {
    if (profile != AG_PROFILE_ES)
        api->PolygonMode(GL_FRONT_AND_BACK, (GLenum)saved->polygon_mode[0]);
    if (profile == AG_PROFILE_COMPATIBILITY)
        api->PolygonMode(GL_BACK, (GLenum)saved->polygon_mode[1]);
    for (int i = 0; i < saved->draw_buffers; i++)
        set_color_mask(api, i, saved->color_masks[i]);
    api->DepthMask(saved->depth_mask);
    api->DepthFunc((GLenum)saved->depth_function);
    set_switch(api, GL_DEPTH_TEST, saved->depth_test);
    set_blending(api, saved->blending);
    set_blend_switch(api, saved->blend);
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (saved->switches & 1u << i)
            api->Enable(switches[i].name);
}

void ag_gl_set_blend(const GladGLContext *api, ag_blend blend) {
    static const GLint blends[][6] = {
        [AG_BLEND_NORMAL] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [AG_BLEND_MULTIPLY] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [AG_BLEND_SCREEN] = {GL_FUNC_ADD, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE},
        [AG_BLEND_SUBTRACT] = {GL_FUNC_REVERSE_SUBTRACT, GL_FUNC_ADD, GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
    };
    set_blending(api, blends[blend == AG_BLEND_ADDITIVE ? AG_BLEND_NORMAL : blend]);
}

void ag_gl_set_depth(const GladGLContext *api, bool test, bool write, bool reversed) {
    GLenum nearer = reversed ? GL_GEQUAL : GL_LEQUAL;
    set_switch(api, GL_DEPTH_TEST, test || write);
    api->DepthFunc(test ? nearer : GL_ALWAYS);
    api->DepthMask(write);
}

static bool attachment_is_srgb(const GladGLContext *api, GLenum target, GLenum attachment) {
    GLint type = GL_NONE, encoding = GL_LINEAR;
    api->GetFramebufferAttachmentParameteriv(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    if (type != GL_NONE)
        api->GetFramebufferAttachmentParameteriv(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
                                                 &encoding);
    return encoding == GL_SRGB;
}

bool ag_gl_target_is_srgb(const GladGLContext *api, ag_gl_profile profile) {
    if (profile != AG_PROFILE_ES && !api->IsEnabled(GL_FRAMEBUFFER_SRGB))
        return false;
    GLenum buffer = (GLenum)ag_gl_integer(api, GL_DRAW_BUFFER0);
    if (buffer == GL_NONE)
        return false;
    if (profile != AG_PROFILE_ES && buffer < GL_COLOR_ATTACHMENT0)
        buffer = buffer == GL_FRONT || buffer == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
    return attachment_is_srgb(api, GL_DRAW_FRAMEBUFFER, buffer);
}

/* GLES 3.0 tells a texture's encoding only through a framebuffer. */
bool ag_gl_texture_is_srgb(const GladGLContext *api, GLuint texture) {
    GLuint saved = (GLuint)ag_gl_integer(api, GL_READ_FRAMEBUFFER_BINDING), framebuffer = 0;
    api->GenFramebuffers(1, &framebuffer);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    api->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    bool srgb = attachment_is_srgb(api, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, saved);
    api->DeleteFramebuffers(1, &framebuffer);
    return srgb;
}
