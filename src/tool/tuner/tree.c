/* The elements as a tree, where a drag reorders them or gives them a parent. */
#include "effect_text.h"
#include "kinds.h"
#include "tuner/family.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW 20.0f
#define STEP 13.0f        /* of indentation */
#define ARROW 16.0f       /* the width of a fold's */
#define SOLO 22.0f        /* and of the solo button */
#define KEPT_BELOW 130.0f /* for the buttons and the first constants */
#define TIP_SECONDS 0.5f
#define LEAST_DRAG 5.0f
#define SCROLL_SPEED 360.0f /* points a second */

typedef struct tree {
    tree_row *rows; /* those that no fold hides */
    int count;
    ui_area area;  /* all of them, and a spare one */
    ui_rect sight; /* the part of that which shows */
} tree;

/* What letting go of a drag would do. */
typedef struct drop {
    bool is_aimed;
    const ag_json *parent;
    int index;    /* the place in the file, or -1 to stay */
    ui_rect mark; /* a row, or a line of no height */
} drop;

static const char *name_of(const ag_json *element) {
    return json_string(element, "name", "");
}

/* ---- Folds ---- */

static bool is_folded(const tuner *t, const ag_json *element) {
    buffer key = {0};
    buffer_add_string(&key, name_of(element));
    bool found = t->outline.folded.size > 0 && strstr(t->outline.folded.data, key.data);
    buffer_free(&key);
    return found;
}

static void set_folded(tuner *t, const ag_json *element, bool folded) {
    buffer *names = &t->outline.folded, key = {0};
    buffer_add_string(&key, name_of(element));
    if (folded) {
        buffer_add(names, key.data);
    } else if (is_folded(t, element)) {
        size_t at = (size_t)(strstr(names->data, key.data) - names->data);
        buffer_splice(names, at, at + key.size, "", 0);
    }
    buffer_free(&key);
}

/* The folds above `wanted` open. */
static tree unfolded_rows(tuner *t, const ag_json *wanted) {
    int total = 0;
    tree list = {.rows = list_tree(&t->file.shown, &total)};
    for (int i = 0; i < total; i++) {
        tree_row row = list.rows[i];
        if (wanted && wanted != row.element && descends_from(&t->file.shown, wanted, row.element)) {
            set_folded(t, row.element, false);
        }
        list.rows[list.count++] = row;
        i += is_folded(t, row.element) ? row.descendants : 0;
    }
    return list;
}

/* ---- Rows ---- */

static ui_rect row_rect(const tree *list, int row) {
    return (ui_rect){list->area.rect.x, list->area.rect.y + (float)row * ROW, list->area.rect.width, ROW};
}

/* A narrow panel gives up indentation before it gives up names. */
static float indent_of(const tree *list, int depth) {
    return fminf((float)depth * STEP, list->area.rect.width * 0.4f);
}

/* The rows are one widget, so its own delay would let a tip trail the mouse down the list. */
static void row_tip(const tuner *t, const char *text) {
    if (t->outline.resting > TIP_SECONDS) {
        ui_tip(text);
    }
}

static void fold_arrow(tuner *t, const ag_json *element, ui_rect rect, bool hovered, bool pressed) {
    float x = rect.x + ARROW / 2, y = rect.y + ROW / 2;
    bool folded = is_folded(t, element);
    ui_polygon(folded ? (float[]){x - 2, y - 4, x + 3, y, x - 2, y + 4}
                      : (float[]){x - 4, y - 2, x + 4, y - 2, x, y + 3},
               3, hovered ? UI_TEXT : UI_DIM);
    ui_name("fold", rect);
    if (pressed) {
        set_folded(t, element, !folded);
    }
}

static void solo_button(tuner *t, const char *name, ui_rect rect, bool hovered, bool pressed) {
    bool solo = t->solo.size > 0 && strcmp(t->solo.data, name) == 0;
    if (solo || hovered) {
        ui_box((ui_rect){rect.x + 2, rect.y + 2, rect.width - 4, rect.height - 4}, solo ? UI_ACCENT : 0x4b546eff, 3, 0);
    }
    ui_print_in(rect, 0.5f, solo ? UI_WELL : hovered ? UI_TEXT : 0x565d73ff, "S");
    ui_name("solo", rect);
    if (hovered) {
        row_tip(t, "Solo: hide the others, without touching the file");
    }
    if (pressed) {
        buffer_set(&t->solo, name, solo ? 0 : strlen(name));
        t->played_revision = 0;
    }
}

static void row_text(const tuner *t, const ag_json *element, ui_rect rect, uint32_t color) {
    char items[16] = "";
    if (is_drawn(element)) {
        snprintf(items, sizeof items, "%d", live_items(&t->scene, name_of(element)));
    }
    kind_mark(kind_of(element), floorf(rect.x + 6), rect.y + ROW / 2);
    ui_print_in(rect, 1, strcmp(items, "0") == 0 ? 0x565d73ff : UI_DIM, items);
    rect.x += 18;
    rect.width = fmaxf(rect.width - 18 - UI_GAP - ui_text_width(items), 0);
    ui_print_in(rect, 0, color, name_of(element));
}

