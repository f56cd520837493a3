/* Gives a texture, a sheet, a mesh or a snippet to the chosen element, or to a new one. */
#include "effect_text.h"
#include "files.h"
#include "kinds.h"
#include "tuner/edits.h"
#include "tuner/tuner.h"

#include <math.h>
#include <string.h>

#define SHARE_OF_VIEW 0.4f /* that a new element takes up */

static const char *usual_key(ag_type type) {
    return type == AG_TYPE_TEXTURE ? "texture"
           : type == AG_TYPE_SHEET ? "sheet"
           : type == AG_TYPE_MESH  ? "mesh"
                                   : "shader";
}

const ag_param_info *key_for_art(const tuner *t, ag_type type) {
    const ag_param_info *aim = browser_aim(t);
    return aim && aim->type == type ? aim : find_param(kind_of(chosen_element(t)), NULL, usual_key(type));
}

const char *art_in_use(const ag_json *element, const ag_param_info *key) {
    const char *otherwise = key->initial_text && is_builtin(key->initial_text) ? key->initial_text : "";
    return json_string(element, key->name, otherwise);
}

void add_art_title(const char *name, buffer *out) {
    const char *title = is_builtin(name) ? strchr(name, ':') + 1 : file_name(name), *dot = strrchr(title, '.');
    buffer_add_bytes(out, title, dot && dot > title ? (size_t)(dot - title) : strlen(title));
}

static bool load_named(tuner *t, art_loader *loader, ag_type type, const char *name) {
    buffer path = {0};
    ag_error error;
    add_art_path(t->file.path.data, name, &path);
    bool loaded = art_load(loader, type, path.data, &error);
    if (!loaded) {
        tell(t, true, "Not done: %s", error.text);
    }
    buffer_free(&path);
    return loaded;
}

static bool has_animation(tuner *t, const char *sheet, const char *animation) {
    art_loader loader = {0};
    bool found = animation && load_named(t, &loader, AG_TYPE_SHEET, sheet) &&
                 ag_sheet_animate(loader.world, loader.asset, animation, 0) >= 0;
    art_loader_free(&loader);
    return found;
}

/* Also settles the keys that would refuse the new one, or leave it idle. `element` is not the draft's own. */
static void write_art(tuner *t, const ag_json *element, const char *key, const char *name) {
    json_text *draft = &t->file.draft;
    json_set_string(draft, element, key, name);
    bool is_texture = strcmp(key, "texture") == 0, is_sheet = strcmp(key, "sheet") == 0;
    if (is_texture || is_sheet) {
        json_unset(draft, element, is_sheet ? "texture" : "sheet");
    }
    if (is_sheet || (is_texture && is_builtin(name))) {
        json_unset(draft, element, "grid");
    }
    if (is_texture || (is_sheet && !has_animation(t, name, json_string(element, "animation", NULL)))) {
        json_unset(draft, element, "animation");
    }
    if (strcmp(key, "shape_mesh") == 0) {
        json_set_string(draft, element, "shape", "mesh");
    }
}

bool give_art_as(tuner *t, const ag_param_info *key, const char *name) {
    write_art(t, chosen_element(t), key->name, name);
    return keep_if_it_loads(t);
}

bool give_art(tuner *t, ag_type type, const char *name) {
    const ag_json *element = chosen_element(t);
    const ag_param_info *key = key_for_art(t, type);
    const char *advice = "A double click adds one that shows it.";
    if (!element) {
        tell(t, true, "Choose an element for the %s first. %s", usual_key(type), advice);
    } else if (!key) {
        tell(t, true, "The element \"%s\" takes no %s. %s", json_string(element, "name", ""), usual_key(type), advice);
    }
    return key && give_art_as(t, key, name);
}

static float two_digits(float value) {
    double step = pow(10, floor(log10((double)value)) - 1);
    return (float)(round(value / step) * step);
}

static void write_size(tuner *t, const ag_json *element, const art_facts *facts) {
    const float *size = facts->size;
    float longest = fmaxf(fmaxf(size[0], size[1]), fmaxf(size[2], 1e-6f));
    float wanted = two_digits(SHARE_OF_VIEW * fminf(t->viewport.width, t->viewport.height) / t->view.zoom);
    buffer text = {0};
    if (facts_of(kind_of(element)).is_mesh) {
        buffer_add_number(&text, two_digits(wanted / longest));
    } else if (size[0] == size[1]) {
        buffer_add_number(&text, wanted);
    } else {
        float scale = two_digits(wanted / longest); /* keeps the picture's shape exactly */
        buffer_format(&text, "[%g, %g]", size[0] * scale, size[1] * scale);
    }
    json_set(&t->file.draft, element, "size", text.data);
    buffer_free(&text);
}

static void dress_new_element(tuner *t, const ag_json *element, ag_type type, const char *name,
                              const art_facts *facts) {
    json_text *draft = &t->file.draft;
    buffer title = {0};
    add_art_title(name, &title);
    if (!effect_element(draft, title.data)) {
        json_set_string(draft, element, "name", title.data);
    }
    buffer_free(&title);
    write_size(t, element, facts);
    if (type == AG_TYPE_SHEET) {
        json_set_string(draft, element, "play", "loop");
    }
    if (type == AG_TYPE_MESH && scene_effect_info(&t->scene).dimensions == 3) {
        json_set(draft, element, "depth_write", "true");
    }
    write_art(t, element, usual_key(type), name);
}

bool add_art_element(tuner *t, ag_type type, const char *name) {
    if (!json_is(t->file.shown.root, AG_JSON_OBJECT) || t->mistake.status != AG_OK) {
        tell(t, true, "Not done: mend the effect's mistake first.");
        return false;
    }
    art_loader loader = {0};
    json_text added = {0};
    bool done = load_named(t, &loader, type, name);
    if (done) {
        add_element(&t->file.draft, type == AG_TYPE_MESH ? AG_KIND_MODEL : AG_KIND_BILLBOARD, NULL);
        json_load(&added, t->scene.world, &t->file.draft.text);
        int last = effect_elements(&added)->count - 1;
        dress_new_element(t, json_at(effect_elements(&added), last), type, name, &loader.facts);
        done = keep_if_it_loads(t);
        if (done) {
            choose_element(t, last);
        }
    }
    json_free(&added);
    art_loader_free(&loader);
    return done;
}
