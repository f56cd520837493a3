#include "sim/element_update.h"

#include "sim/advance.h"
#include "sim/births.h"
#include "sim/schedule.h"
#include "sim/triggers.h"

#include <float.h>

static void emit(ag_context *context) {
    context->emission = ag_instance_outputs(context, AG_PROGRAM_EMISSION);
    AG_ASSERT(context->simulation->births.count == 0);
    context->simulation->births.appended = 0;
    context->simulation->births.oldest = 0;
    context->element->kind->emit(context);
    if (context->simulation->births.count > 0)
        ag_flush_births(context);
}

static void carry_columns(ag_pool *pool, int from, int to) {
    for (int place = 0; place < pool->column_count; place++) {
        if (ag_pool_varies(pool, place) && pool->columns[place].carried)
            ag_pool_write(pool, place)[to] = ag_at(ag_pool_read(pool, place), from);
    }
}

/* Hands what an item has gathered to the item that is made in its place. Both lots are in order of instance, and
 * an instance's items come in the same order each time. */
static void carry_over(ag_pool *pool, int first_new) {
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER), keys = ag_read_column(pool, AG_COLUMN_KEY);
    AG_ASSERT(first_new >= pool->head && first_new <= pool->tail);
    int old = pool->head;
    for (int row = first_new; row < pool->tail; row++) {
        int owner = ag_at(owners, row).whole;
        while ((old = ag_next_row(pool->living, old, first_new)) < first_new && ag_at(owners, old).whole < owner)
            old++;
        AG_EACH_ROW(match, pool->living, old, first_new) {
            if (ag_at(owners, match).whole != owner)
                break;
            if (ag_at(keys, match).bits == ag_at(keys, row).bits) {
                carry_columns(pool, match, row);
                old = match + 1;
                break;
            }
        }
    }
}

static void fell_just_ended(ag_element *element) {
    ag_pool *pool = &element->pool;
    AG_EACH_ROW(row, pool->living, pool->head, pool->tail) {
        ag_emitter *emitter = &element->emitters[ag_at(ag_read_column(pool, AG_COLUMN_OWNER), row).whole];
        if (emitter->has_just_ended) {
            ag_pool_fell(pool, row);
            emitter->alive--;
        }
    }
}

static AG_NEVER_INLINE void remake(ag_context *context) {
    ag_pool *pool = &context->element->pool;
    const ag_compiled_element *compiled = &context->element->compiled;
    int others = context->simulation->items - pool->count;
    if (compiled->latch_count == 0 && !compiled->holds && compiled->moved_count == 0)
        ag_pool_empty(pool);
    context->simulation->births.any_just_ended = false;
    emit(context);
    int first_new = pool->tail - context->simulation->births.appended;
    if (first_new > pool->head)
        carry_over(pool, first_new);
    AG_EACH_ROW(row, pool->living, pool->head, first_new) {
        ag_pool_remove(pool, row);
    }
    if (compiled->moved_count > 0)
        ag_advance(context, first_new, false);
    if (first_new > 0)
        ag_pool_tidy(pool);
    if (context->simulation->births.any_just_ended)
        fell_just_ended(context->element);
    context->simulation->items = others + pool->count;
}

/* Items from `first` on whose parent has ended are given the lifetime that they had then reached. */
static AG_NEVER_INLINE void end_with_parents(ag_context *context, int first) {
    ag_element *element = context->element;
    ag_pool *pool = &element->pool;
    ag_inputs inputs;
    if (element->parent) /* they come of a death or a hit, and have let go of it */
        return;
    ag_set_element_inputs(&inputs, context);
    AG_EACH_ROW(row, pool->living, first, pool->tail) {
        int owner = ag_at(inputs.columns[AG_COLUMN_OWNER], row).whole;
        ag_ticks cut = element->roster->seats[owner].cut;
        if (!cut)
            continue;
        if (cut == AG_ENDLESS) /* between two updates, as by a restart */
            cut = context->instances[owner].dt;
        /* A float is coarser than a tick, and must not round up past the present. */
        float reached = (float)AG_MAX(ag_age(&inputs, row) - cut, 0) * (1 - FLT_EPSILON);
        float *lifetime = &ag_write_column(pool, AG_COLUMN_LIFETIME)[row].real;
        *lifetime = AG_MIN(*lifetime, reached);
    }
}

