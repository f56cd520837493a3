/* An element at run time: its programs, an emitter for each instance, and the items of all of them. */
#pragma once

#include "base/hash.h"
#include "sim/compiled.h"
#include "sim/pool.h"
#include "sim/state.h"

/* The longest update that is still taken in one step. */
#define AG_ONE_STEP(frame) ((frame)*9 / 4)

/* The most steps that one update is cut into. The first takes all the time that is left over. */
#define AG_MAX_STEPS 1024

/* Whether a move of this length is taken a frame at a time. It compares floats, as the motion program does. */
static inline bool ag_is_cut(ag_ticks frame, ag_ticks length, bool newborn) {
    ag_ticks longest_whole = AG_ONE_STEP(frame);
    return newborn || (float)length > (float)longest_whole;
}

/* Something that happened to a particle in this update, for its children. It is told in the particle's own space. */
typedef struct ag_trigger {
    int owner, row; /* in the roster, and in the element's pool */
    int earlier;    /* in flight: the particle's last trigger before this, where that has been looked for; or -1 */
    uint32_t key;
    float impact; /* of a collision: the speed into the surface, whose `normal` follows */
    float normal[3];
    float travel[3], velocity[3];
    float acceleration[3], pace; /* in flight: on the way here */
    ag_ticks ago;
    ag_ticks age, flown; /* the particle's age then; in flight, how much of that is since the last trigger */
} ag_trigger;

typedef struct ag_builder ag_builder;
typedef struct ag_context ag_context;
typedef struct ag_element ag_element;
typedef struct ag_roster ag_roster;

typedef struct ag_rewinding ag_rewinding;

/* What an element's draw program reads at a moment of the last update, in place of the present. */
typedef struct ag_past {
    ag_word now[2];
    const ag_pose *poses;   /* NULL where it reads none */
    const ag_ticks *clocks; /* for each instance, the first and then the paced ones; or NULL */
} ag_past;

/* What a child asks of its parent. */
typedef struct ag_parent_link {
    int on;          /* the triggers that it answers, as a choice of `on` */
    int columns;     /* words that it keeps with each of the parent's items; zero at birth */
    uint32_t passes; /* what it is given, as AG_PASSES_ bits */
    uint32_t resets; /* what it takes from nothing above it, likewise */
} ag_parent_link;

/* All that differs between kinds of element, once they are read. */
typedef struct ag_element_kind {
    void (*build)(ag_builder *builder); /* describes the element as formulas */
    void (*emit)(ag_context *context);  /* gives birth, for all instances, and says which emitters are spent */
    ag_parent_link (*link)(const ag_element_def *def);      /* only for a kind that can let go of its parent */
    void (*shift)(ag_context *context, const double by[3]); /* only for one that keeps places outside its pool */
    void (*rewind)(ag_rewinding *rewinding);                /* only for a remade kind whose items hold their places */
    bool shares_blocks; /* an element that a reload adds starts from the blocks of another of its kind */
} ag_element_kind;

/* Instances, and the elements that play in each of them. An effect's first roster holds the game's instances. Each
 * other holds inner ones, which a parent plays as the game plays those: it spawns them, poses them, sets their
 * constants and ends them. A node has one for each of its rounds, and particles have one each, or one for each event.
 * So every kind of element plays under any parent, and never knows.
 *
 * An element with a `part` has a roster of its own, with no `parent`. That has a twin of each instance above it, which
 * differs only in its pose. */
struct ag_roster {
    AG_ARRAY(ag_instance_state) instances;
    ag_seat *seats; /* beside inner instances */
    int gone;       /* rows that wait to be reclaimed */
    bool joining;   /* a reload has added emitters that are not yet updated */
    bool is_awake;  /* its elements have had this update */

    ag_element *first_element; /* parents come before their children */
    bool reads_velocity;
    ag_roster *root, *above; /* `above` is the one that `parent` plays in */
    ag_element *parent;
    ag_roster *first_twins;  /* of those that mirror this one */
    ag_roster *next_sibling; /* of the same parent, or the next of those */
    ag_parent_link link;     /* its `on` is AG_ON_FLIGHT where instances ride along, as on a node */
    bool is_nested;          /* its elements are those of another file */
    bool needs_plain;        /* it, or one above it, leaves out something of a node */
    float lingers;     /* the most seconds that an instance lasts, once its parent has ended or its event is over */
    uint32_t identity; /* the same in each version of the effect */
};

