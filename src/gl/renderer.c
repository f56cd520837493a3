/* Makes and frees a renderer. */
#include "arrays.h"
#include "assets.h"
#include "captures.h"
#include "copies.h"
#include "failure.h"
#include "geometry.h"
#include "programs.h"
#include "records.h"
#include "scene.h"

#include <math.h>
#include <string.h>

/* A browser has none, and its loader would add to every download. */
#ifdef __EMSCRIPTEN__
#define HAS_DESKTOP_GL false
#else
#define HAS_DESKTOP_GL true
#endif

static bool load_api(ag_gl *gl, ag_gl_loader loader) {
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)loader("glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version)
        return false;
    if (strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0) {
        if (!gladLoadGLES2Context(&gl->api, loader) || !gl->api.ES_VERSION_3_0)
            return false;
        gl->guest = ag_gl_make_guest(&gl->api, AG_PROFILE_ES);
        return true;
    }
    if (!HAS_DESKTOP_GL || !gladLoadGLContext(&gl->api, loader) || !gl->api.VERSION_3_3)
        return false;
    bool old_state = ag_gl_integer(&gl->api, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    gl->guest = ag_gl_make_guest(&gl->api, old_state ? AG_PROFILE_COMPATIBILITY : AG_PROFILE_CORE);
    return true;
}

static void create_samplers(ag_gl *gl) {
    static const GLint shrinking[AG_SAMPLER_COUNT] = {[AG_SAMPLER_NEAREST] = GL_NEAREST,
                                                      [AG_SAMPLER_LINEAR] = GL_LINEAR,
                                                      [AG_SAMPLER_MIPMAPS] = GL_LINEAR_MIPMAP_LINEAR};
    gl->api.GenSamplers(AG_SAMPLER_COUNT, gl->samplers);
    for (int i = 0; i < AG_SAMPLER_COUNT; i++) {
        GLint enlarging = i == AG_SAMPLER_NEAREST ? GL_NEAREST : GL_LINEAR;
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_MIN_FILTER, shrinking[i]);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_MAG_FILTER, enlarging);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->api.SamplerParameteri(gl->samplers[i], GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
}

static bool create_objects(ag_gl *gl, ag_error *error) {
    gl->max_texture_size = ag_gl_integer(&gl->api, GL_MAX_TEXTURE_SIZE);
    gl->has_clip_control = ag_gl_has_clip_control(&gl->api);
    /* The rasteriser would round away anything less than one of its steps. */
    gl->nudge = fmaxf(ldexpf(1, -ag_gl_most(ag_gl_integer(&gl->api, GL_SUBPIXEL_BITS), 4)), 1.0f / 64);
    ag_gl_enter(&gl->guest);
    create_samplers(gl);
    ag_gl_create_white(gl);
    ag_gl_create_quads(gl);
    ag_gl_create_strips(gl);
    ag_gl_create_mixed_quads(gl);
    bool built = ag_gl_build_own_programs(gl, error);
    ag_gl_leave(&gl->guest);
    return built;
}

static ag_gl *create(ag_world *world, ag_gl_loader loader, ag_error *error) {
    if (!world || !loader) {
        ag_gl_fail(error, AG_ERROR_ARGUMENT, NULL, 0, "ag_gl_create needs a world and a loader");
        return NULL;
    }
    ag_allocator allocator = ag_get_allocator(world);
    ag_gl *gl = allocator.allocate(allocator.user, sizeof *gl);
    if (!gl) {
        ag_gl_fail(error, AG_ERROR_MEMORY, NULL, 0, "out of memory");
        return NULL;
    }
    memset(gl, 0, sizeof *gl); /* a literal might be built on the stack */
    gl->world = world;
    gl->allocator = allocator;
    ag_gl_write_layouts(gl->layouts);
    if (!load_api(gl, loader)) {
        ag_gl_fail(error, AG_ERROR_GL, NULL, 0, "no OpenGL 3.3 or OpenGL ES 3.0 context is current");
        ag_gl_abandon(gl);
        return NULL;
    }
    if (!create_objects(gl, error)) {
        ag_gl_destroy(gl);
        return NULL;
    }
    return gl;
}

ag_gl *ag_gl_create(ag_world *world, ag_gl_loader loader, ag_error *error) {
    ag_error unheard;
    ag_gl *gl = create(world, loader, error ? error : &unheard);
    if (!gl && !error)
        ag_report(world, &unheard);
    return gl;
}

void ag_gl_destroy(ag_gl *gl) {
    if (!gl)
        return;
    ag_gl_release(&gl->guest);
    for (int i = 0; i < gl->asset_capacity; i++)
        ag_gl_delete_asset(gl, &gl->assets[i]);
    ag_gl_delete_own_programs(gl);
    ag_gl_delete_geometry(gl, &gl->quads);
    ag_gl_delete_geometry(gl, &gl->strips);
    ag_gl_delete_geometry(gl, &gl->mixed_quads);
    ag_gl_delete_records(gl);
    ag_gl_delete_captures(gl);
    ag_gl_delete_copies(gl);
    ag_gl_delete_mirrors(gl);
    gl->api.DeleteTextures(2, (const GLuint[]){gl->white.name, gl->atlas.name});
    gl->api.DeleteSamplers(AG_SAMPLER_COUNT, gl->samplers);
    ag_gl_abandon(gl);
}

void ag_gl_abandon(ag_gl *gl) {
    if (!gl)
        return;
    for (int i = 0; i < gl->asset_capacity; i++)
        ag_gl_forget_failure(gl, &gl->assets[i]);
    ag_gl_free(gl, gl->assets);
    ag_gl_free(gl, gl->corners.words);
    ag_gl_free(gl, gl->gathered.data);
    ag_gl_free_captures(gl);
    ag_gl_free_round(gl);
    ag_gl_free(gl, gl);
}

bool ag_gl_prepare(ag_gl *gl, ag_error *error) {
    if (!gl)
        return ag_gl_fail(error, AG_ERROR_ARGUMENT, NULL, 0, "ag_gl_prepare needs a renderer");
    ag_gl_sync_assets(gl);
    if (gl->short_of_memory)
        return ag_gl_fail(error, AG_ERROR_MEMORY, NULL, 0, "out of memory");
    for (int i = 0; i < gl->asset_capacity; i++) {
        if (gl->assets[i].failure) {
            if (error)
                *error = *gl->assets[i].failure;
            return false;
        }
    }
    return true;
}

void ag_gl_begin(ag_gl *gl, ag_gl_ending ending) {
    if (!gl)
        return;
    if (gl->guest.is_held)
        ag_gl_tell_once(gl, AG_ERROR_ARGUMENT,
                        "ag_gl_begin: the last one had no ag_gl_end, so the renderer's GL state stayed until now");
    ag_gl_hold(&gl->guest, ending != AG_GL_RESET);
}

void ag_gl_end(ag_gl *gl) {
    if (gl)
        ag_gl_release(&gl->guest);
}

ag_gl_stats ag_gl_get_stats(const ag_gl *gl) {
    return gl ? gl->stats : (ag_gl_stats){0};
}