static inline void advance(ag_context *context, int first, bool newborn) {
    if (ag_choice(context->element, AG_ENDS_WITH_PARENT))
        end_with_parents(context, first);
    ag_advance(context, first, newborn);
}

void ag_element_update(ag_context *context) {
    ag_element *element = context->element;
    for (int on = 0; element->passes && on < AG_ON_COUNT; on++)
        element->triggers[on].count = 0;
    AG_ASSERT(element->effect == context->effect && context->instance_count > 0);
    ag_schedule(context);
    if (element->compiled.remade) {
        remake(context);
    } else {
        /* Deaths come first, since they make room for births. */
        advance(context, element->pool.head, false);
        emit(context);
        if (context->simulation->births.appended > 0)
            advance(context, element->pool.tail - context->simulation->births.appended, true);
        if (element->compiled.collides && ag_choice(element, AG_COLLISION_EVENTS))
            ag_announce_hits(context);
    }
}

/* The items of a chunk that can belong to an upset instance. */
static void find_upset(const ag_context *context, const ag_upset *upset, int first, int rows, uint32_t *set) {
    const ag_pool *pool = &context->element->pool;
    ag_operand column = ag_from_row(ag_read_column(pool, AG_COLUMN_OWNER), first);
    uint32_t others[AG_CHUNK / AG_BUNDLE] = {0};
    ag_pool_living(pool, first, rows, set);
    if (upset->count > AG_COUNT_OF(upset->rows) || !column.mask || context->simulation->skips_short_cuts)
        return;
    ag_pool_living(pool, first, rows, others);
    for (int i = 0; i < upset->count; i++)
        context->workspace->machines->kernels->keep_unlike(column, (ag_word){.whole = upset->rows[i]}, others, rows);
    for (int bundle = 0; bundle < ag_bundles(rows); bundle++)
        set[bundle] &= ~others[bundle];
}

static void rescale_item(ag_element *element, int row, const ag_instance_state *root) {
    static const int vectors[] = {AG_COLUMN_POSITION, AG_COLUMN_TIP, AG_COLUMN_TRAVEL, AG_COLUMN_VELOCITY};
    bool is_in_world = ag_choice(element, AG_SPACE) == AG_SPACE_WORLD;
    for (int i = 0; i < 3 * AG_COUNT_OF(vectors); i++) {
        int place = ag_pool_find(&element->pool, vectors[i / 3] + i % 3);
        float *value = place < 0 ? NULL : &ag_pool_write(&element->pool, place)[row].real;
        if (!value)
            continue;
        float before = *value;
        *value = is_in_world && i < 6 ? ag_rescaled(root, i % 3, before) : before * root->growth;
        /* The place that gave a particle its order stays where it was. */
        int lead = i < 3 ? ag_pool_find(&element->pool, AG_COLUMN_LEAD + i) : -1;
        if (lead >= 0)
            ag_pool_write(&element->pool, lead)[row].real += *value - before;
    }
}

void ag_apply_calls_and_time_scales(ag_context *context, ag_ticks world_dt, const ag_upset *upset) {
    ag_pool *pool = &context->element->pool;
    if (context->element->compiled.remade || pool->count == 0)
        return;
    ag_word *high = ag_write_column(pool, AG_COLUMN_BORN_HIGH);
    ag_word *low = ag_write_column(pool, AG_COLUMN_BORN_LOW);
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER);
    for (int first = pool->head; first < pool->tail; first += AG_CHUNK) {
        int rows = AG_MIN(AG_CHUNK, pool->tail - first);
        uint32_t found[AG_CHUNK / AG_BUNDLE] = {0};
        find_upset(context, upset, first, rows, found);
        AG_EACH_ROW(i, found, 0, rows) {
            int row = first + i, owner = ag_at(owners, row).whole;
            const ag_instance_state *instance = &context->instances[owner];
            if (instance->calls & AG_CALL_RESCALE && !ag_has_trait(context->element->def->kind, AG_COPIES_POSE))
                rescale_item(context->element, row, ag_root_instance(context->element->roster, owner));
            if (instance->calls & (AG_CALL_CLEAR | AG_CALL_DESTROY)) {
                ag_pool_remove(pool, row);
                context->simulation->items--;
                context->element->emitters[owner].alive = 0;
            } else if (instance->dt != world_dt) {
                uint64_t born = (uint64_t)high[row].bits << 24 | low[row].bits;
                ag_split_time(born + (uint64_t)(world_dt - instance->dt), &high[row], &low[row]);
            }
        }
    }
}
