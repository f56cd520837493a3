#include "kinds/family.h"

#include "kinds/follow.h"
#include "kinds/lengths.h"
#include "sim/triggers.h"

#include <stdio.h>
#include <string.h>

/* ---- Elements ---- */

/* Where an element stands among its files. */
typedef struct place {
    ag_element *parent; /* as written, or else the `effect` that names its file; or NULL */
    int depth;
} place;

typedef struct family {
    ag_effect_state *effect;
    const ag_element_kind *const *kinds;
    ag_arena scratch;
    place *places;
    ag_element **last_members; /* of each roster */
} family;

static const char *name_within(ag_arena *arena, const ag_element *outer, const char *name) {
    if (!outer)
        return name;
    size_t size = strlen(outer->name) + strlen(name) + 2;
    char *joined = ag_arena_alloc(arena, size);
    if (joined)
        snprintf(joined, size, "%s/%s", outer->name, name);
    return joined;
}

static bool add_file(family *f, const ag_effect_def *file, ag_element *outer) {
    ag_effect_state *effect = f->effect;
    int *indices = ag_arena_alloc(&f->scratch, (size_t)file->element_count * sizeof *indices);
    if (!indices)
        return false;
    int depth = outer ? f->places[outer - effect->elements].depth + 1 : 0;
    for (int i = 0; i < file->element_count; i++) {
        const ag_element_def *def = &file->elements[i];
        ag_element *element = &effect->elements[indices[i] = effect->element_count++];
        *element =
            (ag_element){.def = def, .effect = file, .kind = f->kinds[def->kind], .name_hash = ag_hash_text(def->name)};
        element->frame = file->frame;
        element->name = name_within(&effect->arena, outer, def->name);
        effect->version = ag_hash_pair(effect->version, element->name_hash);
        f->places[indices[i]].depth = depth + def->depth;
        if (!element->name || (def->nested && !add_file(f, def->nested, element)))
            return false;
    }
    for (int i = 0; i < file->element_count; i++)
        f->places[indices[i]].parent =
            file->elements[i].parent < 0 ? outer : &effect->elements[indices[file->elements[i].parent]];
    return true;
}

/* ---- Rosters ---- */

static uint32_t with_choice(const ag_element_def *def, int choice) {
    return (def->follows_rotation == choice ? AG_PASSES_TURN : 0u) |
           (def->follows_scale == choice ? AG_PASSES_SCALE : 0u) | (def->follows_color == choice ? AG_PASSES_TINT : 0u);
}

static uint32_t followed(const ag_element_def *def) {
    return AG_PASSES_PLACE | with_choice(def, AG_FOLLOW_ALWAYS) | with_choice(def, AG_FOLLOW_BIRTH);
}

/* What the instances that a child plays in need of its parent. */
static ag_parent_link link_for_roster(const ag_element *child, const ag_element *parent) {
    uint32_t passes = followed(child->def) | AG_PASSES_ORDER, resets = with_choice(child->def, AG_FOLLOW_NONE);
    if (ag_is_node(parent))
        return (ag_parent_link){AG_ON_FLIGHT, 0, passes, resets};
    /* Particles that are born with their parent, and still need it, ride along. */
    int on = ag_choice(child, AG_ON);
    on = on == AG_ON_BIRTH && child->def->kind == AG_KIND_PARTICLES ? AG_ON_FLIGHT : on;
    return (ag_parent_link){on, on == AG_ON_FLIGHT, passes | AG_PASSES_NUMBER | AG_PASSES_VELOCITY, resets};
}

/* Children that ask the same of a parent share its instances. */
static ag_roster *roster_under(ag_effect_state *effect, ag_element *parent, ag_parent_link link, bool is_nested) {
    for (ag_roster *roster = parent->first_roster; roster; roster = roster->next_sibling)
        if (roster->link.on == link.on && roster->link.passes == link.passes && roster->link.resets == link.resets &&
            roster->is_nested == is_nested)
            return roster;
    ag_roster *above = parent->roster, *roster = &effect->rosters[effect->roster_count++];
    *roster = (ag_roster){.root = effect->rosters,
                          .above = above,
                          .parent = parent,
                          .next_sibling = parent->first_roster,
                          .link = link,
                          .is_nested = is_nested};
    roster->needs_plain = above->needs_plain || (ag_is_node(parent) && (link.passes | link.resets) != AG_PASSES_STANCE);
    const uint32_t traits[] = {above->identity,   parent->name_hash, parent->def->kind,
                               (uint32_t)link.on, link.passes,       is_nested};
    for (int i = 0; i < AG_COUNT_OF(traits); i++)
        roster->identity = ag_hash_pair(roster->identity, traits[i]);
    roster->identity += link.resets;
    parent->first_roster = roster;
    parent->passes |= ag_is_node(parent) ? AG_PASSES_STANCE : link.passes;
    return roster;
}

