/* The view of the playing effect, with its grid, its counts and its errors. */
#include "files.h"
#include "stage/floor.h"
#include "stage/opengl.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DEGREES_A_POINT 0.4f
#define GRID_LINES 10
#define STEEPEST 89.9f /* the pitch; straight down, the camera would have no up */
#define INSET 8.0f
#define BUTTON_WIDTH 50.0f

static const char *const sides[] = {"Front", "Side", "Top", "Angle"};

bool load_backdrop(tuner *t, const char *path, ag_error *error) {
    ag_world *world = t->scene.world;
    ag_asset image = *path ? ag_texture_load(world, path, error) : (ag_asset){0};
    if (*path && !image.id) {
        return false;
    }
    glDeleteTextures(1, &t->backdrop);
    t->backdrop = 0;
    buffer_set(&t->backdrop_path, path, strlen(path));
    if (image.id) {
        ag_texture_desc picture = ag_get_assets(world).assets[AG_ASSET_INDEX(image)].texture;
        glGenTextures(1, &t->backdrop);
        glBindTexture(GL_TEXTURE_2D, t->backdrop);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.width, picture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture.pixels);
        t->backdrop_size[0] = (float)picture.width;
        t->backdrop_size[1] = (float)picture.height;
        ag_asset_release(world, image);
    }
    return true;
}

static void draw_effect(void *user) {
    tuner *t = user;
    float scale = t->window.input.scale;
    ui_rect r = t->viewport;
    int x = (int)lroundf(r.x * scale);
    int y = (int)lroundf((t->window.input.height - r.y - r.height) * scale);
    glViewport(x, y, (int)lroundf(r.width * scale), (int)lroundf(r.height * scale));
    glScissor(x, y, (int)lroundf(r.width * scale), (int)lroundf(r.height * scale));
    ag_error error;
    if (!stage_draw(&t->stage, t->gl, &t->scene, &t->view, (int)r.width, (int)r.height, &error)) {
        tell(t, true, "%s", error.text);
    }
}

void fit_view(tuner *t, float zoom) {
    scene *play = &t->scene;
    int frame = play->frame;
    survey found;
    ag_error ignored; /* the replay meets a take's mistake again, and shows it */
    survey_scene(play, 0, scene_motion(play) == MOTION_KEYS ? frame : 0, &found, &ignored);
    scene from_here = *play;
    if (t->view.perspective) {
        from_here.given.has_camera = true;
        from_here.given.camera[0] = t->view.yaw;
        from_here.given.camera[1] = t->view.pitch;
    }
    t->view =
        zoom > 0 ? view_of(play, zoom)
                 : view_fitting(&from_here, &found, (int)(t->viewport.width * 0.9f), (int)(t->viewport.height * 0.85f));
    t->view.floor = floor_height(play, &found);
    t->fit_wanted = false;
    transport_replay(&t->clock, frame);
}

static view seen_from(const tuner *t, int side) {
    view usual = view_of(&t->scene, 1), eye = t->view;
    const float angles[][2] = {{0, 0}, {90, 0}, {0, STEEPEST}, {usual.yaw, usual.pitch}};
    eye.yaw = angles[side][0];
    eye.pitch = angles[side][1];
    return eye;
}

void look_from(tuner *t, int side) {
    if (t->view.perspective && side >= 0 && side < COUNT_OF(sides)) {
        t->view = seen_from(t, side);
    }
}

static void pan(view *eye, float right, float up) {
    float yaw = eye->perspective ? eye->yaw * (float)M_PI / 180 : 0;
    float pitch = eye->perspective ? eye->pitch * (float)M_PI / 180 : 0;
    eye->centre[0] += (right * cosf(yaw) - up * sinf(pitch) * sinf(yaw)) / eye->zoom;
    eye->centre[1] += up * cosf(pitch) / eye->zoom;
    eye->centre[2] -= (right * sinf(yaw) + up * sinf(pitch) * cosf(yaw)) / eye->zoom;
}

/* The wheel zooms about the point under the mouse. */
static void steer(view *eye, const ui_area *area) {
    if (area->held && eye->perspective) {
        eye->yaw -= area->moved[0] * DEGREES_A_POINT;
        eye->pitch = fminf(fmaxf(eye->pitch + area->moved[1] * DEGREES_A_POINT, -STEEPEST), STEEPEST);
    } else if (area->held || area->held_other) {
        pan(eye, -area->moved[0], area->moved[1]);
    }
    if (area->wheel != 0) {
        float right = area->mouse[0] - area->rect.x - area->rect.width / 2;
        float up = area->rect.y + area->rect.height / 2 - area->mouse[1];
        pan(eye, right, up);
        eye->zoom = fminf(fmaxf(eye->zoom * powf(2, area->wheel / 4), 1e-3f), 1e5f);
        pan(eye, -right, -up);
    }
}

static void follow_hero(tuner *t) {
    float reach = t->viewport.width * 0.4f / t->view.zoom;
    float x = t->scene.pose.position[0];
    if (scene_motion(&t->scene) == MOTION_KEYS && !t->clock.paused) {
        t->view.centre[0] = fminf(fmaxf(t->view.centre[0], x - reach), x + reach);
    }
}

