/* The rules that span several keys or elements. */
#include "assets/atlas.h"
#include "base/suggest.h"
#include "effect/reading.h"

#include <string.h>

#define USE_A_NODE "; for that, put a `node` between it and its parent"

/* ---- Within an element ---- */

static bool refuse(ag_reader *reader, const ag_json *object, const char *key, const char *message) {
    return ag_json_fail_key(reader->error, ag_json_member(object, key), "%s", message);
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

static bool check_picture(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    if (ag_written(element, AG_SHEET)->written && ag_written(element, AG_TEXTURE)->written)
        return refuse(reader, object, "texture", "a `sheet` brings its own image; leave out `texture`");
    if (ag_written(element, AG_SHEET)->written && ag_written(element, AG_GRID)->written)
        return refuse(reader, object, "grid", "a `sheet` brings its own frames; leave out `grid`");
    if (ag_written(element, AG_GRID)->written && !ag_written(element, AG_TEXTURE)->written)
        return refuse(reader, object, "grid", "`grid` needs a `texture`");
    if (!ag_written(element, AG_ANIMATION)->written)
        return true;
    if (!ag_written(element, AG_SHEET)->written)
        return refuse(reader, object, "animation", "`animation` needs a `sheet`");
    return check_animation(reader, object, ag_written(element, AG_SHEET)->asset,
                           ag_written(element, AG_ANIMATION)->text);
}

static bool check_sub_emitter_bursts(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    if (!ag_written(element, AG_BURSTS)->written)
        return true;
    int index = 0;
    AG_EACH_CHILD (burst, ag_json_member(object, "bursts"))
        if (ag_is_used(&ag_entries(element, AG_BURST_EVERY)[index++]))
            return refuse(reader, burst, "every", "the bursts of a sub-emitter cannot repeat" USE_A_NODE);
    return true;
}

static bool check_sub_emitter(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    if (ag_is_used(ag_written(element, AG_PREWARM)))
        return refuse(reader, object, "prewarm", "a sub-emitter cannot have `prewarm`" USE_A_NODE);
    if (ag_is_used(ag_written(element, AG_DISTANCE_RATE)))
        return refuse(reader, object, "distance_rate", "a sub-emitter cannot have `distance_rate`" USE_A_NODE);
    bool in_flight = element->choices[AG_ON] == AG_ON_FLIGHT;
    if (in_flight && !ag_written(element, AG_RATE)->written)
        return refuse(reader, object, "on", "\"on\": \"flight\" needs a `rate`");
    if (!in_flight && ag_is_used(ag_written(element, AG_RATE)))
        return refuse(reader, object, "rate", "under particles, `rate` needs \"on\": \"flight\"; events fire `bursts`");
    return check_sub_emitter_bursts(reader, object, element);
}

static bool is_under_particles(const ag_effect_def *effect, const ag_element_def *element) {
    return element->parent >= 0 && effect->elements[element->parent].kind == AG_KIND_PARTICLES;
}

static bool check_parent(ag_reader *reader, const ag_json *object, const ag_element_def *element) {
    bool under_particles = is_under_particles(reader->effect, element),
         is_chain = element->choices[AG_FORM] == AG_FORM_CHAIN;
    if (ag_written(element, AG_ON)->written && !under_particles)
        return refuse(reader, object, "on", "`on` needs a `parent` that is particles");
    if (ag_written(element, AG_FOLLOW)->written && element->parent < 0)
        return refuse(reader, object, "follow", "`follow` needs a `parent`");
    if (element->choices[AG_ENDS_WITH_PARENT] && element->parent < 0)
        return refuse(reader, object, "ends_with_parent", "`ends_with_parent` needs a `parent`");
    if (is_chain && !under_particles)
        return refuse(reader, object, "form", "a chain needs a `parent` that is particles");
    if (is_chain && element->choices[AG_ON] != AG_ON_FLIGHT)
        return refuse(reader, object, "on", "a chain runs through its parent's live particles, and answers no event");
    return !under_particles || element->kind != AG_KIND_PARTICLES || check_sub_emitter(reader, object, element);
}

static bool check_element(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    if (element->choices[AG_COLLIDE_WITH_GAME] && element->choices[AG_SPACE] == AG_SPACE_LOCAL)
        return refuse(reader, object, "collide_with_game", "only particles in world space can hit the game's geometry");
    if (element->choices[AG_SHAPE] == AG_SHAPE_MESH && !ag_written(element, AG_SURFACE)->written)
        return refuse(reader, object, "shape", "this shape needs a `shape_mesh`");
    return check_picture(reader, object, element) && check_parent(reader, object, element);
}

/* ---- What follows from an element's keys ---- */

static int follows(const ag_element_def *element, ag_param_id what, int otherwise) {
    return ag_entries(element, what) && ag_entries(element, what)->written ? ag_entries(element, what)->choice
                                                                           : otherwise;
}

static bool lets_go(const ag_element_def *element) {
    int on = element->choices[AG_ON];
    bool needs_parent_later = element->follows_color == AG_FOLLOW_ALWAYS && (on == AG_ON_BIRTH || on == AG_ON_FLIGHT);
    if (element->kind == AG_KIND_PARTICLES)
        return element->choices[AG_SPACE] == AG_SPACE_WORLD && !needs_parent_later &&
               !(element->choices[AG_ENDS_WITH_PARENT] && (on == AG_ON_BIRTH || on == AG_ON_FLIGHT));
    return element->kind == AG_KIND_RIBBON &&
           (element->choices[AG_FORM] == AG_FORM_CHAIN ||
            (element->choices[AG_FORM] == AG_FORM_TRAIL && on == AG_ON_FLIGHT && !needs_parent_later));
}

static bool never_ends(const ag_element_def *element) {
    if (ag_is_used(ag_written(element, AG_LOOP)))
        return true;
    if (ag_written(element, AG_DURATION)->written || element->kind == AG_KIND_CUE ||
        ag_has_trait(element->kind, AG_IS_NODE))
        return false;
    bool emits_on = element->kind != AG_KIND_PARTICLES || ag_is_used(ag_written(element, AG_RATE)) ||
                    ag_is_used(ag_written(element, AG_DISTANCE_RATE));
    for (int i = 0; i < ag_written(element, AG_BURSTS)->entry_count; i++)
        emits_on |=
            ag_is_used(&ag_entries(element, AG_BURST_EVERY)[i]) && !ag_entries(element, AG_BURST_REPEAT)[i].written;
    return emits_on;
}

static void settle(const ag_effect_def *effect, ag_element_def *element) {
    bool under_particles = is_under_particles(effect, element);
    int usual = under_particles ? AG_FOLLOW_NEVER : AG_FOLLOW_ALWAYS;
    element->follows_rotation = follows(element, AG_FOLLOW_ROTATION, usual);
    element->follows_scale = follows(element, AG_FOLLOW_SCALE, usual);
    element->follows_color = follows(element, AG_FOLLOW_COLOR, usual);
    element->lets_go = under_particles && lets_go(element);
    element->never_ends = !element->lets_go && never_ends(element);
}

static bool check_part(ag_reader *reader, const ag_json *object, ag_element_def *element) {
    return !element->lets_go || !ag_has_part(element) ||
           refuse(reader, object, "part",
                  "a sub-emitter, or a ribbon behind particles, lies where those are; give `part` to its parent");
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
               ag_json_fail(reader->error, name,
                            "a parent must be a node, an effect or particles, but \"%s\" is of type %s", name->string,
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
    ag_effect_def *effect = reader->effect;
    const ag_json *name = ag_json_member(object, "parent");
    for (int above = element->parent; above >= 0; above = effect->elements[above].parent)
        if (++element->depth > effect->element_count)
            return ag_json_fail(reader->error, name, "the parents form a cycle through \"%s\"",
                                effect->elements[above].name);
    int deepest = element->depth + (element->nested ? element->nested->depth + 1 : 0);
    effect->depth = AG_MAX(effect->depth, deepest);
    return ag_reader_limit(reader, name ? name : object, (size_t)deepest, AG_MAX_DEPTH, "levels of parents");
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
    bool linked = each_element(reader, list, check_unique) && each_element(reader, list, find_parent) &&
                  each_element(reader, list, measure_depth) && each_element(reader, list, check_element);
    for (int i = 0; linked && i < reader->effect->element_count; i++)
        settle(reader->effect, &reader->effect->elements[i]);
    return linked && each_element(reader, list, check_part);
}
