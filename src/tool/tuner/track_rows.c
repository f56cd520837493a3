/* Draws the tracks, and finds the part of one that the mouse takes hold of. */
#include "effect_text.h"
#include "kinds.h"
#include "tuner/timing.h"
#include "tuner/tracks.h"
#include "tuner/tuner.h"

#include <math.h>

#define TRACK_HEIGHT 19.0f
#define BAR_INSET 3.0f
#define REACH 4.0f   /* of a grip, to each side */
#define CROWDED 3.0f /* repeats that are fewer points apart than this are not drawn singly */
#define ARROW_ROOM 9.0f

/* One track, while it is drawn. */
typedef struct lane {
    tuner *t;
    const time_scale *scale;
    const track *row;
    ui_rect rect;
    uint32_t color;
    const float *mouse; /* NULL unless it is free, and over the tracks */
    track_grip *hovered;
    ui_rect *hovered_rect;
} lane;

static ui_rect bar_rect(const lane *l, float from, float to) {
    float left = floorf(x_of_time(l->scale, from)), right = floorf(x_of_time(l->scale, to));
    return (ui_rect){left, l->rect.y + BAR_INSET, fmaxf(right - left, 2), TRACK_HEIGHT - 2 * BAR_INSET};
}

/* Of those under the mouse, the last to be offered wins. */
static void offer(const lane *l, const char *name, ui_rect rect, track_grip grip) {
    float left = fmaxf(rect.x, l->rect.x), right = fminf(rect.x + rect.width, l->rect.x + l->rect.width);
    rect = (ui_rect){left, rect.y, right - left, rect.height};
    if (rect.width <= 0 || (isinf(grip.time.value) && grip.time.gain != 0)) {
        return;
    }
    ui_name(name, rect);
    if (l->mouse && ui_contains(rect, l->mouse)) {
        grip.element = l->row->index;
        *l->hovered = grip;
        *l->hovered_rect = rect;
    }
}

/* A mark takes the top of the track only, so that an edge at the same time can still be had below it. */
static ui_rect grip_rect(const lane *l, float time, bool is_mark) {
    return (ui_rect){floorf(x_of_time(l->scale, time)) - REACH, l->rect.y, 2 * REACH + 1,
                     is_mark ? TRACK_HEIGHT / 2 : TRACK_HEIGHT};
}

static track_grip grip_at(timing time, float at, float least) {
    return (track_grip){.time = time, .least = least, .edges = {at, at}};
}

/* The times from `first` to `last`, `every` apart, that are in sight or within `reach` before it. */
typedef struct repeats {
    float first, every;
    int count;
} repeats;

static repeats repeats_in_sight(const lane *l, float first, float last, float every, float reach) {
    const time_scale *scale = l->scale;
    if (!(every > 0) || isinf(every) || isinf(first)) {
        return (repeats){first, 0, 1};
    }
    every *= fmaxf(1, ceilf(CROWDED * (scale->to - scale->from) / scale->width / every));
    first += fmaxf(0, floorf((scale->from - fminf(reach, 8 * every) - first) / every)) * every;
    float count = floorf((fminf(last, scale->to) - first) / every + 1e-3f) + 1;
    return (repeats){first, every, (int)fminf(fmaxf(count, 0), scale->width)};
}

static void draw_diamond(const lane *l, float time, uint32_t color) {
    float x = floorf(x_of_time(l->scale, time)) + 0.5f, y = l->rect.y + TRACK_HEIGHT / 2;
    ui_polygon((float[]){x, y - 7, x + 6, y, x, y + 7, x - 6, y}, 4, color);
}

static void draw_flag(const lane *l, float time, uint32_t color) {
    float x = floorf(x_of_time(l->scale, time)) + 0.5f, y = l->rect.y + 1;
    ui_box((ui_rect){x - 0.5f, y + 4, 1, TRACK_HEIGHT - BAR_INSET - 5}, color, 0, 0);
    ui_polygon((float[]){x - 4.5f, y, x + 4.5f, y, x, y + 7}, 3, color);
}

/* A whisker reaches to the high end of a range. A time that is bound gets a tick in the colour of bindings. */
static void draw_doubt(const lane *l, const timing *time, float at) {
    ui_rect span = bar_rect(l, at, at + time->spread);
    if (time->spread > 0) {
        ui_box((ui_rect){span.x, span.y + 6, span.width, 1}, UI_TEXT, 0, 0);
        ui_box((ui_rect){span.x + span.width, span.y + 3, 1, 7}, UI_TEXT, 0, 0);
    }
    if (time->is_live) {
        ui_box((ui_rect){span.x - 1, l->rect.y + 1, 3, TRACK_HEIGHT - 2}, UI_BOUND, 0, 0);
    }
}

