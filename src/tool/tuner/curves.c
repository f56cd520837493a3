/* The editor of curves and gradients. */
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define INSET 8.0f
#define GRAB 9.0f
#define DOT 5.0f
#define AXIS_BUTTON 18.0f
#define STEPS 192
#define STEEPEST 1000 /* of an ease's slopes */

typedef struct curve {
    const ag_param_info *info;
    const ag_json *param, *keys;
    int components;
    int top; /* the component that is drawn over the others */
    bool gradient;
    ui_rect rect;
    float window[4]; /* left, right, low and high */
} curve;

/* The library plays each ease once, so that the editor draws just what it will do. */
void sample_eases(tuner *t) {
    const char *const *eases = ag_get_vocabulary()->eases;
    const ag_param_info *rotation = find_param(AG_KIND_BILLBOARD, NULL, "rotation");
    ag_world *world = ag_world_create(NULL);
    for (int ease = 0; ease < MAX_EASES && eases[ease]; ease++) {
        buffer text = {0};
        buffer_format(&text,
                      "{\"version\": 1, \"elements\": [{\"name\": \"probe\", \"type\": \"billboard\", \"rotation\": "
                      "{\"keys\": [[0, 0], [1, 1]], \"over\": \"time\", \"ease\": \"%s\"}}]}",
                      eases[ease]);
        ag_instance probe = ag_spawn(world, ag_effect_load_text(world, text.data, text.size, NULL, NULL), NULL);
        for (int i = 0; i < EASE_SAMPLES; i++) {
            ag_param_state state = {0};
            ag_update(world, 1.0 / (EASE_SAMPLES - 1));
            ag_inspect_param(world, probe, 0, rotation, 0, &state);
            t->eases[ease][i] = state.value[0];
        }
        buffer_free(&text);
    }
    ag_world_destroy(world);
}

static const float *ease_named(const tuner *t, const char *name) {
    const char *const *eases = ag_get_vocabulary()->eases;
    for (int ease = 0; ease < MAX_EASES && eases[ease]; ease++) {
        if (strcmp(eases[ease], name) == 0) {
            return t->eases[ease];
        }
    }
    return t->eases[0];
}

/* How far an ease has come, `way` from one key to the next. It is a name, two slopes, or NULL. */
static float eased(const tuner *t, const ag_json *ease, float way) {
    if (json_at(ease, 1)) {
        float first = number_of(t, ease->child), last = number_of(t, ease->child->next);
        return way + way * (1 - way) * ((1 - way) * (first - 1) - way * (last - 1));
    }
    const float *samples = ease_named(t, json_is(ease, AG_JSON_STRING) ? ease->string : "linear");
    float place = way * (EASE_SAMPLES - 1);
    int sample = (int)fminf(place, EASE_SAMPLES - 2);
    return samples[sample] + (samples[sample + 1] - samples[sample]) * (place - (float)sample);
}

static float key_at(const tuner *t, const ag_json *key) {
    return number_of(t, json_at(key, 0));
}

/* A size that is one number stands for both of its components. */
static int key_value(const tuner *t, const curve *c, const ag_json *key, float value[4]) {
    int count = components_of(t, c->info, json_at(key, 1), value);
    return count > c->components ? count : c->components;
}

static const ag_json *own_ease(const ag_json *key) {
    return json_at(key, 2);
}

static const ag_json *ease_of(const curve *c, const ag_json *key) {
    return own_ease(key) ? own_ease(key) : json_get(c->param, "ease");
}

/* The last key at or before that place, or else the first. */
static const ag_json *key_before(const tuner *t, const curve *c, float at) {
    const ag_json *key = c->keys->child;
    while (key->next && key_at(t, key->next) <= at) {
        key = key->next;
    }
    return key;
}

static void evaluate(const tuner *t, const curve *c, float at, float value[4]) {
    const ag_json *loop = json_get(c->param, "loop");
    float last = key_at(t, json_at(c->keys, c->keys->count - 1));
    at = loop && loop->number != 0 && last > 0 && at > last ? fmodf(at, last) : at;
    const ag_json *key = key_before(t, c, at);
    key_value(t, c, key, value);
    if (key->next && at > key_at(t, key)) {
        float next[4];
        key_value(t, c, key->next, next);
        float share = eased(t, ease_of(c, key), (at - key_at(t, key)) / (key_at(t, key->next) - key_at(t, key)));
        for (int i = 0; i < 4; i++) {
            value[i] = fminf(fmaxf(value[i] + (next[i] - value[i]) * share, c->info->min), c->info->max);
        }
    }
}

