/* Copies of the pose that stay where they were made. */
#include "base/hash.h"
#include "kinds/ghost.h"
#include "kinds/motion.h"

#include "sim/schedule.h"

#include <math.h>

/* In one instance. `count` replaces the oldest only at the end of an update, so a long one may hold more for a moment.
 */
#define MOST_IMAGES 400000

enum {
    SHORTEST = AG_EMIT_OWN,
    LONGEST,
    SPACING,
    MIN_SPEED,
    COUNT,
    FLICKER,
    HORIZON
};

typedef struct own_state {
    double progress;        /* ticks or units since the last image */
    ag_ticks turn_time;     /* since the flicker's turn last passed */
    float gap, turn_length; /* what those two were measured against */
    float turn;             /* 0 while even images show, 1 for odd, -1 for all */
} own_state;

static void build(ag_builder *builder) {
    ag_graph *graph = builder->graph;
    ag_pass_range(builder, SHORTEST, LONGEST, &builder->params[AG_INTERVAL]);
    ag_pass_param(builder, SPACING, &builder->params[AG_SPACING]);
    ag_pass_param(builder, MIN_SPEED, &builder->params[AG_MIN_SPEED]);
    ag_pass_param(builder, COUNT, &builder->params[AG_COUNT]);
    ag_pass_param(builder, FLICKER, &builder->params[AG_FLICKER]);
    ag_pass_to_emit(builder, HORIZON, ag_horizon(builder, builder->element));

    builder->compiled->reads_velocity = builder->params[AG_SPACING].written || builder->params[AG_MIN_SPEED].written;

    ag_build_mortal(builder);
    ag_appearance appearance = ag_ghost_appearance(builder), born = appearance;
    ag_scope birth = builder->birth;
    if (!builder->element->parent)
        ag_place_scope(&birth, born.lead.position);
    ag_move_copy(graph, &born, ag_anchor(builder, &birth, &born.lead, AG_OFFSET));
    ag_keep(builder, AG_COLUMN_POSITION, born.basis.position, 3);
    ag_vec drifted = ag_summed(builder, &builder->params[AG_DRIFT], AG_COLUMN_TRAVEL, 0);
    drifted = ag_turn_and_mirror(graph, &appearance.lead, drifted);
    ag_move_copy(graph, &appearance, ag_vec_add(graph, appearance.lead.position, drifted));

    if (builder->params[AG_FLICKER].written) {
        ag_term turn = AG_OWN_LEAF(builder, own_state, turn);
        ag_term odd =
            ag_op1(graph, AG_OP_TO_REAL, ag_op2(graph, AG_OP_AND, builder->live.variables.key, ag_bits(graph, 1)));
        ag_term steady = ag_less(graph, turn, AG_ZERO), reduced = ag_global_leaf(builder, AG_GLOBAL_REDUCES_FLASHING);
        appearance.visible = ag_add(graph, ag_add(graph, steady, reduced), ag_op2(graph, AG_OP_EQUAL, odd, turn));
        appearance.opacity = ag_select(graph, ag_less(graph, steady, reduced), ag_number(graph, 0.5f), AG_ONE);
    }
    ag_build_ghosts(builder, &appearance);
}

typedef struct emission {
    ag_context *context;
    int row;
    ag_instance_state *instance;
    ag_emitter *emitter;
    own_state *own;
} emission;

static bool has_room(emission *e, int parts) {
    if (e->instance->speed < ag_emit_value(e->context, MIN_SPEED, e->row) || !ag_claim_room(e->context, e->row, parts))
        return false;
    e->context->simulation->dropped_items += e->emitter->alive >= MOST_IMAGES;
    return e->emitter->alive < MOST_IMAGES;
}

static void set_lead(ag_birth birth, const ag_pose *first) {
    /* The same row, seen so that a stance's columns fall on the lead's. */
    ag_set_pose_fields((ag_birth){ag_field(birth, AG_COLUMN_LEAD_STANCE - AG_COLUMN_POSITION)}, first, true);
}

