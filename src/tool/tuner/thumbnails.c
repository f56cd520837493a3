#include "tuner/thumbnails.h"

#include "files.h"
#include "stage/offscreen.h"
#include "stage/opengl.h"
#include "stage/progress.h"
#include "tuner/window.h"

#include <math.h>
#include <string.h>

#define PIXELS 128
#define CHECKER_PIXELS 16
#define SECONDS_A_FRAME 0.006 /* after this long, no more are begun */
#define CHECK_SECONDS 0.5
#define FIELD_OF_VIEW 24.0f

static uint64_t stamp_of_sources(const thumbnail *made) {
    uint64_t stamp = 0;
    EACH_STRING (name, &made->sources) {
        stamp = stamp_with(stamp, made->path.data, name);
    }
    return stamp;
}

static void add_effect_text(const thumbnail *made, buffer *text) {
    const float *size = made->facts.size;
    float longest = fmaxf(size[0], size[1]);
    if (made->type == AG_TYPE_MESH) {
        buffer_add(text, "{\"version\": 1, \"dimensions\": 3, \"elements\": [{\"name\": \"art\", \"type\": \"model\", "
                         "\"shade\": 1, \"depth_write\": true, \"mesh\": ");
    } else {
        buffer_format(text,
                      "{\"version\": 1, \"elements\": [{\"name\": \"art\", \"type\": \"billboard\", "
                      "\"pivot\": [0.5, 0.5], \"filter\": \"%s\"",
                      longest <= PIXELS / 2.0f ? "pixel" : "smooth");
        buffer_add_member(text, "size", (float[2]){size[0] / longest, size[1] / longest}, 2);
        buffer_add(text, made->type == AG_TYPE_SHEET ? ", \"play\": \"loop\", \"sheet\": " : ", \"texture\": ");
    }
    buffer_add_string(text, file_name(made->path.data));
    buffer_add(text, "}]}");
}

static void clear_stage(thumbnails *all) {
    if (all->effect.id) {
        ag_effect_unload(all->loader.world, all->effect);
    }
    art_unload(&all->loader);
    all->effect = (ag_effect){0};
    all->staged = NULL;
}

static bool stage_art(thumbnails *all, thumbnail *made, ag_error *error) {
    clear_stage(all);
    if (!art_load(&all->loader, made->type, made->path.data, error)) {
        return false;
    }
    ag_world *world = all->loader.world;
    buffer text = {0};
    made->facts = all->loader.facts;
    add_effect_text(made, &text);
    all->effect = ag_effect_load_text(world, text.data, text.size, NULL, error);
    buffer_free(&text);
    all->gl = all->gl ? all->gl : ag_gl_create(world, glfwGetProcAddress, error);
    if (!all->effect.id || !all->gl) {
        return false;
    }
    ag_spawn(world, all->effect, NULL);
    ag_update(world, 0);
    all->staged = made;
    return true;
}

/* A mesh is seen from its front, right and top. */
static ag_camera camera_for(const thumbnail *made) {
    static const float towards_eye[3] = {0.52f, 0.42f, 0.744f};
    if (made->type != AG_TYPE_MESH) {
        return ag_camera_2d(-0.5f, 0.5f, -0.5f, 0.5f);
    }
    float eye[3], distance = 1.04f * made->facts.radius / sinf(FIELD_OF_VIEW / 2 * (float)M_PI / 180);
    for (int i = 0; i < 3; i++) {
        eye[i] = made->facts.centre[i] + towards_eye[i] * distance;
    }
    return ag_camera_3d(eye, made->facts.centre, FIELD_OF_VIEW, 1, distance / 2, distance * 2);
}

static void draw_checker(void) {
    glEnable(GL_SCISSOR_TEST);
    for (int y = 0; y < PIXELS; y += CHECKER_PIXELS) {
        for (int x = y % (2 * CHECKER_PIXELS); x < PIXELS; x += 2 * CHECKER_PIXELS) {
            glScissor(x, y, CHECKER_PIXELS, CHECKER_PIXELS);
            clear_target((float[4]){0.17f, 0.18f, 0.22f, 1});
        }
    }
    glDisable(GL_SCISSOR_TEST);
}