/* A bar that counts from each particle's event is hollow and hatched. */
static void draw_bar(const lane *l, ui_rect bar, float strength) {
    if (!l->row->is_relative) {
        ui_box(bar, ui_faded(l->color, 0.7f * strength), 3, 0);
        return;
    }
    ui_box(bar, ui_faded(l->color, 0.15f * strength), 3, 0);
    ui_box(bar, ui_faded(l->color, 0.9f * strength), 3, 1);
    ui_begin_clip(bar);
    float left = fmaxf(bar.x, l->rect.x) - bar.height, right = fminf(bar.x + bar.width, l->rect.x + l->rect.width);
    for (int i = 0; i < (int)((right - left) / 7) + 1; i++) {
        float x = left + 7 * (float)i;
        ui_line(x, bar.y + bar.height, x + bar.height, bar.y, ui_faded(l->color, 0.5f * strength), 1);
    }
    ui_end_clip();
}

/* One round of the element, `later` seconds after its first. `cut` is on the timeline. */
static void draw_round(const lane *l, float later, float cut, float strength) {
    const track *row = l->row;
    float begin = row->begin + later, end = fminf(row->end + later, cut);
    if (row->is_cue) {
        draw_diamond(l, begin, ui_faded(l->color, begin < cut ? strength : 0.2f));
        return;
    }
    if (row->lifetime.value + row->lifetime.spread > 0 && begin < cut) {
        float last = fminf(row->last_birth + later, row->is_steady ? cut : INFINITY);
        ui_rect tail = bar_rect(l, row->is_steady ? last : row->first_birth + later,
                                last + row->lifetime.value + row->lifetime.spread);
        tail = (ui_rect){tail.x, tail.y + 2, tail.width, tail.height - 4};
        ui_fill(tail, ui_faded(l->color, (row->is_steady ? 0.36f : 0.55f) * strength),
                ui_faded(l->color, 0.12f * strength));
    }
    if (begin < end && (row->is_steady || isfinite(row->duration.value))) {
        ui_rect bar = bar_rect(l, begin, end);
        bar.width -= row->loop.value > 0 && bar.width > 2 ? 1 : 0;
        draw_bar(l, bar, row->is_steady ? strength : strength / 2);
    }
}

static void draw_bursts(const lane *l, const burst_times *burst, float later, float strength) {
    uint32_t color = burst->time.is_live || burst->every.is_live ? UI_BOUND : 0xffffffffu;
    repeats marks = repeats_in_sight(l, burst->first + later, burst->last + later, burst->every.value, 0);
    for (int i = 0; i < marks.count; i++) {
        float time = marks.first + (float)i * marks.every;
        draw_flag(l, time, ui_faded(color, time == burst->first ? strength : fminf(strength, 0.55f)));
    }
}

/* The element's own rounds; or if it has none, those of a node above it. */
static void draw_rounds(const lane *l) {
    const track *row = l->row;
    bool loops = row->loop.value > 0;
    float last = row->outer_loop > 0 ? row->outer_cut : row->cut, every = loops ? row->loop.value : row->outer_loop;
    repeats rounds = repeats_in_sight(l, row->begin, last - 1e-3f, every, INFINITY);
    rounds.count = every > 0 ? rounds.count : 0;
    float repeated = rounds.first - row->begin;
    for (int i = repeated == 0; i < rounds.count; i++) {
        float later = repeated + (float)i * rounds.every;
        draw_round(l, later, loops ? last : fminf(row->cut + later, last), 0.45f);
    }
    draw_round(l, 0, row->cut, 1);
    for (int b = 0; b < burst_count(row); b++) {
        burst_times burst = read_burst(l->t, row, b);
        for (int i = repeated == 0; i < rounds.count && i < 64; i++) {
            draw_bursts(l, &burst, repeated + (float)i * rounds.every, 0.35f);
        }
        draw_bursts(l, &burst, 0, burst.first < fminf(row->end, row->cut) ? 1 : 0.25f);
        draw_doubt(l, &burst.time, burst.first);
    }
}

/* Where the right edge is taken hold of: an endless bar's is at its cut, or else at the end of what is in sight. */
static float shown_end(const lane *l) {
    const track *row = l->row;
    float edge = time_of_x(l->scale, l->rect.x + l->rect.width - ARROW_ROOM);
    return isfinite(row->end) ? row->end : fmaxf(fminf(row->cut, edge), row->begin);
}

