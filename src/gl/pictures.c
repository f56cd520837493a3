/* A picture is drawn into its place, since GLES copies only between like formats. That also leaves it premultiplied and
 * top row first, and the GPU does it in turn with the draws that read the album, so nothing waits. */
#include "pictures.h"

#include "arrays.h"
#include "assets.h"
#include "figures.h"
#include "geometry.h"
#include "patches.h"

#include <math.h>

#define GRAIN 32        /* a place's sides are multiples of this, so that frames of nearly one size share an album */
#define USUAL_SIDE 1024 /* of an album, unless one picture is larger */
#define MOST_COLUMNS 8  /* and rows, so that `taken` has a bit for each place */
#define MOST_IDLE_LISTS 600

static int first_free_place(const ag_gl_album *album) {
    int place = 0;
    while (place < album->places && album->taken >> place & 1)
        place++;
    return place;
}

static void make_album(ag_gl *gl, ag_gl_album *album, int width, int height) {
    int side = ag_gl_least(USUAL_SIDE, gl->max_texture_size);
    int columns = ag_gl_least(ag_gl_most(side / width, 1), MOST_COLUMNS);
    int rows = ag_gl_least(ag_gl_most(side / height, 1), MOST_COLUMNS);
    ag_gl_delete_texture(&gl->guest, album->texture.name);
    GLuint name = ag_gl_create_canvas(gl, AG_COLOR_CANVAS, columns * width, rows * height);
    *album = (ag_gl_album){.texture = {.name = name, .width = columns * width, .height = rows * height},
                           .width = width,
                           .height = height,
                           .columns = columns,
                           .places = columns * rows};
}

/* One with a free place for a picture of that size, or NULL. An empty one of another size is made over. */
static ag_gl_album *find_album(ag_gl *gl, int width, int height) {
    width = ag_gl_least((width + GRAIN - 1) / GRAIN * GRAIN, gl->max_texture_size);
    height = ag_gl_least((height + GRAIN - 1) / GRAIN * GRAIN, gl->max_texture_size);
    ag_gl_album *empty = NULL;
    for (int i = 0; i < gl->albums.count; i++) {
        ag_gl_album *album = &gl->albums.data[i];
        if (album->width == width && album->height == height && first_free_place(album) < album->places)
            return album;
        if (!album->taken && (!empty || album->idle_lists > empty->idle_lists))
            empty = album;
    }
    empty = empty ? empty : AG_GL_PUSH(gl, gl->albums);
    if (empty)
        make_album(gl, empty, width, height);
    return empty;
}

static float nearest_edge(float share, int size) {
    return floorf(fminf(fmaxf(share, 0), 1) * (float)size + 0.5f);
}

static void keep(ag_gl *gl, const ag_capture *capture, const ag_gl_texture *texture, ag_gl_held *held) {
    ag_gl_patch patch = {.strength = 1};
    for (int i = 0; i < 4; i += 2) {
        patch.from[i] = nearest_edge(capture->uv[i], texture->width);
        patch.from[i + 1] =
            nearest_edge(texture->bottom_up ? 1 - capture->uv[i + 1] : capture->uv[i + 1], texture->height);
    }
    int width = ag_gl_most((int)fabsf(patch.from[2] - patch.from[0]), 1), x;
    int height = ag_gl_most((int)fabsf(patch.from[3] - patch.from[1]), 1), y;
    ag_gl_album *album = find_album(gl, width, height);
    if (!album)
        return;
    *held = (ag_gl_held){.serial = capture->serial,
                         .album = (int)(album - gl->albums.data) + 1,
                         .place = first_free_place(album),
                         .width = width,
                         .height = height};
    album->taken |= (uint64_t)1 << held->place;
    ag_gl_find_picture(gl, held, &x, &y);
    gl->api.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, album->texture.name, 0);
    gl->api.Viewport(x, y, width, height);
    gl->api.Scissor(x, y, width, height);
    patch.to[2] = patch.to[3] = 2; /* all of the viewport */
    ag_gl_upload_instances(gl, &gl->patches, &patch, 1);
    ag_gl_draw_patches(gl, &(ag_gl_patching){.color = texture, .target.half_size = {1, 1}}, 0, 1);
}

void ag_gl_keep_pictures(ag_gl *gl, const ag_draw_list *list) {
    if (!gl->album_framebuffer)
        gl->api.GenFramebuffers(1, &gl->album_framebuffer);
    ag_gl_detour detour = ag_gl_begin_detour(&gl->guest, gl->album_framebuffer);
    ag_gl_set_overwriting(&gl->guest);
    for (int i = 0; i < list->capture_count; i++) {
        const ag_capture *capture = &list->captures[i];
        if (!capture->serial || gl->held.data[i].serial || ag_gl_is_figure(capture))
            continue;
        const ag_gl_texture *texture = ag_gl_find_texture(gl, capture->texture);
        if (texture && texture != &gl->white)
            keep(gl, capture, texture, &gl->held.data[i]);
    }
    /* An album that stayed attached would outlive its deletion. */
    gl->api.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    ag_gl_end_detour(&gl->guest, &detour);
}

void ag_gl_drop_picture(ag_gl *gl, const ag_gl_held *held) {
    if (held->album)
        gl->albums.data[held->album - 1].taken &= ~((uint64_t)1 << held->place);
}

void ag_gl_age_albums(ag_gl *gl) {
    for (int i = 0; i < gl->albums.count; i++) {
        ag_gl_album *album = &gl->albums.data[i];
        if (!album->texture.name)
            continue;
        album->idle_lists = album->taken ? 0 : album->idle_lists + 1;
        if (album->idle_lists == MOST_IDLE_LISTS) {
            ag_gl_delete_texture(&gl->guest, album->texture.name);
            *album = (ag_gl_album){.idle_lists = MOST_IDLE_LISTS};
        }
    }
    while (gl->albums.count > 0 && !gl->albums.data[gl->albums.count - 1].texture.name)
        gl->albums.count--;
}

void ag_gl_delete_albums(ag_gl *gl) {
    for (int i = 0; i < gl->albums.count; i++)
        gl->api.DeleteTextures(1, &gl->albums.data[i].texture.name);
    gl->api.DeleteFramebuffers(1, &gl->album_framebuffer);
}