static void choose_window(const tuner *t, curve *c) {
    float *window = c->window;
    bool over_life = strcmp(json_string(c->param, "over", "life"), "life") == 0;
    window[0] = window[2] = 0;
    window[1] = over_life ? 1 : 0.1f;
    window[3] = c->info->max == 1 ? 1 : 0;
    for (const ag_json *key = c->keys->child; key; key = key->next) {
        float value[4];
        int count = key_value(t, c, key, value);
        c->components = count > c->components ? count : c->components;
        window[0] = fminf(window[0], key_at(t, key));
        window[1] = fmaxf(window[1], key_at(t, key) * (over_life ? 1 : 1.1f));
        for (int i = 0; i < count; i++) {
            window[2] = fminf(window[2], fmaxf(value[i] * 1.25f, c->info->min));
            window[3] = fmaxf(window[3], fminf(value[i] * 1.25f, c->info->max));
        }
    }
    /* An ease may overshoot its keys. */
    for (int step = 0; step <= STEPS && !c->gradient; step++) {
        float value[4];
        evaluate(t, c, window[0] + (window[1] - window[0]) * (float)step / STEPS, value);
        for (int i = 0; i < c->components; i++) {
            window[2] = fminf(window[2], value[i]);
            window[3] = fmaxf(window[3], value[i]);
        }
    }
    window[3] = window[3] > window[2] ? window[3] : window[2] + 1;
}

static float x_of(const curve *c, float at) {
    return c->rect.x + (at - c->window[0]) / (c->window[1] - c->window[0]) * c->rect.width;
}

static float y_of(const curve *c, float value) {
    float share = c->gradient ? 0 : (value - c->window[2]) / (c->window[3] - c->window[2]);
    return c->rect.y + (1 - fminf(fmaxf(share, -0.1f), 1.1f)) * c->rect.height;
}

/* A point along a span, to about a hundredth of it in round figures. */
static float along(float low, float high, float share) {
    double step = pow(10, floor(log10((high - low) / 50.0)));
    return (float)(round((low + (high - low) * share) / step) * step);
}

static void draw_ground(const curve *c, ui_rect whole) {
    ui_rect r = c->rect;
    ui_fill(whole, UI_WELL, UI_WELL);
    for (int i = 0; c->gradient && i < 32; i++) {
        ui_rect square = {r.x + r.width * (float)i / 32, r.y + (float)(i % 2) * r.height / 2, r.width / 32,
                          r.height / 2};
        ui_fill(square, UI_LINE, UI_LINE);
    }
    for (int i = 0; !c->gradient && i <= 4; i++) {
        float share = (float)i / 4;
        ui_line(r.x + r.width * share, r.y, r.x + r.width * share, r.y + r.height, 0xffffff0c, 1);
        ui_line(r.x, r.y + r.height * share, r.x + r.width, r.y + r.height * share, 0xffffff0c, 1);
    }
}

static uint32_t color_of_component(const curve *c, int component) {
    static const uint32_t axes[] = {0xff7b85ff, 0x8fdc7aff, 0x6fa8ffff, UI_TEXT};
    return c->components == 1 ? UI_ACCENT : axes[component];
}

/* From the lowest that is drawn to the top. */
static int component_in_layer(const curve *c, int layer) {
    return (c->top + 1 + layer) % c->components;
}

static void draw_curve(const tuner *t, const curve *c) {
    float before[4];
    float now[4];
    float width = c->rect.width / STEPS;
    evaluate(t, c, c->window[0], before);
    for (int step = 0; step < STEPS; step++) {
        float x = c->rect.x + width * (float)step;
        evaluate(t, c, c->window[0] + (c->window[1] - c->window[0]) * (float)(step + 1) / STEPS, now);
        if (c->gradient) {
            ui_fill((ui_rect){x, c->rect.y, width, c->rect.height}, pack_color(before), pack_color(now));
        }
        for (int layer = 0; layer < c->components && !c->gradient; layer++) {
            int i = component_in_layer(c, layer);
            ui_line(x, y_of(c, before[i]), x + width, y_of(c, now[i]), color_of_component(c, i), 1.8f);
        }
        memcpy(before, now, sizeof now);
    }
}