/* The lead from a particle's event, the part that a parent cuts off, and the signs of ranges, bindings and no end. */
static void draw_notes(const lane *l) {
    const track *row = l->row;
    float middle = l->rect.y + TRACK_HEIGHT / 2;
    if (row->is_relative) {
        ui_rect lead = bar_rect(l, row->origin, row->begin);
        ui_box((ui_rect){lead.x, floorf(middle), lead.width, 1}, ui_faded(l->color, 0.6f), 0, 0);
        ui_dot(lead.x, middle, 3, l->color);
    }
    if (!row->is_cue && (row->begin >= row->cut || (isfinite(row->end) && row->end > row->cut + 1e-3f))) {
        float from = fmaxf(row->begin, row->cut);
        ui_box(bar_rect(l, from, isfinite(row->end) ? row->end : from), ui_faded(l->color, 0.4f), 3, 1);
    }
    if (row->is_steady && isinf(row->end) && row->begin < fminf(row->cut, l->scale->to)) {
        float x = x_of_time(l->scale, shown_end(l)) - (row->cut < l->scale->to ? 8 : 2);
        ui_polygon((float[]){x, middle - 4, x + 5, middle, x, middle + 4}, 3, row->is_relative ? l->color : UI_WELL);
    }
    if (row->loop.value > 0) {
        ui_rect mark = grip_rect(l, row->begin + row->loop.value, true);
        ui_dot(mark.x + REACH, mark.y + 5, 4.5f, row->loop.is_live ? UI_BOUND : UI_TEXT);
        ui_dot(mark.x + REACH, mark.y + 5, 2, UI_WELL);
        draw_doubt(l, &row->loop, row->begin + row->loop.value);
    }
    draw_doubt(l, &row->start, row->begin);
    draw_doubt(l, &row->duration, row->end);
}

static void offer_edges(const lane *l, float frame) {
    const track *row = l->row;
    float end = shown_end(l);
    track_grip left = grip_at(row->start, row->begin, 0), right = grip_at(row->duration, end, frame);
    /* A duration that is endless, or longer than the loop, is dragged from where its bar ends. */
    bool is_plain = !row->duration.is_live && row->duration.spread == 0;
    if (is_plain && row->duration.value > end - row->begin + 1e-3f) {
        right.time.value = right.time.base[0] = right.time.base[1] = end - row->begin;
    } else if (isfinite(row->duration.value)) {
        left.duration = row->duration;
        left.time = row->duration.gain == 0 ? row->duration : left.time;
    }
    /* On a short bar the edges stand outside it, and leave it its middle. */
    ui_rect first = grip_rect(l, row->begin, false), last = grip_rect(l, end, false);
    float aside = last.x - first.x < 4 * REACH ? REACH : 0;
    first.x -= aside;
    last.x += aside;
    offer(l, "start", first, left);
    offer(l, "end", last, right);
}

static void offer_grips(const lane *l) {
    const track *row = l->row;
    float frame = frame_seconds(l->t);
    bool has_edges = !row->is_cue && (row->is_steady || isfinite(row->duration.value));
    track_grip whole = {
        .time = row->start, .edges = {row->begin, has_edges ? row->end : row->first_birth}, .is_whole = true};
    ui_rect bar =
        bar_rect(l, has_edges ? row->begin : row->first_birth, fmaxf(has_edges ? shown_end(l) : 0, tail_end(row)));
    if (row->is_cue) {
        offer(l, "cue", (ui_rect){bar.x - 7, l->rect.y, 15, TRACK_HEIGHT}, whole);
    } else {
        offer(l, "bar", (ui_rect){bar.x, l->rect.y, bar.width, TRACK_HEIGHT}, whole);
    }
    if (tail_end(row) > row->last_birth) {
        offer(l, "lifetime", grip_rect(l, tail_end(row), false), grip_at(row->lifetime, tail_end(row), frame));
    }
    if (has_edges) {
        offer_edges(l, frame);
    }
    if (row->loop.value > 0) {
        float at = row->begin + row->loop.value;
        offer(l, "loop", grip_rect(l, at, true), grip_at(row->loop, at, frame));
    }
    for (int i = 0; i < burst_count(row); i++) {
        burst_times burst = read_burst(l->t, row, i);
        float second = burst.first + burst.every.value;
        ui_push("bursts");
        ui_push_index(i);
        if (burst.last > burst.first) {
            offer(l, "every", grip_rect(l, second, has_edges), grip_at(burst.every, second, frame));
        }
        offer(l, "time", grip_rect(l, burst.first, has_edges), grip_at(burst.time, burst.first, 0));
        ui_pop();
        ui_pop();
    }
}

