/* Widgets for single values, which read the shown text and write to the draft. */
#include "tuner/edits.h"
#include "tuner/tuner.h"
#include "tuner/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

slot slot_in(const ag_json *holder, const char *key) {
    return (slot){json_get(holder, key), holder, key};
}

/* Takes `text` over. */
static void write_text(tuner *t, slot place, buffer *text) {
    if (place.written) {
        json_replace(&t->file.draft, place.written, text->data);
    } else {
        json_set(&t->file.draft, place.holder, place.key, text->data);
    }
    buffer_free(text);
}

static bool is_frames(const ag_json *written) {
    return json_is(written, AG_JSON_STRING) && written->string[0] != '#';
}

/* A time comes out in seconds. */
float number_of(const tuner *t, const ag_json *written) {
    if (is_frames(written)) {
        return strtof(written->string, NULL) / scene_effect_info(&t->scene).frame_rate;
    }
    return written && isfinite((float)written->number) ? (float)written->number : 0;
}

void write_number(tuner *t, slot place, float value, bool in_frames) {
    buffer text = {0};
    buffer_add(&text, in_frames ? "\"" : "");
    buffer_add_number(&text, in_frames ? roundf(value * scene_effect_info(&t->scene).frame_rate) : value);
    buffer_add(&text, in_frames ? "f\"" : "");
    write_text(t, place, &text);
}

void switch_time_unit(tuner *t, const ag_json *written) {
    write_number(t, (slot){.written = written}, roundf(number_of(t, written) * 1e4f) / 1e4f, !is_frames(written));
}

static int width_of_type(const tuner *t, ag_type type) {
    switch (type) {
    case AG_TYPE_COLOR:
    case AG_TYPE_VEC4:
        return 4;
    case AG_TYPE_VECTOR:
    case AG_TYPE_POINT:
        return scene_effect_info(&t->scene).dimensions;
    case AG_TYPE_GRID:
        return 2;
    default:
        return 1;
    }
}

/* Returns how many components there are to edit. */
int components_of(const tuner *t, const ag_param_info *info, const ag_json *written, float value[4]) {
    int count = width_of_type(t, info->type);
    memcpy(value, info->initial, sizeof info->initial);
    if (json_is(written, AG_JSON_ARRAY)) {
        for (int i = 0; i < 4; i++) {
            value[i] = i < written->count ? number_of(t, json_at(written, i)) : (float)(info->type == AG_TYPE_COLOR);
        }
        return written->count > count && written->count <= 4 ? written->count : count;
    }
    if (written && !(json_is(written, AG_JSON_STRING) && parse_color(written->string, value))) {
        value[0] = value[1] = value[2] = value[3] = number_of(t, written);
    }
    return count;
}

/* In an array, only the components that changed are written. */
static void write_components(tuner *t, const ag_json *array, const float old[4], const float value[4], int count) {
    for (int i = 0; i < count; i++) {
        if (i < array->count && value[i] != old[i]) {
            write_number(t, (slot){.written = json_at(array, i)}, value[i], false);
        } else if (i >= array->count && memcmp(value + i, old + i, (size_t)(count - i) * sizeof *old) != 0) {
            buffer text = {0};
            buffer_add_number(&text, value[i]);
            json_insert(&t->file.draft, array, i, NULL, text.data);
            buffer_free(&text);
        }
    }
}

void write_value(tuner *t, slot place, const ag_param_info *info, const float value[4], int count) {
    buffer text = {0};
    if (json_is(place.written, AG_JSON_ARRAY)) {
        float old[4];
        components_of(t, info, place.written, old);
        write_components(t, place.written, old, value, count);
    } else if (info->type == AG_TYPE_COLOR) {
        add_color(value, &text);
        write_text(t, place, &text);
    } else if (count > 1) {
        buffer_add_numbers(&text, value, count);
        write_text(t, place, &text);
    } else {
        write_number(t, place, value[0], is_frames(place.written));
    }
}

static int decimals_in(float value) {
    int decimals = 0;
    for (double scaled = value; decimals < 5 && fabs(scaled - round(scaled)) > 1e-6 * fabs(scaled); decimals++) {
        scaled *= 10;
    }
    return decimals;
}

/* A drag changes a value by about a hundredth of itself for each point. */
bool number_widget(const tuner *t, const char *id, float *value, const ag_param_info *info, const char *unit,
                   float width) {
    bool whole = info->type == AG_TYPE_COUNT || info->type == AG_TYPE_GRID;
    float span = info->max - info->min;
    float least = info->type == AG_TYPE_TIME || span <= 200 ? 0.25f : 1;
    float speed = span <= 1 ? 0.005f : span == 360 ? 1 : fmaxf(fabsf(*value), whole ? 15 : least) / 100;
    bool is_fine = info->type == AG_TYPE_TIME || (info->length_power > 0 && is_in_metres(&t->file.shown));
    speed = *value == 0 && span > 1e5f && !is_fine ? 0.25f : speed;
    float dragged_decimals = ui_is_held(id) && !ui_wants_keys() ? fminf(2, ceilf(-log10f(speed * 2))) : 0;
    int decimals = whole ? 0 : (int)fmaxf((float)decimals_in(*value), dragged_decimals);
    char format[32];
    snprintf(format, sizeof format, "%%.%df%s", decimals, unit);
    float edited = *value;
    if (!ui_drag(id, &edited, speed, (float[2]){info->min, info->max}, format, width) || !isfinite(edited)) {
        return false;
    }
    *value = whole ? roundf(edited) : edited;
    return true;
}