static void draw_keys(const tuner *t, const curve *c, const ag_json *chosen) {
    for (const ag_json *key = c->keys->child; key; key = key->next) {
        float value[4];
        key_value(t, c, key, value);
        for (int layer = 0; layer < (c->gradient ? 1 : c->components); layer++) {
            int i = component_in_layer(c, layer);
            float x = x_of(c, key_at(t, key));
            float radius = c->gradient ? 6.5f : DOT;
            ui_dot(x, y_of(c, value[i]), radius, key == chosen ? 0xffffffff : c->gradient ? UI_DIM : UI_WELL);
            ui_dot(x, y_of(c, value[i]), radius - 1.5f,
                   c->gradient ? pack_color(value) | 255 : color_of_component(c, i));
        }
    }
}

/* Returns the key under the mouse, or NULL. Of those that cover one another, it is the one that shows. */
static const ag_json *key_under(const tuner *t, const curve *c, const float mouse[2], int *component) {
    const ag_json *found = NULL;
    float nearest = GRAB;
    for (const ag_json *key = c->keys->child; key; key = key->next) {
        float value[4];
        key_value(t, c, key, value);
        for (int layer = 0; layer < c->components; layer++) {
            int i = component_in_layer(c, layer);
            float distance = hypotf(x_of(c, key_at(t, key)) - mouse[0], c->gradient ? 0 : y_of(c, value[i]) - mouse[1]);
            distance = distance < DOT ? 0 : distance;
            if (distance <= nearest) {
                nearest = distance;
                found = key;
                *component = i;
            }
        }
    }
    return found;
}

static float at_mouse(const curve *c, const float mouse[2]) {
    return along(c->window[0], c->window[1], fminf(fmaxf((mouse[0] - c->rect.x) / c->rect.width, 0), 1));
}

static float value_at_mouse(const curve *c, const float mouse[2]) {
    float value = along(c->window[2], c->window[3], 1 - (mouse[1] - c->rect.y) / c->rect.height);
    return fminf(fmaxf(c->info->type == AG_TYPE_COUNT ? roundf(value) : value, c->info->min), c->info->max);
}

/* A key stays between its neighbours. */
static void move_key(tuner *t, const curve *c, const ag_json *key, float at) {
    const ag_json *previous = json_at(c->keys, json_index(key) - 1);
    at = previous ? fmaxf(at, key_at(t, previous)) : at;
    at = key->next ? fminf(at, key_at(t, key->next)) : at;
    if (key->child && at != key_at(t, key)) {
        write_number(t, (slot){.written = key->child}, at, json_is(key->child, AG_JSON_STRING));
    }
}

static void drag_key(tuner *t, const curve *c, const ag_json *key, const float mouse[2]) {
    move_key(t, c, key, at_mouse(c, mouse));
    if (!c->gradient && json_at(key, 1)) {
        float value[4];
        int count = key_value(t, c, key, value);
        value[t->curve_component] = value_at_mouse(c, mouse);
        write_value(t, (slot){.written = json_at(key, 1)}, c->info, value, count);
    }
}

static void add_key(tuner *t, const curve *c, const float mouse[2]) {
    float at = at_mouse(c, mouse);
    float value[4];
    evaluate(t, c, at, value);
    for (int i = 0; i < 4 && !c->gradient; i++) {
        value[i] = c->components == 1 ? value_at_mouse(c, mouse) : roundf(value[i] * 100) / 100;
    }
    buffer text = {0};
    buffer_add(&text, "[");
    buffer_add_number(&text, at);
    buffer_add(&text, ", ");
    if (c->gradient) {
        add_color(value, &text);
    } else if (c->components == 1) {
        buffer_add_number(&text, value[0]);
    } else {
        buffer_add_numbers(&text, value, c->components);
    }
    /* Both halves of a stretch with its own ease keep it. */
    const ag_json *before = key_before(t, c, at);
    if (own_ease(before) && before->next && key_at(t, before) <= at) {
        buffer_add(&text, ", ");
        json_copy(&t->file.shown, own_ease(before), &text);
    }
    buffer_add(&text, "]");
    t->curve_key = 0;
    for (const ag_json *key = c->keys->child; key && key_at(t, key) <= at; key = key->next) {
        t->curve_key++;
    }
    json_insert(&t->file.draft, c->keys, t->curve_key, NULL, text.data);
    buffer_free(&text);
}

