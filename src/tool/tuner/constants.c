/* Constants and registers. Their sliders stand in for the game: they change the playing instance, not the file. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_USES_SHOWN 3

static void add_use(tuner *t, const char *element, const char *param, uint64_t reads) {
    if (reads) {
        t->uses = resize(t->uses, (size_t)t->use_count + 1, sizeof *t->uses);
        use *found = &t->uses[t->use_count++];
        found->reads = reads;
        found->param = param;
        snprintf(found->element, sizeof found->element, "%s", element);
    }
}

/* The library tells only what parameters read, so this goes by the names in the text. */
static uint64_t reads_of_setters(const tuner *t, const ag_json *set) {
    ag_effect_info effect = scene_effect_info(&t->scene);
    uint64_t reads = 0;
    for (int i = 0; i < effect.constant_count; i++) {
        const ag_constant_info *constant = &effect.constants[i];
        reads |= names_constant(set, constant->name) ? ((1ull << constant->count) - 1) << constant->first : 0;
    }
    for (int i = 0; i < AG_REGISTER_COUNT; i++) {
        reads |= names_constant(set, (char[]){'c', (char)('0' + i), '\0'}) ? 15ull << 4 * i : 0;
    }
    return reads;
}

static uint64_t reads_of(const tuner *t, int element, const ag_json *param, const ag_param_info *info, int entry) {
    ag_param_state state;
    if (!json_is(param, AG_JSON_OBJECT)) {
        return 0;
    }
    if (info->type == AG_TYPE_CONSTANTS) {
        return reads_of_setters(t, param);
    }
    return ag_inspect_param(t->scene.world, t->scene.instance, element, info, entry, &state) ? state.reads : 0;
}

void find_uses(tuner *t) {
    t->use_count = 0;
    for (const ag_json *element = json_at(effect_elements(&t->file.shown), 0); element; element = element->next) {
        const char *name = json_string(element, "name", "");
        int index = played_index(&t->scene, name);
        ag_kind kind = kind_of(element);
        for (int i = 0; ag_param_at(i); i++) {
            const ag_param_info *info = ag_param_at(i);
            const ag_json *holder = info->list ? json_at(json_get(element, info->list), 0) : element;
            for (int entry = 0; holder && info->kinds >> kind & 1; entry++) {
                add_use(t, name, info->list ? info->list : info->name,
                        reads_of(t, index, json_get(holder, info->name), info, entry));
                holder = info->list ? holder->next : NULL;
            }
        }
    }
}

/* Lists the parameters that read those components, a line for each element. Returns whether there are any. */
static bool list_uses(const tuner *t, int first, int count, int most_lines, buffer *out) {
    const char *element = "";
    int lines = 0;
    buffer_set(out, "", 0);
    for (int i = 0; i < t->use_count; i++) {
        const use *found = &t->uses[i];
        if (!(found->reads >> first & ((1u << count) - 1))) {
            continue;
        }
        bool same = strcmp(found->element, element) == 0;
        element = found->element;
        if (!same && ++lines <= most_lines) {
            buffer_format(out, "%s%s: %s", lines > 1 ? "\n" : "", element, found->param);
        } else if (lines <= most_lines) {
            buffer_format(out, ", %s", found->param);
        }
    }
    buffer_add(out, lines == 0 ? "drives nothing yet" : lines > most_lines ? " \u2026" : "");
    return lines > 0;
}

static setting *find_setting(options *given, const char *name) {
    for (int i = 0; i < given->setting_count; i++) {
        if (strcmp(given->settings[i].name, name) == 0) {
            return &given->settings[i];
        }
    }
    return NULL;
}

static void release(options *given, const char *name) {
    setting *old = find_setting(given, name);
    if (old) {
        memmove(old, old + 1, (size_t)(given->settings + --given->setting_count - old) * sizeof *old);
    }
}