static void row_input(tuner *t, const tree_row *row, const ui_area *area) {
    if (area->pressed || area->right_clicked) {
        choose_element(t, row->index);
        t->outline.revealed = row->index + 1;
        t->outline.grabbed = area->pressed ? row->index + 1 : 0;
    }
    if (area->double_clicked && plays_a_file(kind_of(row->element))) {
        open_nested(t, row->element);
    }
    row_tip(t, json_string(row->element, "comment", json_string(row->element, "type", "")));
}

static void element_row(tuner *t, const tree *list, int at) {
    const tree_row *row = &list->rows[at];
    const ui_area *area = &list->area;
    ui_rect rect = row_rect(list, at);
    ui_rect arrow = {rect.x + indent_of(list, row->depth), rect.y, ARROW, ROW};
    ui_rect solo = {rect.x + rect.width - SOLO, rect.y, SOLO, ROW};
    ui_rect label = {arrow.x + ARROW, rect.y, solo.x - arrow.x - ARROW - 2, ROW};
    bool is_chosen = t->selected == SELECTED_ELEMENT && t->selected_index == row->index;
    bool hovered = area->hovered && !t->outline.dragging && ui_contains(rect, area->mouse);
    bool on_arrow = hovered && row->descendants > 0 && ui_contains(arrow, area->mouse);
    bool on_solo = hovered && ui_contains(solo, area->mouse);

    ui_push_index(row->index);
    ui_box(rect, is_chosen ? 0xffb45430 : hovered ? 0xffffff12 : 0, 3, 0);
    for (int depth = 0; depth < row->depth; depth++) {
        ui_box((ui_rect){floorf(rect.x + indent_of(list, depth) + ARROW / 2), rect.y, 1, ROW}, 0x2a2f3eff, 0, 0);
    }
    if (row->descendants > 0) {
        fold_arrow(t, row->element, arrow, on_arrow, on_arrow && area->pressed);
    }
    row_text(t, row->element, label, is_chosen ? UI_ACCENT : UI_TEXT);
    ui_name("element", label);
    solo_button(t, name_of(row->element), solo, on_solo, on_solo && area->pressed);
    if (hovered && (area->right_clicked || !(on_arrow || on_solo))) {
        row_input(t, row, area);
    }
    ui_pop();
}

/* ---- Dragging ---- */

/* The upper and lower quarters of a row mean before and after it, and its middle means under it. */
static drop aim_at_row(const tuner *t, const tree *list, const ag_json *dragged, int at, float share) {
    const json_text *shown = &t->file.shown;
    if (share > 0.75f && at + 1 < list->count && list->rows[at + 1].depth > list->rows[at].depth) {
        return list->rows[at].element == dragged ? (drop){0} : aim_at_row(t, list, dragged, at + 1, 0);
    }
    const tree_row *row = &list->rows[at];
    ui_rect rect = row_rect(list, at);
    if (row->element == dragged) {
        return (drop){0};
    }
    if (share >= 0.25f && share <= 0.75f) {
        return (drop){true, row->element, -1, rect};
    }
    bool after = share > 0.75f;
    float indent = indent_of(list, row->depth) + ARROW;
    return (drop){true,
                  effect_parent(shown, row->element),
                  after ? subtree_end(shown, row->element) : row->index,
                  {rect.x + indent, rect.y + (after ? ROW : 0), rect.width - indent, 0}};
}

static drop aim(const tuner *t, const tree *list, const ag_json *dragged, ui_rect effect_row) {
    const float *mouse = list->area.mouse;
    if (ui_contains(effect_row, mouse)) {
        return (drop){true, NULL, -1, effect_row};
    }
    /* A little past either end still counts, since that is where a drag that scrolls is held. */
    ui_rect reach = {list->sight.x, list->sight.y - ROW, list->sight.width, list->sight.height + 2 * ROW};
    if (!ui_contains(reach, mouse)) {
        return (drop){0};
    }
    float y = fminf(fmaxf(mouse[1], list->sight.y), list->sight.y + list->sight.height - 1);
    float place = fmaxf((y - list->area.rect.y) / ROW, 0);
    if (place < (float)list->count) {
        return aim_at_row(t, list, dragged, (int)place, place - floorf(place));
    }
    ui_rect spare = row_rect(list, list->count);
    return (drop){true, NULL, dragged->parent->count, {spare.x + ARROW, spare.y, spare.width - ARROW, 0}};
}

