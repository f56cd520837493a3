/* The rules that span several keys or elements. */
#include "assets/atlas.h"
#include "base/suggest.h"
#include "effect/reading.h"

#include <string.h>

/* ---- Within an element ---- */

static bool refuse(ag_reader *reader, const ag_json *object, const char *key, const char *message) {
    return ag_json_fail_key(reader->error, ag_json_member(object, key), "%s", message);
}

/* Whether it can be anything but 0. */
static bool is_used(const ag_param *param) {
    return param->bind || param->base == AG_BASE_RANGE || param->base == AG_BASE_CURVE || param->value[0] != 0;
}

static bool check_animation(ag_reader *reader, const ag_json *object, ag_asset sheet, const char *name) {
    if (ag_store_animation_length(reader->store, sheet, name) > 0)
        return true;
    ag_store_blame(reader->store, sheet);
    const ag_atlas *atlas = ag_store_atlas(reader->store, sheet);
    const char *best = NULL;
    for (int i = 0; atlas && i < atlas->animations.count; i++)
        best = ag_nearer(name, atlas->animations.data[i].label.text, best);
    return ag_json_fail(reader->error, ag_json_member(object, "animation"), "the sheet has no animation \"%.100s\"%s",
                        name, ag_did_you_mean(best).text);
}

static bool check_picture(ag_reader *reader, const ag_json *object, const ag_param *params) {
    if (params[AG_SHEET].written && params[AG_TEXTURE].written)
        return refuse(reader, object, "texture", "a `sheet` brings its own image; leave out `texture`");
    if (params[AG_SHEET].written && params[AG_GRID].written)
        return refuse(reader, object, "grid", "a `sheet` brings its own frames; leave out `grid`");
    if (params[AG_GRID].written && !params[AG_TEXTURE].written)
        return refuse(reader, object, "grid", "`grid` needs a `texture`");
    if (!params[AG_ANIMATION].written)
        return true;
    if (!params[AG_SHEET].written)
        return refuse(reader, object, "animation", "`animation` needs a `sheet`");
    return check_animation(reader, object, params[AG_SHEET].asset, params[AG_ANIMATION].text);
}

static bool check_child_bursts(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    if (!element->params[AG_BURSTS].written)
        return true;
    int index = 0;
    AG_EACH_CHILD (burst, ag_json_member(object, "bursts"))
        if (is_used(&element->entries[AG_BURST_EVERY][index++]))
            return refuse(reader, burst, "every", "the bursts of an element with a `parent` cannot repeat");
    return true;
}

static bool check_child(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    const ag_param *params = element->params;
    if (params[AG_FORM].choice != AG_FORM_TRAIL)
        return refuse(reader, object, "form", "a ribbon with a `parent` is a trail");
    if (params[AG_SPACE].choice == AG_SPACE_LOCAL)
        return refuse(reader, object, "space", "an element with a `parent` lives in world space");
    if (is_used(&params[AG_PREWARM]))
        return refuse(reader, object, "prewarm", "an element with a `parent` cannot have `prewarm`");
    if (is_used(&params[AG_DISTANCE_RATE]))
        return refuse(reader, object, "distance_rate", "an element with a `parent` cannot have `distance_rate`");
    bool in_flight = params[AG_ON].choice == AG_ON_FLIGHT;
    if (in_flight && !params[AG_RATE].written)
        return refuse(reader, object, "on", "\"on\": \"flight\" needs a `rate`");
    if (!in_flight && is_used(&params[AG_RATE]))
        return refuse(reader, object, "rate", "with a `parent`, `rate` needs \"on\": \"flight\"; events fire `bursts`");
    return check_child_bursts(reader, object, element);
}

static bool check_element(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_param *params = element->params;
    if (params[AG_ON].written && !params[AG_PARENT].written)
        return refuse(reader, object, "on", "`on` needs a `parent`");
    if (params[AG_COLLIDE_WITH_GAME].choice && params[AG_SPACE].choice == AG_SPACE_LOCAL)
        return refuse(reader, object, "collide_with_game", "only particles in world space can hit the game's geometry");
    return check_picture(reader, object, params) &&
           (!params[AG_PARENT].written || check_child(reader, object, element));
}

/* ---- Between elements ---- */

/* The index of the first element with this name, or -1. */
static int element_named(const ag_effect_def *effect, const char *name) {
    for (int i = 0; i < effect->element_count; i++)
        if (strcmp(effect->elements[i].name, name) == 0)
            return i;
    return -1;
}

static bool check_unique(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    int first = element_named(reader->effect, element->name);
    return &reader->effect->elements[first] == element ||
           ag_json_fail(reader->error, ag_json_member(object, "name"),
                        "duplicate name: elements[%d] is also called \"%s\", and names must be unique", first,
                        element->name);
}

static bool find_parent(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_effect_def *effect = reader->effect;
    const ag_json *name = ag_json_member(object, "parent");
    element->parent = name ? element_named(effect, name->string) : -1;
    if (!name)
        return true;
    if (element->parent >= 0) {
        ag_kind kind = effect->elements[element->parent].kind;
        return ag_has_trait(kind, AG_CAN_BE_PARENT) ||
               ag_json_fail(reader->error, name, "a parent must be particles, but \"%s\" is of type %s", name->string,
                            ag_get_vocabulary()->kinds[kind]);
    }
    const char *best = NULL;
    for (const ag_element_def *other = effect->elements; other < effect->elements + effect->element_count; other++)
        if (other != element && ag_has_trait(other->kind, AG_CAN_BE_PARENT))
            best = ag_nearer(name->string, other->name, best);
    return ag_json_fail(reader->error, name, "no element is called \"%.100s\"%s", name->string,
                        ag_did_you_mean(best).text);
}

static bool measure_depth(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    const ag_effect_def *effect = reader->effect;
    const ag_json *name = ag_json_member(object, "parent");
    for (int above = element->parent; above >= 0; above = effect->elements[above].parent)
        if (++element->depth > effect->element_count)
            return ag_json_fail(reader->error, name, "the parents form a cycle through \"%s\"",
                                effect->elements[above].name);
    return ag_reader_limit(reader, name, (size_t)element->depth, AG_MAX_SUB_EMITTER_DEPTH, "levels of parents");
}

static bool each_element(ag_reader *reader, const ag_json *list,
                         bool (*visit)(ag_reader *, const ag_json *, ag_element_def *)) {
    ag_element_def *element = reader->effect->elements;
    AG_EACH_CHILD (object, list)
        if (!visit(reader, object, element++))
            return false;
    return true;
}

bool ag_link_elements(ag_reader *reader, const ag_json *list) {
    return each_element(reader, list, check_unique) && each_element(reader, list, find_parent) &&
           each_element(reader, list, measure_depth) && each_element(reader, list, check_element);
}