/* The latest setting goes last, so that it wins where a name and a register overlap. */
static void hold(tuner *t, const char *name, const float *value, int count, const float *sweep) {
    options *given = &t->scene.given;
    release(given, name);
    if (given->setting_count < MAX_SETTINGS) {
        setting *held = &given->settings[given->setting_count++];
        *held = (setting){.count = count, .sweep = sweep != NULL};
        snprintf(held->name, sizeof held->name, "%s", name);
        memcpy(held->value, value, (size_t)count * sizeof *value);
        memcpy(held->range, sweep ? sweep : value, sweep ? sizeof held->range : 0);
    }
    t->replay_wanted = t->clock.paused;
}

static void read_constant(const tuner *t, const ag_constant_info *constant, float value[4]) {
    ag_instance_info state = {0};
    ag_inspect_instance(t->scene.world, t->scene.instance, &state);
    value[0] = value[1] = value[2] = value[3] = 1;
    memcpy(value, &state.registers[constant->first / 4][constant->first % 4], (size_t)constant->count * sizeof *value);
}

/* A constant's values are edited as those of a parameter. */
static ag_param_info as_param(const ag_constant_info *constant) {
    ag_param_info info = {.type = constant->type == AG_CONSTANT_INT ? AG_TYPE_COUNT : AG_TYPE_NUMBER, .min = -1e7f};
    info.max = -info.min;
    return info;
}

static bool constant_widget(const tuner *t, const ag_constant_info *constant, float value[4], float width) {
    ag_param_info info = as_param(constant);
    bool whole = constant->type == AG_CONSTANT_INT;
    if (constant->type == AG_CONSTANT_COLOR) {
        return color_widget("value", value, width);
    }
    if (constant->count > 1 || constant->range[0] == constant->range[1]) {
        return numbers_widget(t, "value", &info, value, constant->count, width);
    }
    bool changed = ui_slider("value", value, constant->range, whole ? "%.0f" : "%.2f", width);
    return changed && isfinite(value[0]);
}

static void sweep_button(tuner *t, const ag_constant_info *constant, const float value[4]) {
    const setting *held = find_setting(&t->scene.given, constant->name);
    bool sweeping = held && held->sweep;
    float span = constant->type == AG_CONSTANT_COLOR ? 1 : fmaxf(2 * fabsf(constant->initial[0]), 1);
    float guess[2] = {constant->count > 1 && span == 1 && constant->type != AG_CONSTANT_COLOR ? -100 : 0, span};
    guess[1] = guess[0] < 0 ? -guess[0] : span;
    if (ui_button("sweep", "\u2194", UI_ROW, sweeping)) {
        const float *range = constant->range[0] != constant->range[1] ? constant->range : guess;
        hold(t, constant->name, value, constant->count, sweeping ? NULL : range);
    }
    ui_tip("Sweep: swing it over its range by itself");
}

static void constant_row(tuner *t, const ag_constant_info *constant, int index) {
    float value[4];
    buffer uses = {0};
    read_constant(t, constant, value);
    ui_push(constant->name);
    if (ui_row("name", constant->name, "", 84, t->selected == SELECTED_CONSTANT && t->selected_index == index)) {
        t->selected = SELECTED_CONSTANT;
        t->selected_index = index;
    }
    ui_tip(constant->comment && *constant->comment ? constant->comment : constant->name);
    ui_same_line();
    if (constant_widget(t, constant, value, -UI_ROW - UI_GAP)) {
        hold(t, constant->name, value, constant->count, NULL);
    }
    ui_column(-UI_ROW);
    sweep_button(t, constant, value);
    list_uses(t, constant->first, constant->count, MOST_USES_SHOWN, &uses);
    ui_indent(7);
    ui_paragraph(UI_DIM, uses.data);
    ui_indent(-7);
    ui_pop();
    buffer_free(&uses);
}