static void frames_widget(tuner *t, const char *id, slot place, float width) {
    static const ag_param_info frames = {.type = AG_TYPE_COUNT, .max = 1e6f};
    float count = strtof(place.written->string, NULL);
    if (number_widget(t, id, &count, &frames, " frames", width)) {
        write_number(t, place, count / scene_effect_info(&t->scene).frame_rate, true);
    }
}

bool numbers_widget(const tuner *t, const char *id, const ag_param_info *info, float value[4], int count, float width) {
    static const char *const axes[] = {"x", "y", "z", "w"};
    float each = ((width > 0 ? width : ui_room() + width) - UI_GAP * (float)(count - 1)) / (float)count;
    if (count == 1) {
        return number_widget(t, id, value, info, info->type == AG_TYPE_TIME ? " s" : "", each);
    }
    bool changed = false;
    ui_push(id);
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            ui_same_line();
        }
        changed |= number_widget(t, axes[i], &value[i], info, "", fmaxf(each, 8));
    }
    ui_pop();
    return changed;
}

/* A picker, and the colour in hex, which may be typed without its #. */
bool color_widget(const char *id, float value[4], float width) {
    char text[16];
    float edited[4];
    memcpy(edited, value, sizeof edited);
    ui_push(id);
    bool changed = ui_swatch("picker", edited);
    ui_pop();
    ui_same_line();
    snprintf(text, sizeof text, "#%08x", pack_color(edited));
    text[edited[3] >= 1 ? 7 : 9] = '\0';
    const char *typed =
        ui_text_field(id, text, "#rrggbb", width > 0 ? fmaxf(8, width - UI_ROW - UI_GAP) : width, false);
    if (typed) {
        snprintf(text, sizeof text, "#%s", typed + (typed[0] == '#'));
        changed = parse_color(text, edited);
    }
    for (int i = 0; i < 4 && changed; i++) {
        value[i] = fabsf(edited[i] - value[i]) > 0.002f ? roundf(edited[i] * 1000) / 1000 : value[i];
    }
    return changed;
}

void value_widget(tuner *t, const char *id, const ag_param_info *info, slot place, float width) {
    float value[4];
    int count = components_of(t, info, place.written, value);
    if (!place.written && info->initial_text) {
        if (ui_row(id, info->initial_text, "", width, false)) {
            buffer text = {0};
            add_default(info, &text);
            write_text(t, place, &text);
        }
    } else if (info->type == AG_TYPE_SWITCH) {
        flag_widget(t, place, value[0] > 0);
    } else if (is_frames(place.written)) {
        frames_widget(t, id, place, width);
    } else if (info->type == AG_TYPE_COLOR ? color_widget(id, value, width)
                                           : numbers_widget(t, id, info, value, count, width)) {
        write_value(t, place, info, value, count);
    }
}

void choice_widget(tuner *t, slot place, const char *const *choices, const char *otherwise, float width) {
    const char *current = json_is(place.written, AG_JSON_STRING) ? place.written->string : otherwise;
    if (ui_begin_combo(place.key, current, width)) {
        for (; *choices; choices++) {
            if (ui_menu_item(*choices, strcmp(*choices, current) == 0) && strcmp(*choices, current) != 0) {
                json_set_string(&t->file.draft, place.holder, place.key, *choices);
            }
        }
        ui_end_popup();
    }
}

void flag_widget(tuner *t, slot place, bool otherwise) {
    bool on = place.written ? place.written->number > 0 : otherwise;
    if (ui_checkbox(place.key ? place.key : "value", &on)) {
        buffer text = {0};
        buffer_add(&text, on ? "true" : "false");
        write_text(t, place, &text);
    }
}

/* Emptying the field removes the key. */
void text_widget(tuner *t, slot place, const char *hint, float width) {
    const char *typed = ui_text_field(place.key, json_string(place.holder, place.key, ""), hint, width, false);
    if (typed && *typed) {
        json_set_string(&t->file.draft, place.holder, place.key, typed);
    } else if (typed) {
        json_remove(&t->file.draft, place.written);
    }
}

/* A function is offered with its bracket. */
const char *expression_field(const tuner *t, const char *id, const char *text, float width) {
    ag_effect_info effect = scene_effect_info(&t->scene);
    const char *names[256];
    char words[COUNT_OF(names)][24];
    int count = 0;
    for (; count < effect.constant_count && count < COUNT_OF(names); count++) {
        names[count] = effect.constants[count].name;
    }
    bool is_function;
    for (int i = 0; count < COUNT_OF(names) && ag_expression_word(i, &is_function); i++, count++) {
        snprintf(words[count], sizeof words[count], "%s%s", ag_expression_word(i, NULL), is_function ? "(" : "");
        names[count] = words[count];
    }
    return ui_code_field(id, text, names, count, width);
}

void field_label(const char *text, const char *tip) {
    ui_label(UI_TEXT, text, LABEL_WIDTH - UI_GAP);
    if (tip) {
        ui_tip(tip);
    }
    ui_same_line();
}

bool reset_button(bool possible) {
    ui_begin_faint(!possible);
    bool clicked = ui_button("reset", "\u00d7", UI_ROW, false);
    ui_tip("Back to the default");
    ui_end_faint();
    return clicked;
}