void choose_curve(tuner *t, const ag_json *param) {
    buffer_set(&t->curve_path, "", 0);
    json_add_path(param, &t->curve_path);
}

bool is_chosen_curve(const tuner *t, const ag_json *param) {
    buffer path = {0};
    json_add_path(param, &path);
    bool same = buffer_equal(&path, &t->curve_path);
    buffer_free(&path);
    return same;
}

static void follow_mouse(tuner *t, const curve *c, const ui_area *area) {
    int component = c->top;
    const ag_json *under = key_under(t, c, area->mouse, &component);
    if (area->pressed) {
        choose_curve(t, c->param);
        t->curve_key = under ? json_index(under) : t->curve_key;
        t->curve_component = component;
        t->curve_dragging = under != NULL;
        memcpy(t->curve_window, c->window, sizeof c->window);
    }
    const ag_json *chosen = json_at(c->keys, t->curve_key);
    if (area->double_clicked && !under) {
        add_key(t, c, area->mouse);
    } else if (area->right_clicked && under && c->keys->count > 1) {
        json_remove(&t->file.draft, under);
    } else if (area->held && !area->pressed && t->curve_dragging && chosen &&
               (area->moved[0] != 0 || area->moved[1] != 0)) {
        drag_key(t, c, chosen, area->mouse);
    }
}

static void ease_field(tuner *t, const ag_json *key) {
    static const char *const usual = "as the curve", *const slopes = "slopes";
    const ag_json *own = own_ease(key);
    const char *current = !own ? usual : own->string ? own->string : slopes;
    if (!ui_begin_combo("key ease", current, 0)) {
        return;
    }
    if (ui_menu_item(usual, current == usual)) {
        set_key_ease(&t->file.draft, key, NULL);
    }
    if (ui_menu_item(slopes, current == slopes) && current != slopes) {
        set_key_ease(&t->file.draft, key, "[1, 1]");
    }
    for (const char *const *ease = ag_get_vocabulary()->eases; *ease; ease++) {
        if (ui_menu_item(*ease, strcmp(*ease, current) == 0)) {
            char text[32];
            snprintf(text, sizeof text, "\"%s\"", *ease);
            set_key_ease(&t->file.draft, key, text);
        }
    }
    ui_end_popup();
}

static void slope_fields(tuner *t, const ag_json *slopes) {
    const ag_param_info limits = {.type = AG_TYPE_NUMBER, .min = -STEEPEST, .max = STEEPEST};
    for (int i = 0; i < 2; i++) {
        float slope = number_of(t, json_at(slopes, i));
        ui_same_line();
        if (number_widget(t, i ? "last slope" : "first slope", &slope, &limits, "",
                          (ui_room() - UI_GAP) / (float)(2 - i))) {
            write_number(t, (slot){.written = json_at(slopes, i)}, slope, false);
        }
    }
}

/* The large editor has them in one row, with no room for slopes. */
static void key_fields(tuner *t, const curve *c, const ag_json *key, bool is_large) {
    bool over_life = strcmp(json_string(c->param, "over", "life"), "life") == 0;
    const ag_param_info place = {.type = AG_TYPE_NUMBER, .min = over_life ? 0 : -1e9f, .max = over_life ? 1 : 1e9f};
    float at = key_at(t, key);
    char label[32];
    snprintf(label, sizeof label, "key %d at", json_index(key) + 1);
    ui_label(UI_DIM, label, 62);
    ui_same_line();
    if (number_widget(t, "at", &at, &place, "", 64)) {
        move_key(t, c, key, at);
    }
    ui_same_line();
    if (json_at(key, 1)) {
        value_widget(t, "key", c->info, (slot){.written = json_at(key, 1)}, is_large ? ui_room() * 0.6f : 0);
    }
    if (json_at(key, 1) && (key->next || own_ease(key))) {
        if (!is_large) {
            ui_label(UI_DIM, "ease to the next", 62 + UI_GAP + 64);
        }
        ui_same_line();
        ease_field(t, key);
    }
    if (!is_large && key->next && json_at(ease_of(c, key), 1)) {
        ui_label(UI_DIM, own_ease(key) ? "its slopes" : "the curve's slopes", 62 + UI_GAP + 64);
        slope_fields(t, ease_of(c, key));
    }
}