void style_rows(tuner *t) {
    static const ag_constant_info styles[] = {
        {.name = "style.scale", .count = 1, .initial = {1}, .range = {0.1f, 4}},
        {.name = "style.tint", .type = AG_CONSTANT_COLOR, .count = 4, .initial = {1, 1, 1, 1}},
        {.name = "style.hue", .count = 1, .range = {-180, 180}},
        {.name = "style.density", .count = 1, .initial = {1}, .range = {0, 1}}};
    for (const ag_constant_info *style = styles; style < styles + COUNT_OF(styles); style++) {
        const setting *held = find_setting(&t->scene.given, style->name);
        float value[4];
        memcpy(value, style->initial, sizeof value);
        memcpy(value, held ? held->value : style->initial, held ? (size_t)held->count * sizeof *value : 0);
        ui_push(style->name);
        field_label(strchr(style->name, '.') + 1, NULL);
        if (constant_widget(t, style, value, 220 - ROW_BUTTON)) {
            value[0] = style->range[0] < 0 ? value[0] : fmaxf(value[0], 0);
            hold(t, style->name, value, style->count, NULL);
        }
        ui_same_line();
        if (reset_button(held != NULL)) {
            release(&t->scene.given, style->name);
            t->replay_wanted = true;
        }
        ui_pop();
    }
}

static void register_row(tuner *t, int number, float value[4]) {
    static const float limits[2] = {-1e7f, 1e7f};
    char name[16];
    buffer uses = {0};
    snprintf(name, sizeof name, "c%d", number);
    ui_label(list_uses(t, number * 4, 4, 0, &uses) ? UI_BOUND : UI_DIM, name, 22);
    for (int i = 0; i < 4; i++) {
        snprintf(name, sizeof name, "c%d.%c", number, "xyzw"[i]);
        ui_same_line();
        bool used = list_uses(t, number * 4 + i, 1, 20, &uses);
        float width = fmaxf(8, (ui_room() + UI_GAP) / (float)(4 - i) - UI_GAP);
        const char *format = value[i] == roundf(value[i]) && !used ? "%.0f" : fabsf(value[i]) < 100 ? "%.2f" : "%.0f";
        if (ui_drag(name, &value[i], fmaxf(fabsf(value[i]), 1) / 100, limits, format, width) && isfinite(value[i])) {
            hold(t, name, &value[i], 1, NULL);
        }
        ui_tip(uses.data);
    }
    buffer_free(&uses);
}

static void add_menu(tuner *t) {
    static const struct {
        const char *text;
        int components;
    } kinds[] = {{"Number", 1}, {"Point", 3}, {"Colour", 4}};
    if (ui_button("add constant", "+ Add", 0, false)) {
        ui_open_popup("types");
    }
    if (ui_begin_popup("types")) {
        ag_effect_info effect = scene_effect_info(&t->scene);
        for (int i = 0; i < COUNT_OF(kinds); i++) {
            if (!ui_menu_item(kinds[i].text, false)) {
                continue;
            }
            if (add_constant(&t->file.draft, kinds[i].components, &effect)) {
                t->selected = SELECTED_CONSTANT;
                t->selected_index = json_get(t->file.draft.root, "constants")->count - 1;
            } else {
                tell(t, true, "There is no room for another constant.");
            }
        }
        ui_end_popup();
    }
}

void constants_panel(tuner *t) {
    ui_heading("Constants");
    ui_column(-62 - 50 - UI_GAP);
    ui_begin_faint(t->scene.given.setting_count == 0);
    if (ui_button("reset", "Reset", 50, false)) {
        t->scene.given.setting_count = 0;
        t->replay_wanted = true;
    }
    ui_tip("Give the constants back to their defaults, or to the take");
    ui_end_faint();
    ui_same_line();
    add_menu(t);
    if (!t->scene.effect.id) {
        return;
    }
    ag_effect_info effect = scene_effect_info(&t->scene);
    for (int i = 0; i < effect.constant_count; i++) {
        constant_row(t, &effect.constants[i], i);
    }
    ag_instance_info state = {0};
    ag_inspect_instance(t->scene.world, t->scene.instance, &state);
    ui_heading("Registers");
    for (int number = 0; number < AG_REGISTER_COUNT; number++) {
        register_row(t, number, state.registers[number]);
    }
}

