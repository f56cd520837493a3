/* The widgets for a nested effect: its file, and the constants that it is given. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/reading.h"
#include "tuner/tuner.h"
#include "tuner/units.h"

#include <stdlib.h>
#include <string.h>

#define OPEN_WIDTH 48.0f

/* ---- The file ---- */

static void forget_neighbours(nested_files *nested) {
    for (int i = 0; i < nested->neighbour_count; i++) {
        buffer_free(&nested->neighbours[i]);
    }
    free(nested->neighbours);
    nested->neighbours = NULL;
    nested->neighbour_count = 0;
}

void open_file_menu(tuner *t) {
    buffer folder = {0};
    add_path_beside(t->file.path.data, "", &folder);
    forget_neighbours(&t->nested);
    t->nested.neighbours = list_effects(folder.data, &t->nested.neighbour_count);
    buffer_free(&folder);
    ui_open_popup("files");
}

/* From the template, so that it shows something. */
static bool make_new_file(tuner *t, buffer *name) {
    buffer path = {0};
    for (int number = 1; !path.data || is_file(path.data) || is_folder(path.data); number++) {
        const char *own = file_name(t->file.path.data);
        buffer_set(name, own, strcspn(own, "."));
        buffer_format(name, "_part%d.json", number);
        buffer_set(&path, "", 0);
        add_path_beside(t->file.path.data, name->data, &path);
    }
    json_text inner = {0};
    json_load_string(&inner, t->scene.world, effect_template);
    if (is_in_metres(&t->file.shown)) {
        json_insert(&inner, inner.root, 1, "dimensions", "3");
        convert_lengths(&inner, false, true);
    }
    ag_error error;
    bool made = file_create(path.data, inner.text.data, inner.text.size, &error);
    json_free(&inner);
    tell(t, !made, made ? "Made %s." : "%s", made ? path.data : error.text);
    buffer_free(&path);
    return made;
}

bool file_menu(tuner *t, const char *current, buffer *chosen) {
    if (!ui_begin_popup("files")) {
        return false;
    }
    ui_text(UI_DIM, "Play the effect in");
    bool is_chosen = ui_menu_item("A new file", false) && make_new_file(t, chosen);
    for (int i = 0; i < t->nested.neighbour_count; i++) {
        const char *name = file_name(t->nested.neighbours[i].data);
        if (strcmp(name, file_name(t->file.path.data)) != 0 && ui_menu_item(name, strcmp(name, current) == 0)) {
            buffer_set(chosen, name, strlen(name));
            is_chosen = true;
        }
    }
    ui_end_popup();
    return is_chosen;
}

static bool loads_with_only(const tuner *t, const ag_json *setter) {
    json_text trial = {0};
    buffer set = {0};
    buffer_add(&set, "{");
    buffer_add_string(&set, setter->key);
    buffer_add(&set, ":");
    json_copy(&t->file.shown, setter, &set);
    buffer_add(&set, "}");
    json_load(&trial, t->scene.world, &t->file.draft.text);
    json_replace(&trial, setter->parent, set.data);
    bool loads = text_loads(t, &trial.text, &(ag_error){0});
    json_free(&trial);
    buffer_free(&set);
    return loads;
}

/* Of `set`, it keeps what the new file takes. */
static void change_file(tuner *t, const ag_json *element, const char *name) {
    json_set_string(&t->file.draft, element, "file", name);
    const ag_json *set = t->mistake.status == AG_OK ? json_get(element, "set") : NULL;
    for (const ag_json *setter = json_at(set, 0); setter; setter = setter->next) {
        if (!loads_with_only(t, setter)) {
            json_remove(&t->file.draft, setter);
        }
    }
    keep_if_it_loads(t);
}

void nested_file_widget(tuner *t, const ag_json *element) {
    const char *current = json_string(element, "file", "");
    const char *typed = ui_text_field("file", current, "an effect file", -ROW_BUTTON - OPEN_WIDTH - UI_GAP, false);
    if (typed && *typed) {
        change_file(t, element, typed);
    }
    ui_same_line();
    if (ui_button("open", "Open", OPEN_WIDTH, false) && *current) {
        open_nested(t, element);
    }
    ui_tip("Edit that file's elements");
    ui_same_line();
    if (ui_button("choose", "\u2026", UI_ROW, false)) {
        open_file_menu(t);
    }
    buffer chosen = {0};
    if (file_menu(t, current, &chosen)) {
        change_file(t, element, chosen.data);
    }
    buffer_free(&chosen);
}

/* ---- Its constants ---- */

void forget_nested(tuner *t) {
    if (t->nested.constants.id) {
        ag_effect_unload(t->scene.world, t->nested.constants);
    }
    t->nested.constants = (ag_effect){0};
    buffer_free(&t->nested.name);
}

void free_nested(tuner *t) {
    forget_nested(t);
    forget_neighbours(&t->nested);
}

