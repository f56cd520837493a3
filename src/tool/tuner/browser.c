/* The Art tab: a grid of the textures, sheets and meshes that the effect can name. */
#include "kinds.h"
#include "stage/progress.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICTURE 64.0f
#define TILE_WIDTH 92.0f /* the least; tiles share what is left of a row */
#define TILE_HEIGHT 90.0f
#define LISTING_SECONDS 0.5
#define LISTING_SHARE 0.02 /* of the time, at most */

static const struct {
    const char *name;
    ag_type type;
} filters[] = {{.name = "All"}, {"Textures", AG_TYPE_TEXTURE}, {"Sheets", AG_TYPE_SHEET}, {"Meshes", AG_TYPE_MESH}};

void aim_browser(tuner *t, const ag_param_info *info) {
    browser_state *b = &t->browser;
    t->dock = DOCK_BROWSER;
    b->aim = info;
    b->aimed_element = t->selected_index;
    b->reveal_frames = REVEAL_FRAMES;
    buffer_free(&b->search);
    for (int i = 1; i < COUNT_OF(filters); i++) {
        b->filter = filters[i].type == info->type ? i : b->filter;
    }
}

const ag_param_info *browser_aim(const tuner *t) {
    const browser_state *b = &t->browser;
    bool holds = b->aim && t->dock == DOCK_BROWSER && t->selected_index == b->aimed_element &&
                 b->aim->kinds >> kind_of(chosen_element(t)) & 1;
    return holds ? b->aim : NULL;
}

thumbnail *thumbnail_of(tuner *t, ag_type type, const char *name) {
    buffer path = {0};
    add_art_path(t->file.path.data, name, &path);
    thumbnail *found = find_thumbnail(&t->browser.pictures, type, path.data, t->window.last_frame);
    buffer_free(&path);
    if (!found && t->browser.pictures.spent > 0 && t->window.busy_frames == 0) {
        t->window.busy_frames = 1; /* the window must not rest while pictures wait for their turn */
    }
    return found;
}

static void follow_folder(tuner *t) {
    browser_state *b = &t->browser;
    if (!buffer_equal(&b->listed_for, &t->file.path)) {
        buffer_set(&b->listed_for, t->file.path.data, t->file.path.size);
        b->next_listing = 0;
    }
    double start = seconds_now();
    if (start >= b->next_listing) {
        bool reads_all = b->next_listing == 0; /* later ones read only what has changed */
        list_art(&b->list, t->scene.world, t->file.path.data);
        b->next_listing = start + fmax(LISTING_SECONDS, reads_all ? 0 : (seconds_now() - start) / LISTING_SHARE);
    }
}

static float button_width(const char *text) {
    return ceilf(ui_text_width(text)) + 16;
}

static void filter_buttons(browser_state *b, bool has_room) {
    int chosen = b->filter;
    for (int i = 0; i < COUNT_OF(filters) && has_room; i++) {
        chosen =
            ui_button(filters[i].name, filters[i].name, button_width(filters[i].name), b->filter == i) ? i : chosen;
        ui_same_line();
    }
    if (!has_room) {
        if (ui_begin_combo("filter", filters[b->filter].name, 96)) {
            for (int i = 0; i < COUNT_OF(filters); i++) {
                chosen = ui_menu_item(filters[i].name, b->filter == i) ? i : chosen;
            }
            ui_end_popup();
        }
        ui_same_line();
    }
    b->aim = chosen == b->filter ? b->aim : NULL;
    b->filter = chosen;
}

static void tool_bar(tuner *t) {
    browser_state *b = &t->browser;
    filter_buttons(b, ui_room() > 520);
    if (b->aim) {
        char text[80];
        snprintf(text, sizeof text, "for %s  \u00d7", b->aim->name);
        if (ui_button("aim", text, button_width(text), true)) {
            b->aim = NULL;
            b->filter = 0;
        }
        ui_tip("A click on a tile sets this key. Click here to go back to the usual ones.");
        ui_same_line();
    }
    const char *typed = ui_text_field("search", b->search.data ? b->search.data : "", "Search", 0, true);
    if (typed) {
        buffer_set(&b->search, typed, strlen(typed));
    }
    if (b->list.too_many || b->list.too_deep) {
        char text[120];
        snprintf(text, sizeof text,
                 b->list.too_many ? "There are too many files to list; these are the nearest (%d at most)."
                                  : "Folders more than %d deep are left out.",
                 b->list.too_many ? MAX_ART_FILES : MAX_ART_DEPTH);
        ui_label(UI_DIM, text, 0);
        ui_name(b->list.too_many ? "too many" : "too deep", ui_last_area().rect);
    }
}