/* The axis that is chosen here lies on top, so that its keys can be reached. */
static void side_buttons(tuner *t, const curve *c, ui_area *area, bool is_large) {
    int axes = c->gradient || c->components == 1 ? 0 : c->components;
    for (int i = is_large ? 0 : -1; i < axes; i++) {
        const char *name = i < 0 ? "large" : (const char[]){"xyzw"[i], '\0'};
        ui_rect r = area->rect;
        float side = fminf(AXIS_BUTTON, r.height / (float)(axes + !is_large));
        ui_rect place = {r.x + r.width - AXIS_BUTTON, r.y + side * (float)(i + !is_large), AXIS_BUTTON, side};
        bool is_under = area->hovered && ui_contains(place, area->mouse);
        ui_name(name, place);
        ui_box(place, is_under || i == c->top ? UI_LINE : 0, 3, 0);
        ui_print_in(place, 0.5f, i < 0 ? UI_DIM : color_of_component(c, i), i < 0 ? "\u25a1" : name);
        if (is_under && area->pressed) {
            choose_curve(t, c->param);
            t->dock = i < 0 ? DOCK_CURVE : t->dock;
            t->curve_component = i < 0 ? c->top : i;
            t->curve_dragging = area->pressed = false;
        }
        area->double_clicked &= !is_under;
    }
}

static void draw_figures(const curve *c, bool is_large) {
    char text[32];
    for (int i = is_large ? 1 : 4; i <= 4; i++) {
        float share = (float)i / 4, value = c->window[2] + (c->window[3] - c->window[2]) * share;
        snprintf(text, sizeof text, "%.3g", value);
        if (!c->gradient) {
            ui_print(c->rect.x + (is_large ? 10 : c->rect.width / 2 + 4), y_of(c, value) - 6, 0x868ea380, text);
        }
        snprintf(text, sizeof text, "%.3g", c->window[0] + (c->window[1] - c->window[0]) * share);
        if (is_large) {
            ui_print(c->rect.x + c->rect.width * share - ui_text_width(text) - 8, c->rect.y + c->rect.height - 18,
                     c->gradient ? 0x000000c0 : 0x868ea380, text);
        }
    }
}

void curve_widget(tuner *t, const ag_param_info *info, const ag_json *param, float large_height) {
    curve c = {.info = info, .param = param, .keys = json_get(param, "keys"), .gradient = info->type == AG_TYPE_COLOR};
    if (!json_is(c.keys, AG_JSON_ARRAY) || !c.keys->child) {
        return;
    }
    bool is_large = large_height > 0;
    ui_area area = ui_canvas("curve", 0, is_large ? large_height : c.gradient ? 38 : 74);
    ui_tip("Drag a key to move it. Double-click to add one; right-click one to remove it.");
    c.rect = (ui_rect){area.rect.x + INSET, area.rect.y + INSET, fmaxf(1, area.rect.width - 2 * INSET - AXIS_BUTTON),
                       fmaxf(1, area.rect.height - 2 * INSET)};
    choose_window(t, &c);
    c.top = is_chosen_curve(t, param) ? t->curve_component % c.components : 0;
    if (area.held && !area.pressed && t->curve_dragging) {
        memcpy(c.window, t->curve_window, sizeof c.window);
    }
    draw_ground(&c, area.rect);
    side_buttons(t, &c, &area, is_large);
    follow_mouse(t, &c, &area);
    const ag_json *chosen = is_chosen_curve(t, param) ? json_at(c.keys, t->curve_key) : NULL;
    ui_name("plot", c.rect);
    draw_curve(t, &c);
    draw_figures(&c, is_large);
    draw_keys(t, &c, chosen);
    if (chosen) {
        key_fields(t, &c, chosen, is_large);
    }
}
