/* Copies of the pose that stay where they were made. */
#include "base/hash.h"
#include "elements/advance.h"
#include "elements/ghost.h"
#include "elements/motion.h"
#include "elements/schedule.h"

#include <math.h>

/* In one instance, before the oldest are replaced: what the largest `count` can need in any one loop. */
#define MOST_IMAGES 400000

enum {
    SHORTEST = AG_PLAN_ENABLED + 1,
    LONGEST,
    SPACING,
    MIN_SPEED,
    COUNT,
    FLICKER,
    HORIZON,
    PLAN_COUNT
};

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_plan_range(builder, &builder->params[AG_INTERVAL]);
    ag_plan_param(builder, &builder->params[AG_SPACING]);
    ag_plan_param(builder, &builder->params[AG_MIN_SPEED]);
    ag_plan_param(builder, &builder->params[AG_COUNT]);
    ag_plan_param(builder, &builder->params[AG_FLICKER]);
    ag_plan(builder, ag_horizon(builder, builder->element));

    ag_build_mortal(builder);
    ag_look look = ag_ghost_look(builder);
    ag_keep(builder, AG_COLUMN_POSITION, ag_anchor(builder, &builder->birth, &look.basis, AG_OFFSET), 3);
    ag_vec drifted = ag_summed(builder, &builder->params[AG_DRIFT], AG_COLUMN_TRAVEL, 0);
    look.basis.position = ag_vec_add(graph, look.basis.position, ag_turn_and_mirror(graph, &look.basis, drifted));

    if (builder->params[AG_FLICKER].written) {
        ag_node turn = AG_EMITTER_LEAF(builder, afterimage.turn);
        ag_node odd =
            ag_op1(graph, AG_OP_TO_REAL, ag_op2(graph, AG_OP_AND, builder->live.variables.key, ag_bits(graph, 1)));
        ag_node steady = ag_less(graph, turn, AG_ZERO), calm = ag_global_leaf(builder, AG_GLOBAL_CALM);
        look.visible = ag_add(graph, ag_add(graph, steady, calm), ag_op2(graph, AG_OP_EQUAL, odd, turn));
        look.opacity = ag_select(graph, ag_less(graph, steady, calm), ag_number(graph, 0.5f), AG_ONE);
    }
    ag_build_sprites(builder, &look);
}

typedef struct emission {
    ag_work *work;
    int row;
    ag_instance_state *instance;
    ag_emitter *emitter;
    ag_tick_cache caches[PLAN_COUNT];
} emission;

static ag_ticks planned_ticks(emission *e, int output) {
    return ag_cached_ticks(&e->caches[output], ag_planned(e->work, output, e->row), e->work->effect->frame);
}

static void copy_pose(emission *e, ag_ticks ago, ag_ticks time) {
    uint32_t number = e->emitter->born++;
    float shift[3];
    bool arrived = ag_shift_at(e->instance, ago, shift);
    int parts = ag_part_count(e->instance, arrived);
    if (e->instance->speed < ag_planned(e->work, MIN_SPEED, e->row) || !ag_claim_room(e->work, e->row, parts))
        return;
    if (e->emitter->alive >= MOST_IMAGES) {
        e->work->sim->dropped_items++;
        return;
    }
    /* The lowest bit says whose turn it is to flicker. */
    uint32_t key = (ag_hash_pair(e->emitter->key, number) & ~1u) | (number & 1);
    for (int part = 0; part < parts; part++)
        ag_copy_part(e->work, ag_add_birth(e->work, e->row, key, ago, time),
                     ag_part(e->work->sim, e->instance, arrived, part), shift, part > 0);
}

/* Images come each time that progress, which grows by `pace` a tick, has covered a gap. */
typedef struct rhythm {
    double shortest, longest, pace;
    double tolerance; /* ticks by which rounding may make an image late */
} rhythm;

static double next_gap(const emission *e, const rhythm *beat) {
    if (beat->shortest == beat->longest)
        return beat->shortest;
    double share = ag_unit_from_hash(ag_hash_pair(~e->emitter->key, e->emitter->born));
    return floor(beat->shortest + (beat->longest - beat->shortest) * share);
}

/* Images that would be dead or replaced by the end of the update are only counted. Returns the ticks skipped. */
static double skip_unseen(emission *e, const ag_window *window, const rhythm *beat, double wait) {
    ag_ticks start = ag_window_start(window);
    double length = (double)(window->to - start), usual = AG_MAX((beat->shortest + beat->longest) / 2 / beat->pace, 1);
    double count = ag_planned(e->work, COUNT, e->row) * (beat->shortest == beat->longest ? 1 : 2);
    double needed = AG_MAX((double)(window->end - planned_ticks(e, HORIZON) - start), length - count * usual);
    if (needed <= wait)
        return 0;
    double skipped = floor(AG_MAX(AG_MIN(needed, length) - wait, 0) / usual);
    e->emitter->born += (uint32_t)(uint64_t)skipped;
    return skipped * usual;
}

static void follow_rhythm(emission *e, const ag_window *window, const rhythm *beat) {
    ag_ticks start = ag_window_start(window);
    double length = (double)(window->to - start), at = 0;
    double left = AG_MAX(next_gap(e, beat) - e->emitter->afterimage.progress, 0);
    if (left > (length + beat->tolerance) * beat->pace) {
        e->emitter->afterimage.progress += length * beat->pace;
        return;
    }
    double wait = left / beat->pace;
    if (length * beat->pace > beat->longest)
        wait += skip_unseen(e, window, beat, wait);
    while (at + wait <= length + (wait > beat->tolerance || at == 0 ? beat->tolerance : 0)) {
        at += wait;
        ag_ticks time = start + (ag_ticks)(AG_MIN(at, length) + 0.5);
        copy_pose(e, window->end - time, time);
        wait = AG_MAX(next_gap(e, beat) / beat->pace, 1);
    }
    e->emitter->afterimage.progress = (length - at) * beat->pace;
}