static void copy_found_pose(emission *e, uint32_t key, uint32_t number, ag_ticks ago, ag_ticks time) {
    const ag_pose *parts = e->context->simulation->parts;
    float tint[4] = {1, 1, 1, 1}, shift[3] = {0};
    int count = ag_find_parts(e->context, e->row, ago, tint);
    count = has_room(e, count) && ag_capture_parts(e->context, e->row, count) ? count : 0;
    uint32_t copy = ag_number_copy(e->context, e->row, number, count);
    for (int part = 0; part < count; part++) {
        ag_birth birth = ag_add_birth(e->context, e->row, key, ago, time);
        ag_copy_part(e->context, birth, &parts[part], shift, copy | (part > 0));
        ag_set_fields(birth, AG_COLUMN_TINT, tint, 4);
        if (e->context->element->compiled.has_leads)
            set_lead(birth, parts);
    }
}

static void copy_pose(emission *e, ag_ticks ago, ag_ticks time) {
    AG_ASSERT(ago >= 0 && time >= 0);
    /* The lowest bit says whose turn it is to flicker. */
    uint32_t number = e->emitter->born++, key = (ag_hash_pair(e->emitter->key, number) & ~1u) | (number & 1);
    const ag_element *element = e->context->element;
    if (element->roster->above || element->compiled.captures || element->compiled.has_leads) {
        copy_found_pose(e, key, number, ago, time);
        return;
    }
    /* A crowd's poses are copied from where they lie. */
    float shift[3];
    bool arrived = ag_shift_at(e->instance, ago, shift);
    int parts = ag_part_count(e->instance, arrived);
    parts = has_room(e, parts) ? parts : 0;
    uint32_t copy = ag_number_copy(e->context, e->row, number, parts);
    for (int part = 0; part < parts; part++)
        ag_copy_part(e->context, ag_add_birth(e->context, e->row, key, ago, time),
                     ag_part(e->context->simulation, e->instance, arrived, part), shift, copy | (part > 0));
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
    double count = ag_emit_value(e->context, COUNT, e->row) * (beat->shortest == beat->longest ? 1 : 2);
    double needed =
        AG_MAX((double)(window->end - ag_emit_ticks(e->context, HORIZON, e->row) - start), length - count * usual);
    if (needed <= wait)
        return 0;
    double skipped = floor(AG_MAX(AG_MIN(needed, length) - wait, 0) / usual);
    e->emitter->born += (uint32_t)(uint64_t)skipped;
    return skipped * usual;
}