static void show_drop(const tuner *t, const ag_json *dragged, drop target, const char *refusal) {
    uint32_t color = refusal ? UI_ERROR : UI_ACCENT;
    ui_rect mark = target.mark;
    if (target.is_aimed && mark.height > 0) {
        ui_box(mark, color, 3, 1.5f);
    } else if (target.is_aimed) {
        ui_box((ui_rect){mark.x, mark.y - 1, mark.width, 2}, color, 0, 0);
        ui_dot(mark.x, mark.y, 3, color);
    }
    buffer tip = {0};
    buffer_add(&tip, refusal ? refusal : name_of(dragged));
    if (!refusal && target.is_aimed && target.parent != effect_parent(&t->file.shown, dragged)) {
        buffer_format(&tip, " \u2192 %s%s", target.parent ? "under " : "top level", name_of(target.parent));
    }
    ui_tip_now(tip.data);
    buffer_free(&tip);
}

static void let_go(tuner *t, const ag_json *dragged, drop target) {
    int index = json_index(dragged);
    if (target.parent != effect_parent(&t->file.shown, dragged)) {
        set_parent(&t->file.draft, dragged, target.parent);
    }
    if (target.index >= 0) {
        index = move_subtree(&t->file.draft, &t->file.shown, dragged, target.index);
    }
    if (keep_if_it_loads(t)) {
        choose_element(t, index);
        t->outline.revealed = 0;
    }
}

static void scroll_at_edges(const tuner *t, const tree *list) {
    float y = list->area.mouse[1] - list->sight.y;
    float push = y < ROW ? y / ROW - 1 : fmaxf((y - list->sight.height) / ROW + 1, 0);
    ui_scroll_by(roundf(fminf(fmaxf(push, -2), 2) * SCROLL_SPEED * fminf(t->window.input.seconds, 0.05f)));
}

static void follow_drag(tuner *t, const tree *list, ui_rect effect_row) {
    outline_state *state = &t->outline;
    const ui_area *area = &list->area;
    const ag_json *dragged = json_at(effect_elements(&t->file.shown), state->grabbed - 1);
    bool is_grabbed = json_is(dragged, AG_JSON_OBJECT) && (area->held || area->released);
    state->dragging = is_grabbed && (state->dragging || hypotf(area->dragged[0], area->dragged[1]) > LEAST_DRAG);
    state->grabbed = area->held ? state->grabbed : 0;
    if (!state->dragging) {
        return;
    }
    drop target = aim(t, list, dragged, effect_row);
    const char *refusal = target.parent ? why_not_under(&t->file.shown, dragged, target.parent) : NULL;
    if (area->held) {
        ui_set_cursor(UI_HAND);
        show_drop(t, dragged, target, refusal);
        scroll_at_edges(t, list);
    } else if (refusal) {
        tell(t, true, "Not done: %s", refusal);
    } else if (target.is_aimed) {
        let_go(t, dragged, target);
    }
}

static void scroll_to(const tree *list, int at) {
    float above = row_rect(list, at).y - list->sight.y, below = above + ROW - list->sight.height;
    ui_scroll_by(above < 0 ? above : fmaxf(below, 0));
}

bool element_tree(tuner *t, float top, ui_rect effect_row) {
    outline_state *state = &t->outline;
    if (!buffer_equal(&state->path, &t->file.path)) {
        buffer_set(&state->path, t->file.path.data, t->file.path.size);
        buffer_free(&state->folded);
        state->revealed = 0;
    }
    /* An element that was chosen elsewhere comes into sight, once the text has it. */
    bool is_current = buffer_equal(&t->file.draft.text, &t->file.shown.text);
    const ag_json *wanted = is_current && state->revealed != t->selected_index + 1 ? chosen_element(t) : NULL;
    tree list = unfolded_rows(t, wanted);
    float whole = (float)(list.count + 1) * ROW;
    float height = fminf(whole, fmaxf(ui_room_below() - KEPT_BELOW, 4 * ROW));

    ui_begin_list("#tree", height);
    list.area = ui_canvas("tree", 0, whole);
    state->resting = list.area.moved[0] != 0 || list.area.moved[1] != 0 ? 0 : state->resting + t->window.input.seconds;
    list.sight = (ui_rect){list.area.rect.x, top, list.area.rect.width, height};
    for (int i = 0; i < list.count; i++) {
        element_row(t, &list, i);
        if (list.rows[i].element == wanted) {
            scroll_to(&list, i);
            state->revealed = list.rows[i].index + 1;
        }
    }
    ui_rect spare = row_rect(&list, list.count);
    ui_name("top level", spare);
    ui_print_in(spare, 0.5f, 0x565d73ff,
                state->dragging                         ? "Top level"
                : list.count == 0 && t->file.shown.root ? "No elements yet"
                                                        : "");
    if (list.area.right_clicked && ui_contains(spare, list.area.mouse)) {
        t->selected = SELECTED_EFFECT;
    }
    follow_drag(t, &list, effect_row);
    ui_end_list();
    free(list.rows);
    return list.area.right_clicked;
}
