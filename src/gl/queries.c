#include "queries.h"

#include <string.h>

/* Names from GL 4.5, which the loader's header lacks. */
#define CLIP_ORIGIN 0x935C
#define CLIP_DEPTH_MODE 0x935D
#define ZERO_TO_ONE 0x935F

GLint ag_gl_integer(const GladGLContext *api, GLenum name) {
    GLint value = 0;
    api->GetIntegerv(name, &value);
    return value;
}

static GLint ask_attachment(const GladGLContext *api, GLenum target, GLenum attachment, GLenum name) {
    GLint value = 0;
    api->GetFramebufferAttachmentParameteriv(target, attachment, name, &value);
    return value;
}

static GLint ask_target(const GladGLContext *api, GLenum attachment, GLenum name) {
    return ask_attachment(api, GL_DRAW_FRAMEBUFFER, attachment, name);
}

/* Any other question about a missing attachment is an error. */
static bool is_attached(const GladGLContext *api, GLenum target, GLenum attachment) {
    return ask_attachment(api, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static bool attachment_is_srgb(const GladGLContext *api, GLenum target, GLenum attachment) {
    return ask_attachment(api, target, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

static bool is_float(const GladGLContext *api, GLenum attachment) {
    return ask_target(api, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
}

/* Of the first draw buffer, or GL_NONE. */
static GLenum find_color_attachment(const GladGLContext *api, ag_gl_profile profile) {
    GLenum buffer = (GLenum)ag_gl_integer(api, GL_DRAW_BUFFER0);
    if (profile != AG_PROFILE_ES && buffer != GL_NONE && buffer < GL_COLOR_ATTACHMENT0)
        buffer = buffer == GL_FRONT || buffer == GL_FRONT_LEFT ? GL_FRONT_LEFT : GL_BACK_LEFT;
    return buffer != GL_NONE && is_attached(api, GL_DRAW_FRAMEBUFFER, buffer) ? buffer : GL_NONE;
}

static bool encodes_srgb(const GladGLContext *api, ag_gl_profile profile, GLenum attachment) {
    return (profile == AG_PROFILE_ES || api->IsEnabled(GL_FRAMEBUFFER_SRGB)) &&
           attachment_is_srgb(api, GL_DRAW_FRAMEBUFFER, attachment);
}

static bool target_is_linear(const GladGLContext *api, ag_gl_profile profile) {
    GLenum attachment = find_color_attachment(api, profile);
    return attachment != GL_NONE && (is_float(api, attachment) || encodes_srgb(api, profile, attachment));
}

ag_gl_surface ag_gl_ask_surface(const GladGLContext *api, ag_gl_profile profile, int max_draw_buffers,
                                ag_gl_colors colors) {
    ag_gl_surface surface = {.draw_buffers = 1};
    surface.is_linear = colors == AG_GL_LINEAR || (colors != AG_GL_ENCODED && target_is_linear(api, profile));
    api->GetIntegerv(GL_VIEWPORT, surface.viewport);
    /* A window shows one picture, so one query can stand for seven. */
    if (max_draw_buffers > 1 && ag_gl_integer(api, GL_DRAW_FRAMEBUFFER_BINDING))
        for (int i = 1; i < max_draw_buffers && i < AG_DRAW_BUFFERS; i++)
            if (ag_gl_integer(api, GL_DRAW_BUFFER0 + (GLenum)i) != GL_NONE)
                surface.draw_buffers = i + 1;
    return surface;
}

/* ---- Formats. A blit needs the very same for depth, and in GLES also for a multisampled colour. ---- */

typedef struct known_format {
    bool is_float;
    GLint bits[2]; /* of red and alpha, or of depth and stencil */
    ag_gl_storage storage;
} known_format;

/* The last of each sort also stands for those that are not listed. */
static const known_format color_formats[] = {{false, {8, 0}, {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE}},
                                             {false, {5, 0}, {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5}},
                                             {false, {5, 1}, {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}},
                                             {false, {4, 4}, {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4}},
                                             {false, {10, 2}, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}},
                                             {false, {16, 16}, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT}},
                                             {false, {8, 8}, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}},
                                             {true, {11, 0}, {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT}},
                                             {true, {16, 0}, {GL_RGB16F, GL_RGB, GL_FLOAT}},
                                             {true, {32, 32}, {GL_RGBA32F, GL_RGBA, GL_FLOAT}},
                                             {true, {16, 16}, {GL_RGBA16F, GL_RGBA, GL_FLOAT}},
                                             {0}};

static const known_format depth_formats[] = {
    {false, {16, 0}, {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT}},
    {false, {32, 0}, {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT}},
    {false, {24, 8}, {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8}},
    {false, {24, 0}, {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT}},
    {true, {32, 8}, {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV}},
    {true, {32, 0}, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}},
    {0}};

static ag_gl_storage find_storage(const known_format *known, bool floats, GLint first_bits, GLint second_bits) {
    ag_gl_storage found = {0};
    for (; known->storage.format; known++) {
        found = known->is_float == floats ? known->storage : found;
        if (known->is_float == floats && known->bits[0] == first_bits && known->bits[1] == second_bits)
            break;
    }
    return found;
}

ag_gl_storage ag_gl_ask_color_storage(const GladGLContext *api, ag_gl_profile profile, bool is_linear) {
    GLenum attachment = find_color_attachment(api, profile);
    if (attachment == GL_NONE)
        return (ag_gl_storage){0};
    GLint alpha_bits = ask_target(api, attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    if (is_linear && encodes_srgb(api, profile, attachment)) {
        /* A GLES window can be sRGB with no alpha, but no texture that is drawn into can. */
        bool has_no_match = profile == AG_PROFILE_ES && alpha_bits == 0 && ag_gl_integer(api, GL_SAMPLE_BUFFERS) > 0;
        return has_no_match ? (ag_gl_storage){0} : (ag_gl_storage){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    }
    return find_storage(color_formats, is_float(api, attachment),
                        ask_target(api, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE), alpha_bits);
}

ag_gl_storage ag_gl_ask_depth_storage(const GladGLContext *api) {
    bool is_window = ag_gl_integer(api, GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    GLenum depth = is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT, stencil = is_window ? GL_STENCIL : depth;
    if (!is_attached(api, GL_DRAW_FRAMEBUFFER, depth))
        return (ag_gl_storage){0};
    bool has_stencil = is_attached(api, GL_DRAW_FRAMEBUFFER, stencil);
    return find_storage(depth_formats, is_float(api, depth),
                        ask_target(api, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
                        has_stencil ? ask_target(api, stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) : 0);
}

/* ---- Depth ---- */

bool ag_gl_has_clip_control(const GladGLContext *api) {
    for (GLuint i = 0, count = (GLuint)ag_gl_integer(api, GL_NUM_EXTENSIONS); i < count; i++) {
        const char *name = (const char *)api->GetStringi(GL_EXTENSIONS, i);
        if (name && (strcmp(name, "GL_ARB_clip_control") == 0 || strcmp(name, "GL_EXT_clip_control") == 0))
            return true;
    }
    return false;
}

bool ag_gl_origin_is_high(const GladGLContext *api, bool has_clip_control) {
    return has_clip_control && ag_gl_integer(api, CLIP_ORIGIN) == GL_UPPER_LEFT;
}

void ag_gl_ask_depth_line(const GladGLContext *api, bool has_clip_control, float line[2]) {
    float range[2] = {0, 1};
    api->GetFloatv(GL_DEPTH_RANGE, range);
    float least = has_clip_control && ag_gl_integer(api, CLIP_DEPTH_MODE) == ZERO_TO_ONE ? 0.0f : -1.0f;
    line[0] = range[1] != range[0] ? (1 - least) / (range[1] - range[0]) : 0;
    line[1] = least - range[0] * line[0];
}

/* ---- Textures ---- */

ag_gl_reader ag_gl_begin_reading(const GladGLContext *api) {
    ag_gl_reader reader = {.saved = (GLuint)ag_gl_integer(api, GL_READ_FRAMEBUFFER_BINDING)};
    api->GenFramebuffers(1, &reader.own);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, reader.own);
    return reader;
}

void ag_gl_read_from(const GladGLContext *api, GLuint texture, int level) {
    api->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, level);
}

void ag_gl_end_reading(const GladGLContext *api, ag_gl_reader reader) {
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, reader.saved);
    api->DeleteFramebuffers(1, &reader.own);
}

bool ag_gl_texture_is_srgb(const GladGLContext *api, GLuint texture) {
    ag_gl_reader reader = ag_gl_begin_reading(api);
    ag_gl_read_from(api, texture, 0);
    bool srgb = is_attached(api, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0) &&
                attachment_is_srgb(api, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    ag_gl_end_reading(api, reader);
    return srgb;
}