static ag_effect_info nested_info(tuner *t, const ag_json *element) {
    const char *name = json_string(element, "file", "");
    if (!t->nested.name.data || strcmp(t->nested.name.data, name) != 0) {
        forget_nested(t);
        buffer_add(&t->nested.name, name);
        json_text inner = {0};
        read_effect_beside(&inner, t->scene.world, t->file.path.data, name);
        t->nested.constants = load_constants(&inner, &(ag_error){0});
        json_free(&inner);
    }
    ag_effect_info info = {0};
    ag_inspect_effect(t->scene.world, t->nested.constants, &info);
    return info;
}

/* A setter is edited as a parameter of its constant's width. With no constant, its key is a register. */
static ag_param_info setter_info(const ag_constant_info *constant, const char *key) {
    static const ag_type by_width[] = {AG_TYPE_NUMBER, AG_TYPE_SIZE, AG_TYPE_VECTOR, AG_TYPE_VEC4};
    const char *swizzle = strchr(key, '.');
    int count = constant ? constant->count : swizzle ? (int)strnlen(swizzle + 1, 4) : 4;
    ag_param_info info = {.name = key,
                          .type = by_width[count > 0 ? count - 1 : 0],
                          .when = AG_WHEN_INSTANCE,
                          .min = -1e7f,
                          .max = 1e7f,
                          .help = "A constant of the nested effect."};
    if (constant) {
        info.type = constant->type == AG_CONSTANT_COLOR ? AG_TYPE_COLOR : info.type;
        info.help = constant->comment && *constant->comment ? constant->comment : info.help;
        memcpy(info.initial, constant->initial, sizeof info.initial);
        info.initial[3] = info.type == AG_TYPE_COLOR && count == 3 ? 1 : info.initial[3];
    }
    return info;
}

/* It starts as this file's constant of the same name, if there is one, and else at its default. */
static void add_setter(tuner *t, const ag_json *element, const ag_constant_info *constant) {
    ag_effect_info own = scene_effect_info(&t->scene);
    const ag_constant_info *same = constant_named(&own, constant->name);
    ag_param_info info = setter_info(constant, constant->name);
    buffer text = {0};
    if (same && same->count == constant->count) {
        buffer_add_string(&text, same->name);
    } else if (info.type == AG_TYPE_COLOR || constant->count == 1) {
        add_default(&info, &text);
    } else {
        buffer_add_numbers(&text, constant->initial, constant->count);
    }
    json_set(&t->file.draft, open_object(&t->file.draft, element, "set"), constant->name, text.data);
    buffer_free(&text);
}

void add_setter_widget(tuner *t, const ag_json *element, float width) {
    if (ui_begin_combo("add", "+ Set a constant", width)) {
        ag_effect_info nested = nested_info(t, element);
        for (int i = 0; i < nested.constant_count; i++) {
            bool is_set = json_get(json_get(element, "set"), nested.constants[i].name) != NULL;
            if (ui_menu_item(nested.constants[i].name, is_set) && !is_set) {
                add_setter(t, element, &nested.constants[i]);
            }
        }
        if (nested.constant_count == 0) {
            ui_text(UI_DIM, "The file has no constants.");
        }
        ui_end_popup();
    }
}

/* For the forms that only `set` has: an expression, frames, a truth, or one number for a whole vector. */
static void short_setter_row(tuner *t, const ag_json *setter, const ag_param_info *info) {
    const ag_param_info plain = {
        .type = setter->type == AG_JSON_BOOL ? AG_TYPE_SWITCH : AG_TYPE_NUMBER, .min = info->min, .max = info->max};
    ui_push(setter->key);
    ui_label(setter->string ? UI_BOUND : UI_TEXT, setter->key, LABEL_WIDTH - UI_GAP);
    ui_tip(info->help);
    ui_same_line();
    if (setter->string) {
        const char *typed = expression_field(t, setter->key, setter->string, -ROW_BUTTON);
        if (typed && *typed) {
            json_set_string(&t->file.draft, setter->parent, setter->key, typed);
        } else if (typed) {
            json_remove(&t->file.draft, setter);
        }
    } else {
        value_widget(t, "value", &plain, slot_in(setter->parent, setter->key), -ROW_BUTTON);
    }
    ui_column(-UI_ROW);
    if (reset_button(true)) {
        json_remove(&t->file.draft, setter);
    }
    ui_pop();
}

void setter_rows(tuner *t, const ag_json *element) {
    ag_effect_info nested = nested_info(t, element);
    for (const ag_json *setter = json_at(json_get(element, "set"), 0); setter; setter = setter->next) {
        if (!is_setter(setter)) {
            continue;
        }
        ag_param_info info = setter_info(constant_named(&nested, setter->key), setter->key);
        bool is_spread = setter->type == AG_JSON_NUMBER && info.type != AG_TYPE_NUMBER && info.type != AG_TYPE_SIZE;
        info.type = setter->string && !is_text_setter(setter) ? AG_TYPE_COLOR : info.type;
        if (is_text_setter(setter) || setter->type == AG_JSON_BOOL || is_spread) {
            short_setter_row(t, setter, &info);
        } else {
            param_row(t, setter->parent, &info, 0);
        }
    }
}
