/* What all of a world's elements share while they run. */
#ifndef AG_ELEMENTS_SIM_H
#define AG_ELEMENTS_SIM_H

#include "base/sort.h"
#include "elements/element.h"

#define AG_MAX_EVENTS 262144

/* Births wait here, in the cache, until there are enough to run the birth program on. */
typedef struct ag_nursery {
    AG_ARRAY(ag_word) words; /* a chunk of each column below AG_COLUMN_LATCH */
    int count;
    int appended;                 /* to the pool, in this element's update */
    ag_ticks oldest;              /* the greatest age among those */
    ag_sort_list expected, spare; /* a sub-emitter's births, until they are in order */
} ag_nursery;

typedef struct ag_happening {
    ag_event event;
    uint32_t which; /* of the element's events in this instance: a cue's round, or a particle's key and its hit */
    uint32_t seed;  /* the instance's */
    bool chose_seed;
    float origin[3]; /* where the instance was, in the game's coordinates */
    ag_effect effect;
} ag_happening;

struct ag_sim {
    ag_memory *memory;
    ag_store *store;
    const ag_world_desc *desc;
    float to_game[3];

    uint64_t now; /* the world's clock; only differences matter, so it may wrap */
    ag_word globals[AG_GLOBAL_COUNT];
    ag_blocks blocks;
    int items;
    uint64_t dropped_items, dropped_events;
    AG_ARRAY(ag_happening) events;

    /* Working space. */
    ag_graph graph;
    ag_machine machines[AG_MAX_WORKERS];
    int workers;
    ag_shared shared;
    ag_nursery nursery;
    AG_ARRAY(ag_operand) columns, outputs;
    AG_ARRAY(uint32_t) marks; /* a set of any one pool's rows: those that die, or that show */
    AG_ARRAY(ag_sweep) sweeps;

    /* For trimming. */
    ag_tide program_tide, list_tide, triangle_tide;
    uint64_t latest_update; /* those up to it are replays */
};

void ag_sim_init(ag_sim *sim, ag_memory *memory, ag_store *store, const ag_world_desc *desc);
void ag_sim_free(ag_sim *sim);

/* Room to run a recipe for one instance, so that updating and drawing cannot fail for lack of it. `widest` is no real
 * program, but asks for as much room as any that it has been widened by. */
bool ag_sim_reserve(ag_sim *sim, const ag_recipe *recipe, ag_program *widest);

/* The working space that the loaded effects need as they stand. */
typedef struct ag_needs {
    ag_program widest;
    int shared_words, pool_rows;
} ag_needs;

void ag_widen(ag_program *widest, const ag_program *program);
void ag_sim_trim(ag_sim *sim, const ag_needs *needs);

void ag_sim_set_now(ag_sim *sim, uint64_t now);

/* `event` has its position and normal in effect space. */
void ag_sim_announce(ag_sim *sim, const ag_instance_state *instance, ag_event event, uint32_t which);

/* How many workers should share this many rows. */
int ag_sim_workers(const ag_sim *sim, int rows);

/* Gives each worker whole chunks of the rows from 0 to `rows`, in order. */
typedef void ag_rows_fn(void *context, int worker, int first, int end);
void ag_sim_parallel(ag_sim *sim, int workers, int rows, ag_rows_fn *function, void *context);

/* The first row of a worker's share. */
int ag_share_start(int rows, int workers, int worker);

/* The last eighth of a budget is kept for important instances. */
static inline int ag_budget(int total, bool important) {
    return important ? total : total - total / 8;
}

static inline void ag_split_time(uint64_t time, ag_word *high, ag_word *low) {
    high->bits = (uint32_t)(time >> 24);
    low->bits = (uint32_t)time & 0xffffffu;
}

/* An item's exact age. Negative if its birth is yet to come. */
static inline ag_ticks ag_age(const ag_inputs *inputs, int row) {
    ag_word highs = {inputs->globals[AG_GLOBAL_NOW_HIGH].bits - ag_at(inputs->columns[AG_COLUMN_BORN_HIGH], row).bits};
    int32_t lows = inputs->globals[AG_GLOBAL_NOW_LOW].whole - ag_at(inputs->columns[AG_COLUMN_BORN_LOW], row).whole;
    return (ag_ticks)highs.whole * 0x1000000 + lows;
}

#endif