#define AG_EACH_MEMBER(element, roster)                                                                                \
    for (ag_element * (element) = (roster)->first_element; (element); (element) = (element)->next_member)

static inline bool ag_holds_twins(const ag_roster *roster) {
    return roster->above && !roster->parent;
}

/* The row of the game's instance that a row is part of. */
static inline int ag_root_row(const ag_roster *roster, int row) {
    return roster->above ? roster->seats[row].root : row;
}

static inline ag_instance_state *ag_root_instance(const ag_roster *roster, int row) {
    return &roster->root->instances.data[ag_root_row(roster, row)];
}

/* One element of one effect, for all instances at once. That is what makes many small effects as cheap as one large
 * one: programs run over all their items in one pass. */
struct ag_element {
    /* What each frame reads comes first. */
    const ag_element_kind *kind;
    ag_roster *roster;
    ag_element *next_member;
    ag_emitter *emitters;
    char *extras;                /* for each emitter: `clock_count` paced clocks, and then `own_extra` bytes */
    const ag_effect_def *effect; /* the file that it is written in */
    ag_ticks frame;              /* of that file */
    uint32_t passes;             /* all that its children ask for */
    unsigned wanted_triggers;    /* bit n: a child listens for the choice n of `on` */
    ag_pool pool;
    const ag_past *past; /* NULL, but in a copy that stands for an earlier moment */

    /* Children that let go of a particle as they are born need no instance each. They play in their parent's roster,
     * and are its `first_child` and that one's siblings. All others play in its `first_roster` and that one's. */
    ag_element *parent;
    ag_compiled_element compiled;
    ag_element *first_child, *next_sibling;
    ag_roster *first_roster;
    ag_parent_link link;

    const ag_element_def *def;
    const char *name; /* with those of the `effect` elements that it lies in: "outer/inner" */
    uint32_t name_hash;
    bool was_saved;                             /* while restoring: the save has it */
    AG_ARRAY(ag_trigger) triggers[AG_ON_COUNT]; /* of this update */
};

static inline size_t ag_extra_size(const ag_element *element) {
    return (size_t)element->compiled.clock_count * sizeof(ag_ticks) + element->compiled.own_extra;
}

static inline ag_ticks *ag_paced_clocks(const ag_element *element, int row) {
    return (ag_ticks *)(element->extras + (size_t)row * ag_extra_size(element));
}

static inline void *ag_own_extra(const ag_element *element, int row) {
    return ag_paced_clocks(element, row) + element->compiled.clock_count;
}

static inline const ag_program *ag_program_of(const ag_element *element, ag_program_id program) {
    return element->compiled.programs[program];
}

/* Names a column that a child keeps in its parent's pool, the same in each version of the effect. */
static inline uint32_t ag_linked_identity(const ag_element *child, int column) {
    return ag_hash_pair(child->name_hash, (uint32_t)column);
}

/* The place in a pool of the column with this identity, which it must have. */
static inline int ag_find_linked(const ag_pool *pool, uint32_t identity) {
    int place = 0;
    while (pool->columns[place].id < AG_FIRST_EXTRA_COLUMN || pool->columns[place].identity != identity)
        place++;
    AG_ASSERT(place < pool->column_count);
    return place;
}

static inline bool ag_is_node(const ag_element *element) {
    return ag_has_trait(element->def->kind, AG_IS_NODE);
}

static inline int ag_choice(const ag_element *element, ag_param_id id) {
    return element->def->choices[id];
}

/* The column with the ticks that its items' `life` runs over. */
static inline int ag_life_column(const ag_element *element) {
    return ag_choice(element, AG_ENDS_WITH_PARENT) ? AG_COLUMN_FULL_LIFETIME : AG_COLUMN_LIFETIME;
}

static inline int ag_entry_count(const ag_element *element, ag_param_id list) {
    return ag_written(element->def, list)->entry_count;
}

/* Whether its children or the game hear of what its particles do. */
static inline bool ag_is_observed(const ag_element *element) {
    return element->wanted_triggers || ag_choice(element, AG_COLLISION_EVENTS);
}

static inline bool ag_wants_triggers(const ag_element *element, int on) {
    return element->wanted_triggers >> on & 1 || (on == AG_ON_COLLISION && ag_choice(element, AG_COLLISION_EVENTS));
}

/* Whether each step is followed particle by particle, to find hits or to tell of flights. */
static inline bool ag_is_followed(const ag_element *element, const ag_compiled_element *compiled) {
    return compiled->collides || ag_wants_triggers(element, AG_ON_FLIGHT);
}