/* In 2D it fills the view; in 3D it is a floor around the origin. Returns the distance between lines. */
static float draw_grid(const tuner *t, const sight *seen) {
    const view *eye = &t->view;
    float step = exp2f(ceilf(log2f(40 / eye->zoom)));
    int other = eye->perspective ? 2 : 1;
    int lines = eye->perspective ? GRID_LINES : (int)(fmaxf(t->viewport.width, t->viewport.height) / 80) + 2;
    float middle[3] = {0};
    for (int i = 0; i < 2 && !eye->perspective; i++) {
        middle[i] = roundf(eye->centre[i] / step) * step;
    }
    for (int line = 0; line < 2 * (2 * lines + 1); line++) {
        int across = line % 2 ? other : 0;
        int along = line % 2 ? 0 : other;
        int offset = line / 2 - lines;
        float from[3] = {middle[0], middle[1], middle[2]};
        float start[2];
        float end[2];
        from[across] += (float)offset * step;
        from[along] -= (float)lines * step;
        float to[3] = {from[0], from[1], from[2]};
        to[along] += 2 * (float)lines * step;
        if (sight_place(seen, vec3_of(from), start) && sight_place(seen, vec3_of(to), end)) {
            ui_line(floorf(start[0]), floorf(start[1]), floorf(end[0]), floorf(end[1]),
                    from[across] == 0 ? 0x8a94b040 : 0x8a94b014, 1);
        }
    }
    return step;
}

/* In 2D the picture lies in the world, a pixel to a unit; in 3D it covers the view. */
static void draw_backdrop(const tuner *t) {
    ui_rect r = t->viewport;
    const view *eye = &t->view;
    float zoom = eye->perspective ? fmaxf(r.width / t->backdrop_size[0], r.height / t->backdrop_size[1]) : eye->zoom;
    float shift = eye->perspective ? 0 : zoom;
    float width = t->backdrop_size[0] * zoom;
    float height = t->backdrop_size[1] * zoom;
    ui_image((ui_rect){r.x + (r.width - width) / 2 - eye->centre[0] * shift,
                       r.y + (r.height - height) / 2 + eye->centre[1] * shift, width, height},
             t->backdrop, NULL);
}

static void draw_caption(const tuner *t, int line_from_foot, uint32_t color, const char *text) {
    ui_rect r = t->viewport;
    ui_rect plate = {r.x + INSET, r.y + r.height - INSET - 21 * (float)(line_from_foot + 1), ui_text_width(text) + 12,
                     20};
    ui_box(plate, ui_faded(UI_WELL, 0.6f), 4, 0);
    ui_print_in(plate, 0.5f, color, text);
}

static void draw_captions(const tuner *t, float grid_step, const buffer *hint) {
    buffer text = {0};
    int calls = ag_gl_get_stats(t->gl).draw_calls;
    int items = live_items(&t->scene, NULL);
    buffer_format(&text, "%d item%s   %d draw call%s%s", items, items == 1 ? "" : "s", calls, calls == 1 ? "" : "s",
                  t->scene.actor.id && !t->scene.given.no_actor ? " with the actor" : "");
    if (grid_step > 0) {
        buffer_format(&text, "   %s %g", scene_has_floor(&t->scene) ? "tile" : "grid", grid_step);
    }
    draw_caption(t, 0, UI_DIM, text.data);
    motion kind = scene_motion(&t->scene);
    if (hint->size > 0) {
        draw_caption(t, 1, UI_TEXT, hint->data);
    } else if (t->view.perspective) {
        draw_caption(t, 1, UI_DIM, "Drag to orbit, right-drag to pan, scroll to zoom");
    } else if (kind == MOTION_HERO || kind == MOTION_KEYS) {
        draw_caption(t, 1, UI_DIM, "\u2190 \u2192 run    \u2191 jump    X dash    C attack");
    }
    buffer_free(&text);
}

/* A row of buttons over the view, each with its key on the keyboard. */
typedef struct strip {
    const char *const *names;
    const char *keys;
    int count, lit;
    ui_rect rect;
} strip;

static strip mode_strip(const tuner *t) {
    static const char *const names[] = {"Move", "Turn", "Size", "Hide"};
    int count = t->handles.mode == HANDLES_HIDDEN ? 3 : 4;
    return (strip){names,
                   "WETQ",
                   count,
                   (int)t->handles.mode - HANDLES_MOVE,
                   {t->viewport.x + INSET, t->viewport.y + INSET, BUTTON_WIDTH * (float)count, UI_ROW}};
}