static void follow_rhythm(emission *e, const ag_window *window, const rhythm *beat) {
    AG_ASSERT(beat->pace > 0 && !ag_is_empty(window));
    ag_ticks start = ag_window_start(window);
    double length = (double)(window->to - start), at = 0;
    double left = AG_MAX(next_gap(e, beat) - e->own->progress, 0);
    if (left > (length + beat->tolerance) * beat->pace) {
        e->own->progress += length * beat->pace;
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
    e->own->progress = (length - at) * beat->pace;
}

/* A short cut. With a fixed interval that is no shorter than it, the usual window holds one image at most. */
static inline bool emit_usual_window(emission *e, ag_emitter *emitter, ag_ticks interval) {
    ag_window window;
    if (!ag_usual_window(emitter, &window) || e->own->gap != (float)interval)
        return false;
    ag_ticks length = window.to - window.from + 1, wait = interval - (ag_ticks)e->own->progress;
    if (interval < length || wait <= 0)
        return false;
    e->own->progress = (double)(wait > length ? interval - wait + length : length - wait);
    if (wait <= length)
        copy_pose(e, length - wait, window.from - 1 + wait);
    return true;
}

static void emit_window(emission *e, const ag_window *window) {
    double spacing = ag_emit_value(e->context, SPACING, e->row), *progress = &e->own->progress;
    rhythm beat = {(double)ag_emit_ticks(e->context, SHORTEST, e->row),
                   (double)ag_emit_ticks(e->context, LONGEST, e->row), 1, 0};
    if (spacing > 0) {
        double tolerance = (double)AG_MIN(e->instance->dt, AG_SECOND) * 1e-4;
        beat = (rhythm){spacing, spacing, e->instance->speed / (double)AG_SECOND, tolerance};
    }
    float gap = (float)((beat.shortest + beat.longest) / 2);
    *progress = ag_keep_phase(*progress, e->own->gap, gap);
    e->own->gap = gap;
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

static void pass_turn(emission *e) {
    ag_ticks length = ag_emit_ticks(e->context, FLICKER, e->row);
    ag_ticks time = (ag_ticks)ag_keep_phase((double)e->own->turn_time, e->own->turn_length, (float)length);
    if (length == 0 || e->own->turn < 0)
        e->own->turn = length == 0 ? -1 : 0;
    else if (e->instance->begun)
        time += e->instance->dt;
    if (length > 0 && time >= length) {
        e->own->turn = 1 - e->own->turn;
        time %= length;
    }
    e->own->turn_time = time;
    e->own->turn_length = (float)length;
}

/* The pool is in order of birth, so the first images found are the oldest. */
static void replace_oldest(ag_context *context, int excess) {
    ag_pool *pool = &context->element->pool;
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER), parts = ag_read_column(pool, AG_COLUMN_PART);
    bool replaced = false;
    AG_EACH_ROW(row, pool->living, pool->head, pool->tail) {
        int owner = ag_at(owners, row).whole;
        bool is_later_part = ag_at(parts, row).bits & AG_LATER_PART;
        if (!is_later_part) {
            if (excess == 0)
                return;
            replaced = (float)context->element->emitters[owner].alive > ag_emit_value(context, COUNT, owner);
            excess -= replaced;
        }
        if (!replaced)
            continue;
        ag_pool_fell(pool, row);
        context->simulation->items--;
        context->element->emitters[owner].alive -= !is_later_part;
    }
}

static void emit(ag_context *context) {
    emission e = {.context = context};
    const ag_element_def *def = context->element->def;
    bool flickers = ag_written(def, AG_FLICKER)->written;
    bool is_regular = !context->simulation->skips_short_cuts && !ag_written(def, AG_SPACING)->written &&
                      ag_written(def, AG_INTERVAL)->base != AG_BASE_RANGE;
    bool is_alike = !(context->emission[AG_EMIT_ENABLED].mask | context->emission[SHORTEST].mask |
                      context->emission[COUNT].mask),
         enabled = false;
    ag_instance_state *instance = context->instances;
    ag_emitter *emitter = context->element->emitters;
    ag_ticks interval = 0;
    int excess = 0, most = 0;
    for (int row = 0, rows = context->instance_count; row < rows; row++, instance++, emitter++) {
        e.row = row;
        if (row == 0 || !is_alike) {
            enabled = ag_emit_value(context, AG_EMIT_ENABLED, row) > 0;
            interval = is_regular ? ag_emit_ticks(context, SHORTEST, row) : 0;
            most = (int)ag_emit_value(context, COUNT, row);
        }
        if (instance->stage != AG_PLAYING)
            continue;
        e.instance = instance;
        e.emitter = emitter;
        e.own = AG_OWN(own_state, emitter);
        emitter->spent = ag_has_ended(instance, emitter);
        if (enabled && !instance->stopped && !emit_usual_window(&e, emitter, interval)) {
            AG_EACH_WINDOW(window, emitter, AG_ENDLESS) {
                uint32_t before = emitter->born;
                emit_window(&e, &window);
                uint32_t skipped = ag_skip_past_rounds(emitter, &window, ag_emit_ticks(context, HORIZON, row));
                emitter->born += skipped * (emitter->born - before);
            }
        }
        if (flickers)
            pass_turn(&e);
        excess += AG_MAX(emitter->alive - most, 0);
    }
    ag_flush_births(context);
    if (excess > 0)
        replace_oldest(context, excess);
}

const ag_element_kind ag_afterimage_kind = {.build = build, .emit = emit};