static void take_picture(thumbnails *all, thumbnail *made) {
    if (!all->depth_buffer) {
        glGenRenderbuffers(1, &all->depth_buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, all->depth_buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, PIXELS, PIXELS);
    }
    if (canvas_fit(&made->picture, GL_RGB8, PIXELS, PIXELS)) {
        canvas_draw_on(&made->picture);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, all->depth_buffer);
        glDisable(GL_SCISSOR_TEST);
        clear_target((float[4]){0.12f, 0.13f, 0.16f, 1});
        if (made->type != AG_TYPE_MESH) {
            draw_checker();
        }
        ag_camera camera = camera_for(made);
        ag_gl_draw(all->gl, ag_build_draw_list(all->loader.world, &camera));
        glBindTexture(GL_TEXTURE_2D, made->picture.texture);
        glGenerateMipmap(GL_TEXTURE_2D); /* the inspector shows it much smaller */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void make(thumbnails *all, thumbnail *made) {
    double start = seconds_now();
    ag_error error;
    buffer_free(&made->mistake);
    if (stage_art(all, made, &error)) {
        take_picture(all, made);
    } else {
        buffer_add(&made->mistake, error.text);
    }
    buffer_free(&made->sources);
    EACH_STRING (name, &all->loader.sought) {
        add_string_once(&made->sources, name);
    }
    made->stamp = all->loader.stamp;
    made->checked = all->now;
    clear_stage(all);
    if (all->gl) {
        ag_gl_prepare(all->gl, &error); /* frees the renderer's copy too */
    }
    all->spent += seconds_now() - start;
}

thumbnail *find_thumbnail(thumbnails *all, ag_type type, const char *path, double now) {
    all->spent = now == all->now ? all->spent : 0;
    all->now = now;
    bool has_time = all->spent < SECONDS_A_FRAME;
    thumbnail *oldest = all->kept;
    for (thumbnail *kept = all->kept; kept < all->kept + MAX_THUMBNAILS; kept++) {
        if (kept->path.data && kept->type == type && strcmp(kept->path.data, path) == 0) {
            if (has_time && now > kept->checked + CHECK_SECONDS) {
                kept->checked = now;
                if (kept->stamp != stamp_of_sources(kept)) {
                    make(all, kept);
                }
            }
            kept->seen = now;
            return kept;
        }
        oldest = kept->seen < oldest->seen ? kept : oldest;
    }
    if (!has_time || oldest->seen == now) {
        return NULL;
    }
    buffer_set(&oldest->path, path, strlen(path));
    oldest->type = type;
    oldest->seen = now;
    make(all, oldest);
    return oldest;
}

void animate_thumbnail(thumbnails *all, thumbnail *sheet, double seconds) {
    ag_error ignored; /* the next check of its files tells of it */
    if (sheet->mistake.size == 0 && (all->staged == sheet || stage_art(all, sheet, &ignored))) {
        ag_update(all->loader.world, seconds);
        take_picture(all, sheet);
    }
}

void draw_thumbnail(const thumbnail *shown, ui_rect rect) {
    if (!shown) {
        ui_box(rect, UI_PANEL, 0, 0);
    } else if (shown->mistake.size > 0) {
        float x = rect.x + rect.width / 2, y = rect.y + rect.height / 2, arm = rect.width / 6;
        ui_box(rect, 0x3a171dff, 0, 0);
        ui_line(x - arm, y - arm, x + arm, y + arm, UI_ERROR, 2);
        ui_line(x - arm, y + arm, x + arm, y - arm, UI_ERROR, 2);
    } else {
        ui_image(rect, shown->picture.texture, (float[4]){0, 1, 1, 0});
    }
}

void describe_thumbnail(const thumbnail *shown, buffer *out) {
    const float *size = shown->facts.size;
    int count = shown->facts.count;
    if (shown->mistake.size > 0) {
        buffer_add(out, shown->mistake.data);
    } else if (shown->type == AG_TYPE_MESH) {
        buffer_format(out, "A mesh of %d triangle%s, %.3g \u00d7 %.3g \u00d7 %.3g", count, count == 1 ? "" : "s",
                      size[0], size[1], size[2]);
    } else if (shown->type == AG_TYPE_SHEET) {
        buffer_format(out, "A sheet of %d frame%s, %g \u00d7 %g", count, count == 1 ? "" : "s", size[0], size[1]);
    } else {
        buffer_format(out, "A texture, %g \u00d7 %g", size[0], size[1]);
    }
}

void free_thumbnails(thumbnails *all) {
    for (thumbnail *kept = all->kept; kept < all->kept + MAX_THUMBNAILS; kept++) {
        if (kept->picture.texture) {
            canvas_free(&kept->picture);
        }
        buffer_free(&kept->path);
        buffer_free(&kept->mistake);
        buffer_free(&kept->sources);
    }
    if (all->gl) {
        glDeleteRenderbuffers(1, &all->depth_buffer);
        ag_gl_destroy(all->gl);
    }
    art_loader_free(&all->loader);
}
