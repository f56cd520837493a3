/* The rules that span several keys or elements. */
#include "assets/atlas.h"
#include "base/suggest.h"
#include "effect/reading.h"

#include <stdlib.h>
#include <string.h>

/* The elements are sorted by name, so that finding duplicates and parents is quick even among thousands. */
typedef struct named {
    const char *name;
    int index;
    const ag_json *object;
} named;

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

static bool check_element(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    const ag_param *params = element->params;
    if (params[AG_ON].written && !params[AG_PARENT].written)
        return refuse(reader, object, "on", "`on` needs a `parent`");
    if (params[AG_COLLIDE_WITH_GAME].choice && params[AG_SPACE].choice == AG_SPACE_LOCAL)
        return refuse(reader, object, "collide_with_game", "only particles in world space can hit the game's geometry");
    return check_picture(reader, object, params) &&
           (!params[AG_PARENT].written || check_child(reader, object, element));
}

/* ---- Between elements ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named *)a)->name, ((const named *)b)->name);
}

static int compare_names_then_places(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const named *)a)->index - ((const named *)b)->index;
}

static bool sort_names(ag_reader *reader, const ag_json *list, named *sorted) {
    int count = 0;
    AG_EACH_CHILD (object, list) {
        sorted[count] = (named){reader->effect->elements[count].name, count, object};
        count++;
    }
    qsort(sorted, (size_t)count, sizeof *sorted, compare_names_then_places);
    for (int i = 1; i < count; i++)
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            return ag_json_fail(reader->error, ag_json_member(sorted[i].object, "name"),
                                "duplicate name: elements[%d] is also called \"%s\", and names must be unique",
                                sorted[i - 1].index, sorted[i].name);
    return true;
}

static bool find_parent(ag_reader *reader, const ag_json *json, const named *sorted, ag_element_def *element) {
    const ag_effect_def *effect = reader->effect;
    named wanted = {.name = json->string};
    const named *found = bsearch(&wanted, sorted, (size_t)effect->element_count, sizeof *sorted, compare_names);
    if (found) {
        ag_kind kind = effect->elements[found->index].kind;
        element->parent = found->index;
        return ag_has_trait(kind, AG_CAN_BE_PARENT) ||
               ag_json_fail(reader->error, json, "a parent must be particles, but \"%s\" is of type %s", found->name,
                            ag_get_vocabulary()->kinds[kind]);
    }
    const char *best = NULL;
    for (const ag_element_def *other = effect->elements; other < effect->elements + effect->element_count; other++)
        if (other != element && ag_has_trait(other->kind, AG_CAN_BE_PARENT))
            best = ag_nearer(wanted.name, other->name, best);
    return ag_json_fail(reader->error, json, "no element is called \"%.100s\"%s", wanted.name,
                        ag_did_you_mean(best).text);
}

static bool measure_depth(ag_reader *reader, const ag_json *json, ag_element_def *element) {
    const ag_effect_def *effect = reader->effect;
    for (int above = element->parent; above >= 0; above = effect->elements[above].parent)
        if (++element->depth > effect->element_count)
            return ag_json_fail(reader->error, json, "the parents form a cycle through \"%s\"",
                                effect->elements[above].name);
    return ag_reader_limit(reader, json, (size_t)element->depth, AG_MAX_SUB_EMITTER_DEPTH, "levels of parents");
}

static bool link_sorted(ag_reader *reader, const ag_json *list, const named *sorted) {
    ag_element_def *element = reader->effect->elements;
    for (const ag_json *object = list->child; object; object = object->next, element++)
        if (element->params[AG_PARENT].written &&
            !find_parent(reader, ag_json_member(object, "parent"), sorted, element))
            return false;
    element = reader->effect->elements;
    for (const ag_json *object = list->child; object; object = object->next, element++)
        if ((element->parent >= 0 && !measure_depth(reader, ag_json_member(object, "parent"), element)) ||
            !check_element(reader, object, element))
            return false;
    return true;
}

bool ag_link_elements(ag_reader *reader, const ag_json *list) {
    ag_memory *memory = ag_store_memory(reader->store);
    named *sorted = ag_alloc(memory, (size_t)list->count * sizeof *sorted);
    if (!sorted)
        return ag_fail_memory(reader->error, reader->path);
    bool good = sort_names(reader, list, sorted) && link_sorted(reader, list, sorted);
    ag_free(memory, sorted);
    return good;
}