/* Each element has its own, since a `part` may be bound. */
static ag_roster *twins_for(ag_effect_state *effect, const ag_element *element) {
    ag_roster *above = element->roster, *roster = &effect->rosters[effect->roster_count++];
    *roster = (ag_roster){.root = effect->rosters,
                          .above = above,
                          .next_sibling = above->first_twins,
                          .link.on = AG_ON_FLIGHT,
                          .needs_plain = above->needs_plain,
                          .identity = ag_hash_pair(~above->identity, element->name_hash)};
    above->first_twins = roster;
    return roster;
}

/* A rider is told of its particle's birth and death, and of the way between if it asks about earlier moments. */
static unsigned triggers_for(const ag_element *child, ag_parent_link link) {
    if (link.on != AG_ON_FLIGHT)
        return 1u << link.on;
    ag_kind kind = child->def->kind;
    bool looks_back = ag_has_trait(kind, AG_LEAVES_ITEMS) || ag_has_trait(kind, AG_COPIES_POSE) || ag_is_node(child) ||
                      ag_followed_from_birth(child) || ag_has_part(child->def);
    return 1u << AG_ON_BIRTH | 1u << AG_ON_DEATH | (unsigned)looks_back << AG_ON_FLIGHT;
}

static void hang(ag_effect_state *effect, ag_element *child, ag_element *parent) {
    if (!child->def->lets_go) {
        ag_parent_link link = link_for_roster(child, parent);
        child->roster = roster_under(effect, parent, link, child->effect != parent->effect);
        parent->wanted_triggers |= ag_is_node(parent) ? 0 : triggers_for(child, link);
        return;
    }
    AG_ASSERT(child->kind->link && parent->def->kind == AG_KIND_PARTICLES);
    child->link = child->kind->link(child->def);
    /* Without a slope, a sub-emitter's particles have the pose's order at their own birth. */
    bool is_sloped = ag_written(parent->def, AG_ORDER_SLOPE)->written;
    child->link.passes |= followed(child->def) | (is_sloped ? AG_PASSES_ORDER : 0u);
    child->link.resets = with_choice(child->def, AG_FOLLOW_NONE);
    child->roster = parent->roster;
    child->parent = parent;
    child->next_sibling = parent->first_child;
    parent->first_child = child;
    parent->wanted_triggers |= 1u << child->link.on;
    parent->passes |= child->link.passes;
}

static void enrol(family *f, ag_element *element) {
    ag_element *parent = f->places[element - f->effect->elements].parent;
    element->roster = f->effect->rosters;
    element->passes = ag_choice(element, AG_COLLISION_EVENTS) ? AG_PASSES_HITS : 0;
    if (parent)
        hang(f->effect, element, parent);
    if (ag_has_part(element->def))
        element->roster = twins_for(f->effect, element);
    ag_element **last = &f->last_members[element->roster - f->effect->rosters];
    *(*last ? &(*last)->next_member : &element->roster->first_element) = element;
    *last = element;
}

static bool add_rosters(family *f) {
    ag_effect_state *effect = f->effect;
    size_t most = 1;
    for (int i = 0; i < effect->element_count; i++)
        most +=
            (size_t)(f->places[i].parent && !effect->elements[i].def->lets_go) + ag_has_part(effect->elements[i].def);
    effect->rosters = ag_arena_alloc(&effect->arena, most * sizeof *effect->rosters);
    f->last_members = ag_arena_alloc(&f->scratch, most * sizeof(ag_element *));
    if (!effect->rosters || !f->last_members)
        return false;
    effect->rosters[effect->roster_count++].root = effect->rosters;
    /* Parents come first, since what they do in an update is what their children answer. */
    for (int depth = 0; depth <= effect->def->depth; depth++)
        for (int i = 0; i < effect->element_count; i++)
            if (f->places[i].depth == depth)
                enrol(f, &effect->elements[i]);
    for (ag_roster *roster = effect->rosters + effect->roster_count - 1; roster->above; roster--)
        roster->lingers = ag_longest_linger(roster);
    return true;
}

bool ag_arrange_family(ag_effect_state *effect, const ag_element_kind *const *kinds) {
    size_t count = (size_t)effect->def->total_count;
    family f = {effect, kinds, {.memory = effect->arena.memory}, NULL, NULL};
    effect->elements = ag_arena_alloc(&effect->arena, count * sizeof *effect->elements);
    f.places = ag_arena_alloc(&f.scratch, count * sizeof *f.places);
    bool arranged = effect->elements && f.places && add_file(&f, effect->def, NULL) && add_rosters(&f);
    AG_ASSERT(!arranged || effect->element_count == effect->def->total_count);
    ag_arena_free(&f.scratch);
    return arranged;
}