static bool passes(const browser_state *b, const art_file *file) {
    return (b->filter == 0 ? file->type != AG_TYPE_EFFECT_FILE : file->type == filters[b->filter].type) &&
           (b->search.size == 0 || contains_caseless(file->name.data, b->search.data));
}

static bool is_in_use(const tuner *t, const art_file *file) {
    const ag_param_info *key = key_for_art(t, file->type);
    return key && strcmp(art_in_use(chosen_element(t), key), file->name.data) == 0;
}

/* A long one loses its middle, since a series differs at the end. */
static void print_title(const char *name, ui_rect rect, uint32_t color) {
    static const char gap[] = "\u2026";
    buffer title = {0}, shown = {0};
    add_art_title(name, &title);
    buffer_add(&shown, title.data);
    for (size_t kept = title.size; kept > 0 && ui_text_width(shown.data) > rect.width; kept--) {
        size_t head = kept / 2, tail = title.size - (kept - 1) / 2;
        if ((title.data[head] & 0xc0) != 0x80 && (title.data[tail] & 0xc0) != 0x80) { /* not inside a letter */
            buffer_set(&shown, title.data, head);
            buffer_format(&shown, "%s%s", gap, title.data + tail);
        }
    }
    ui_print_in(rect, 0.5f, color, shown.data);
    buffer_free(&title);
    buffer_free(&shown);
}

/* A sheet is marked as something that plays. */
static void draw_play_mark(ui_rect frame) {
    float x = frame.x + frame.width - 9, y = frame.y + frame.height - 9;
    ui_dot(x, y, 7, 0x000000b0);
    ui_polygon((float[6]){x - 2.5f, y - 4, x + 4.5f, y, x - 2.5f, y + 4}, 3, UI_TEXT);
}

static void show_tip(const art_file *file, const thumbnail *picture) {
    buffer tip = {0};
    buffer_format(&tip, "%s\n", file->name.data);
    describe_thumbnail(picture, &tip);
    ui_tip_now(tip.data);
    buffer_free(&tip);
}

static void take_clicks(tuner *t, const art_file *file, const ui_area *area) {
    browser_state *b = &t->browser;
    if (area->double_clicked) {
        if (b->click_revision == t->file.revision) {
            document_undo(&t->file); /* its first click was not meant for the chosen element */
        }
        b->click_revision = 0;
        add_art_element(t, file->type, file->name.data);
    } else if (area->pressed) {
        give_art(t, file->type, file->name.data);
        b->click_revision = buffer_equal(&t->file.draft.text, &t->file.shown.text) ? 0 : t->file.revision + 1;
    } else if (area->right_clicked) {
        buffer_set(&b->menu_file.name, file->name.data, file->name.size);
        b->menu_file.type = file->type;
        ui_open_popup("menu");
    }
}

static void tile(tuner *t, const art_file *file, ui_rect rect, const ui_area *area) {
    bool hovered = area->hovered && ui_contains(rect, area->mouse), lit = is_in_use(t, file);
    ui_rect frame = {floorf(rect.x + (rect.width - PICTURE) / 2), rect.y + 5, PICTURE, PICTURE};
    thumbnail *picture = thumbnail_of(t, file->type, file->name.data);
    if (lit || hovered) {
        ui_box(rect, lit ? 0xffb45430 : 0x2d3242ff, 4, 0);
    }
    draw_thumbnail(picture, frame);
    ui_box(frame, lit ? UI_ACCENT : UI_LINE, 0, 1);
    if (file->type == AG_TYPE_SHEET) {
        draw_play_mark(frame);
    }
    uint32_t color = lit ? UI_ACCENT : is_builtin(file->name.data) && !hovered ? UI_DIM : UI_TEXT;
    print_title(file->name.data, (ui_rect){rect.x + 2, frame.y + PICTURE, rect.width - 4, 21}, color);
    ui_name(file->name.data, frame);
    if (hovered && picture) {
        show_tip(file, picture);
    }
    if (hovered && picture && file->type == AG_TYPE_SHEET) {
        animate_thumbnail(&t->browser.pictures, picture, t->window.seconds);
    }
    if (hovered) {
        take_clicks(t, file, area);
    }
}