/* In a narrow view it goes under the other. */
static strip side_strip(const tuner *t) {
    ui_rect r = t->viewport;
    int count = t->view.perspective ? COUNT_OF(sides) : 0, lit = -1;
    float width = BUTTON_WIDTH * (float)count;
    for (int i = count - 1; i >= 0; i--) {
        view eye = seen_from(t, i);
        lit = eye.yaw == t->view.yaw && eye.pitch == t->view.pitch ? i : lit;
    }
    bool fits = r.width > 2 * width + 3 * INSET;
    return (strip){sides,
                   "1234",
                   count,
                   lit,
                   {fits ? r.x + r.width - INSET - width : r.x + INSET, r.y + INSET + (fits ? 0 : UI_ROW + UI_GAP),
                    width, UI_ROW}};
}

/* Returns the button that is pressed, or -1. */
static int draw_strip(const strip *row, const ui_area *area) {
    int pressed = -1;
    ui_box(row->rect, row->count > 0 ? ui_faded(UI_PANEL, 0.9f) : 0, 5, 0);
    for (int i = 0; i < row->count; i++) {
        ui_rect rect = {row->rect.x + BUTTON_WIDTH * (float)i, row->rect.y, BUTTON_WIDTH, UI_ROW};
        bool hovered = area->hovered && ui_contains(rect, area->mouse) && (area->pressed || !area->held);
        ui_box(rect, i == row->lit ? 0xffb45430 : hovered ? UI_LINE : 0, 5, 0);
        ui_print_in(rect, 0.5f, i == row->lit ? UI_ACCENT : hovered ? UI_TEXT : 0xaab1c4ff, row->names[i]);
        ui_name(row->names[i], rect);
        if (hovered) {
            ui_tip_now((char[]){'K', 'e', 'y', ' ', row->keys[i], 0});
            pressed = area->pressed ? i : -1;
        }
    }
    return pressed;
}

/* Whether the mouse is on it, or was when its button went down. */
static bool takes_mouse(const strip *row, const ui_area *area) {
    float held = area->held ? 1 : 0;
    return ui_contains(row->rect,
                       (float[2]){area->mouse[0] - held * area->dragged[0], area->mouse[1] - held * area->dragged[1]});
}

static void quote_line(const buffer *text, int number) {
    const char *line = text->data;
    for (int i = 1; line && i < number; i++) {
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    }
    if (line) {
        char quote[200];
        line += strspn(line, " \t");
        snprintf(quote, sizeof quote, "%d |  %.*s", number, (int)fmin(160, (double)strcspn(line, "\r\n")), line);
        ui_paragraph(UI_TEXT, quote);
    }
}

static void error_panel(tuner *t) {
    const ag_error *shown = t->mistake.status != AG_OK ? &t->mistake : &t->asset_mistake;
    shown = shown->status != AG_OK ? shown : &t->clock.error;
    if (shown->status == AG_OK) {
        notes_panel(t);
        return;
    }
    ui_rect r = t->viewport;
    bool in_effect = strncmp(shown->text, t->file.path.data, t->file.path.size) == 0;
    ui_begin_panel("error", (ui_rect){r.x + 12, r.y + 40, fmaxf(40, r.width - 24), 0}, 0x3a171df0);
    ui_paragraph(UI_ERROR, in_effect ? shown->text + (file_name(t->file.path.data) - t->file.path.data) : shown->text);
    if (in_effect && shown->line > 0) {
        quote_line(&t->file.shown.text, shown->line);
    }
    if (t->scene.effect.id && shown != &t->clock.error) {
        ui_paragraph(UI_DIM, "The last good version plays on.");
    }
    ui_end_panel();
}

void viewport_panel(tuner *t, ui_rect rect) {
    t->viewport = (ui_rect){rect.x, rect.y, fmaxf(8, floorf(rect.width)), fmaxf(8, floorf(rect.height))};
    if (t->fit_wanted && t->scene.effect.id) {
        fit_view(t, 0);
    }
    ui_begin_panel("view", rect, 0);
    ui_area area = ui_canvas("canvas", rect.width, rect.height);
    strip modes = mode_strip(t), cameras = side_strip(t);
    ui_area in_world = takes_mouse(&modes, &area) || takes_mouse(&cameras, &area) ? (ui_area){0} : area;
    if (!t->handles.drag.active && !area.pressed) {
        steer(&t->view, &in_world);
    }
    follow_hero(t);
    sight seen = sight_of(&t->view, t->viewport);
    ui_fill(rect, pack_color(t->background) | 255, pack_color(t->background) | 255);
    if (t->backdrop) {
        draw_backdrop(t);
    }
    float grid_step = scene_has_floor(&t->scene) ? floor_tile(&t->view, (int)t->viewport.height)
                      : t->hide_grid             ? 0
                                                 : draw_grid(t, &seen);
    ui_custom(draw_effect, t);
    buffer hint = {0};
    handles_overlay(t, &seen, &in_world, &hint);
    draw_captions(t, grid_step, &hint);
    buffer_free(&hint);
    int mode = draw_strip(&modes, &area);
    if (mode >= 0) {
        t->handles.mode = mode == modes.lit || mode + HANDLES_MOVE > HANDLES_SIZE ? HANDLES_HIDDEN
                                                                                  : (handle_mode)(mode + HANDLES_MOVE);
    }
    look_from(t, draw_strip(&cameras, &area));
    ui_end_panel();
    error_panel(t);
}