/* With a fixed interval that is no shorter than it, the usual window holds one image at most. */
static inline bool emit_usual_window(emission *e, ag_emitter *emitter, ag_ticks interval) {
    ag_window window;
    if (!ag_usual_window(emitter, &window) || emitter->afterimage.gap != (float)interval)
        return false;
    ag_ticks length = window.to - window.from + 1, wait = interval - (ag_ticks)emitter->afterimage.progress;
    if (interval < length || wait <= 0)
        return false;
    emitter->afterimage.progress = (double)(wait > length ? interval - wait + length : length - wait);
    if (wait <= length)
        copy_pose(e, length - wait, window.from - 1 + wait);
    return true;
}

static void emit_window(emission *e, const ag_window *window) {
    double spacing = ag_planned(e->work, SPACING, e->row), *progress = &e->emitter->afterimage.progress;
    rhythm beat = {(double)planned_ticks(e, SHORTEST), (double)planned_ticks(e, LONGEST), 1, 0};
    if (spacing > 0) {
        double tolerance = (double)AG_MIN(e->instance->dt, AG_SECOND) * 1e-4;
        beat = (rhythm){spacing, spacing, e->instance->speed / (double)AG_SECOND, tolerance};
    }
    float gap = (float)((beat.shortest + beat.longest) / 2);
    *progress = ag_keep_phase(*progress, e->emitter->afterimage.gap, gap);
    e->emitter->afterimage.gap = gap;
    if (window->opens) {
        ag_ticks time = ag_when_due(window, 0);
        *progress = 0;
        copy_pose(e, window->end - time, time);
    } else if (e->emitter->joining && gap > 0 && spacing == 0) {
        *progress = (double)(ag_window_start(window) % (ag_ticks)beat.longest);
    }
    if (ag_is_empty(window))
        return;
    if (gap > 0 && beat.pace > 0)
        follow_rhythm(e, window, &beat);
    else if (spacing == 0 && window->to > 0)
        copy_pose(e, window->end - window->to, window->to);
}

static void emit_windows(emission *e) {
    AG_EACH_WINDOW(window, e->emitter, planned_ticks(e, HORIZON)) {
        emit_window(e, &window);
    }
}

static void pass_turn(emission *e) {
    ag_emitter *emitter = e->emitter;
    ag_ticks length = planned_ticks(e, FLICKER);
    ag_ticks time =
        (ag_ticks)ag_keep_phase((double)emitter->afterimage.turn_time, emitter->afterimage.turn_length, (float)length);
    if (length == 0 || emitter->afterimage.turn < 0)
        emitter->afterimage.turn = length == 0 ? -1 : 0;
    else if (e->instance->begun)
        time += e->instance->dt;
    if (length > 0 && time >= length) {
        emitter->afterimage.turn = 1 - emitter->afterimage.turn;
        time %= length;
    }
    emitter->afterimage.turn_time = time;
    emitter->afterimage.turn_length = (float)length;
}

/* The pool is in order of birth, so the first images found are the oldest. */
static void replace_oldest(ag_work *work, int excess) {
    ag_pool *pool = &work->element->pool;
    ag_operand owners = ag_pool_read(pool, 0), extras = ag_pool_read(pool, ag_pool_find(pool, AG_COLUMN_EXTRA));
    bool replaced = false;
    AG_EACH_ROW(row, pool->living, pool->head, pool->tail) {
        int owner = ag_at(owners, row).whole;
        bool extra = ag_at(extras, row).bits;
        if (!extra) {
            if (excess == 0)
                return;
            replaced = (float)work->element->emitters[owner].alive > ag_planned(work, COUNT, owner);
            excess -= replaced;
        }
        if (replaced)
            ag_kill(work, row, owner, extra);
    }
}

static void emit(ag_work *work) {
    emission e = {.work = work};
    const ag_param *params = work->element->def->params;
    bool flickers = params[AG_FLICKER].written;
    bool is_regular = !params[AG_SPACING].written && params[AG_INTERVAL].base != AG_BASE_RANGE;
    bool is_alike = !(work->plan[AG_PLAN_ENABLED].mask | work->plan[SHORTEST].mask | work->plan[COUNT].mask),
         enabled = false;
    ag_instance_state *instance = work->instances;
    ag_emitter *emitter = work->element->emitters;
    ag_ticks interval = 0;
    int excess = 0, most = 0;
    for (int row = 0, rows = work->instance_count; row < rows; row++, instance++, emitter++) {
        e.row = row;
        if (row == 0 || !is_alike) {
            enabled = ag_planned(work, AG_PLAN_ENABLED, row) > 0;
            interval = is_regular ? planned_ticks(&e, SHORTEST) : 0;
            most = (int)ag_planned(work, COUNT, row);
        }
        if (instance->stage != AG_PLAYING)
            continue;
        e.instance = instance;
        e.emitter = emitter;
        emitter->spent = ag_has_ended(instance, emitter);
        if (enabled && !instance->stopped && !emit_usual_window(&e, emitter, interval))
            emit_windows(&e);
        if (flickers)
            pass_turn(&e);
        excess += AG_MAX(emitter->alive - most, 0);
    }
    ag_flush_births(work);
    if (excess > 0)
        replace_oldest(work, excess);
}

const ag_kind_functions ag_afterimage_kind = {build, emit};