/* Lists the chosen element's keys of that type. */
static void tile_menu(tuner *t) {
    const art_file *file = &t->browser.menu_file;
    const ag_param_info *info = NULL;
    for (int i = 0; (info = ag_param_at(i)) != NULL; i++) {
        char text[80];
        snprintf(text, sizeof text, "Use as %s", info->name);
        if (info->type == file->type && info->kinds >> kind_of(chosen_element(t)) & 1 &&
            ui_menu_item(text, strcmp(art_in_use(chosen_element(t), info), file->name.data) == 0)) {
            give_art_as(t, info, file->name.data);
        }
    }
    if (ui_menu_item(file->type == AG_TYPE_MESH ? "Add as a new model" : "Add as a new billboard", false)) {
        add_art_element(t, file->type, file->name.data);
    }
}

/* One canvas has all the tiles, and only those between `top` and `bottom` on the screen cost anything. */
static void grid(tuner *t, int count, float top, float bottom) {
    browser_state *b = &t->browser;
    int columns = (int)fmaxf(1, ui_room() / TILE_WIDTH), rows = (count + columns - 1) / columns, place = 0;
    ui_area area = ui_canvas("grid", 0, (float)rows * TILE_HEIGHT);
    float width = floorf(area.rect.width / (float)columns);
    for (const art_file *file = b->list.files; file < b->list.files + b->list.count; file++) {
        if (!passes(b, file)) {
            continue;
        }
        int column = place % columns, row = place++ / columns;
        ui_rect rect = {area.rect.x + (float)column * width, area.rect.y + (float)row * TILE_HEIGHT, width,
                        TILE_HEIGHT};
        if (b->reveal_frames > 0 && is_in_use(t, file) && (rect.y < top || rect.y + rect.height > bottom)) {
            ui_scroll_by(rect.y - top);
        }
        if (rect.y + rect.height > top && rect.y < bottom) {
            tile(t, file, rect, &area);
        }
    }
}

void browser_panel(tuner *t, ui_rect rect) {
    browser_state *b = &t->browser;
    if (b->aim && !browser_aim(t)) {
        b->aim = NULL;
        b->filter = 0;
    }
    follow_folder(t);
    ui_begin_panel("art", rect, UI_PANEL);
    tool_bar(t);
    float top = ui_last_area().rect.y + UI_ROW + UI_GAP, height = fmaxf(UI_ROW, ui_room_below());
    int count = 0;
    for (int i = 0; i < b->list.count; i++) {
        count += passes(b, &b->list.files[i]);
    }
    ui_begin_list("tiles", height);
    if (count > 0) {
        grid(t, count, top, top + height);
    } else {
        ui_rect middle = {rect.x, top, rect.width, height};
        ui_print_in(middle, 0.5f, UI_DIM,
                    b->search.size > 0 ? "Nothing matches." : "None yet. Drop one on the window.");
    }
    b->reveal_frames -= b->reveal_frames > 0;
    if (ui_begin_popup("menu")) {
        tile_menu(t);
        ui_end_popup();
    }
    ui_end_list();
    ui_end_panel();
}

void free_browser(tuner *t) {
    browser_state *b = &t->browser;
    free_art_list(&b->list);
    free_thumbnails(&b->pictures);
    buffer *texts[] = {&b->listed_for, &b->search, &b->menu_file.name, &b->animations, &b->companions, &b->take_path};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        buffer_free(texts[i]);
    }
}