static void default_rows(tuner *t, const ag_json *constant, const ag_constant_info *played) {
    ag_param_info info = as_param(played);
    float value[4] = {0, 0, 0, 1};
    memcpy(value, played->initial, (size_t)played->count * sizeof *value);
    field_label("default", "Its value until the game sets it.");
    bool changed = constant_widget(t, played, value, 0);
    field_label("", NULL);
    if (ui_button("adopt", "Use the playing value", 0, false)) {
        read_constant(t, played, value);
        changed = true;
    }
    if (changed) {
        bool as_hex = played->type == AG_CONSTANT_COLOR && !json_is(json_get(constant, "default"), AG_JSON_ARRAY);
        info.type = as_hex ? AG_TYPE_COLOR : info.type;
        write_value(t, slot_in(constant, "default"), &info, value, played->count);
    }
    float range[4] = {played->range[0], played->range[1]};
    if (played->type != AG_CONSTANT_COLOR) {
        field_label("range", "The ends of its slider and its sweep. It does not limit the game.");
        if (numbers_widget(t, "range", &info, range, 2, 0)) {
            write_value(t, slot_in(constant, "range"), &info, range, 2);
        }
    }
}

/* The constant is about to lose its name. */
static void warn_outer_file(tuner *t, const char *name) {
    const outer_file *outer = t->outer_count > 0 ? &t->outer[t->outer_count - 1] : NULL;
    const ag_json *element = outer ? json_at(effect_elements(&outer->file.shown), outer->selected_index) : NULL;
    if (outer && json_get(json_get(element, "set"), name)) {
        tell(t, true, "%s sets %s. Once you save this, change it there too.", file_name(outer->file.path.data), name);
    }
}

void constant_inspector(tuner *t, const ag_json *constant) {
    static const char *const types[] = {"float", "int", "color", NULL};
    ui_label(UI_DIM, "constant", LABEL_WIDTH - UI_GAP);
    ui_same_line();
    const char *name = ui_text_field("name", constant->key, "name", 0, false);
    if (name && !rename_constant(&t->file.draft, constant, name)) {
        tell(t, true, "A constant needs a name of its own, of letters, digits and _.");
    } else if (name) {
        warn_outer_file(t, constant->key);
    }
    field_label("register", "A register or some of its components, such as c0.x, c2.xyz or c3.");
    text_widget(t, slot_in(constant, "register"), "c0.x", 0);
    field_label("type", NULL);
    choice_widget(t, slot_in(constant, "type"), types, types[0], 0);
    field_label("comment", NULL);
    text_widget(t, slot_in(constant, "comment"), "how a game drives it", 0);
    ag_effect_info effect = scene_effect_info(&t->scene);
    for (const ag_constant_info *played = effect.constants; played && played < effect.constants + effect.constant_count;
         played++) {
        if (strcmp(played->name, constant->key) == 0) {
            buffer uses = {0};
            default_rows(t, constant, played);
            ui_heading("Drives");
            list_uses(t, played->first, played->count, 100, &uses);
            ui_paragraph(UI_BOUND, uses.data);
            buffer_free(&uses);
        }
    }
    ui_space(UI_GAP);
    if (ui_button("delete", "Delete the constant", 0, false)) {
        json_remove(&t->file.draft, constant);
        if (keep_if_it_loads(t)) {
            warn_outer_file(t, constant->key);
            t->selected = SELECTED_EFFECT;
        } else {
            tell(t, true, "Not done: first unbind what %s drives.", constant->key);
        }
    }
}