static void draw_name(const lane *l, float left, bool is_chosen) {
    float room = l->rect.x - left, indent = fminf(6 + 10 * (float)l->row->depth, room / 2);
    ui_rect rect = {left + indent + 16, l->rect.y, fmaxf(room - indent - 18, 0), TRACK_HEIGHT};
    kind_mark(kind_of(l->row->element), left + indent + 5, rect.y + 9);
    const char *name = json_string(l->row->element, "name", "?"), *event = l->row->event;
    ui_print_in(rect, 0, is_chosen ? UI_ACCENT : UI_TEXT, name);
    if (event && ui_text_width(name) + UI_GAP + ui_text_width(event) < rect.width) {
        ui_print_in(rect, 1, UI_DIM, event);
    }
    ui_name("name", rect);
}

/* Says what a grip holds, as the text has it now. A plain bar waits for its drag, so as not to hide its neighbours. */
static void show_grip(tuner *t, const ag_json *element, const track_grip *grip) {
    ui_set_cursor(grip->time.gain == 0 ? UI_ARROW : grip->is_whole ? UI_HAND : UI_ACROSS);
    if (grip->is_whole && !grip->has_moved && !grip->time.is_live) {
        return;
    }
    buffer text = {0};
    timing now = read_timing(t, element, grip->time.burst, grip->time.key);
    describe_timing(t, &now, &text);
    if (grip->duration.key && grip->time.gain != 0) {
        now = read_timing(t, element, NO_BURST, grip->duration.key);
        buffer_add(&text, "\n");
        describe_timing(t, &now, &text);
    }
    ui_tip_now(text.data);
    buffer_free(&text);
}

static void scroll_to_choice(tuner *t, const track_list *tracks, float top, ui_rect sight) {
    int choice = chosen_element(t) ? t->selected_index + 1 : 0;
    for (int i = 0; i < tracks->count && choice != t->timeline.shown_choice; i++) {
        float y = top + (float)i * TRACK_HEIGHT - sight.y;
        if (tracks->rows[i].index + 1 == choice) {
            ui_scroll_by(y < 0 ? y : fmaxf(y + TRACK_HEIGHT - sight.height, 0));
        }
    }
    t->timeline.shown_choice = choice;
}

ui_area track_rows(tuner *t, const track_list *tracks, ui_rect sight) {
    timeline_state *state = &t->timeline;
    ui_begin_list("tracks", sight.height);
    ui_area area = ui_canvas("rows", 0, fmaxf((float)tracks->count * TRACK_HEIGHT, sight.height));
    scroll_to_choice(t, tracks, area.rect.y, sight);
    draw_time_grid(t, sight);
    track_grip hovered = {0};
    ui_rect hovered_rect = {0};
    for (int i = 0; i < tracks->count; i++) {
        const track *row = &tracks->rows[i];
        ui_rect whole = {area.rect.x, area.rect.y + (float)i * TRACK_HEIGHT, area.rect.width, TRACK_HEIGHT};
        if (whole.y + TRACK_HEIGHT <= sight.y || whole.y >= sight.y + sight.height) {
            continue;
        }
        bool is_free = area.hovered && (area.pressed || !area.held),
             is_under = is_free && ui_contains(whole, area.mouse);
        if (is_under && area.pressed) {
            choose_element(t, row->index);
        }
        bool is_chosen = chosen_element(t) == row->element;
        lane l = {t,
                  &state->scale,
                  row,
                  {sight.x, whole.y, sight.width, TRACK_HEIGHT},
                  color_of_kind(kind_of(row->element)),
                  is_under ? area.mouse : NULL,
                  &hovered,
                  &hovered_rect};
        ui_box(whole, is_chosen ? 0xffb45426 : is_under ? 0xffffff12 : i % 2 ? 0xffffff05 : 0, 0, 0);
        ui_push_index(row->index);
        draw_name(&l, whole.x, is_chosen);
        ui_begin_clip(l.rect);
        draw_rounds(&l);
        draw_notes(&l);
        offer_grips(&l);
        ui_end_clip();
        ui_pop();
    }
    draw_playhead(t, sight);
    state->grip = area.pressed ? hovered : area.held ? state->grip : (track_grip){0};
    const track_grip *grip = area.held ? &state->grip : &hovered;
    const ag_json *element = json_at(effect_elements(&t->file.shown), grip->element);
    if (grip->time.key && element) {
        ui_box(hovered_rect, grip->is_whole ? 0xffffff14 : 0xffffff40, 3, 0);
        show_grip(t, element, grip);
    }
    if (state->grip.time.key) {
        drag_grip(t, tracks, area.dragged[0], sight);
    }
    ui_end_list();
    return area;
}
