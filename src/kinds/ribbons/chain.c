/* A ribbon that is made anew through its parent's live particles, from the newest to the oldest. */
#include "kinds/appearance.h"
#include "kinds/ribbons/forms.h"
#include "sim/births.h"
#include "sim/past.h"
#include "sim/schedule.h"

ag_ribbon_form ag_build_chain(ag_builder *builder) {
    ag_basis particle = ag_item_basis(builder);
    ag_build_remade(builder);
    ag_read_from_column(builder, AG_COLUMN_LIFE);
    ag_read_from_column(builder, AG_COLUMN_AGE);
    ag_keep(builder, AG_COLUMN_POSITION, ag_anchor(builder, &builder->birth, &particle, AG_OFFSET), 3);
    ag_keep(builder, AG_COLUMN_BREADTH, (ag_vec){{ag_breadth_of(builder->graph, &particle)}}, 1);
    ag_keep_as_born(builder, AG_COLUMN_VELOCITY, 3);
    builder->compiled->holds_places = true;
    builder->drawn[AG_POINT_WORD(life)] = builder->live.variables.life;
    builder->compiled->spans = builder->params[AG_TIP].written;
    if (builder->compiled->spans) {
        ag_keep(builder, AG_COLUMN_TIP, ag_anchor(builder, &builder->birth, &particle, AG_TIP), 3);
        ag_put_in_game(builder, AG_AS_PLACE, ag_column_leaves(builder, AG_COLUMN_TIP, 3),
                       builder->drawn + AG_POINT_WORD(tip));
    }
    bool is_local = ag_choice(builder->element->parent, AG_SPACE) == AG_SPACE_LOCAL;
    ag_ribbon_form form = {particle.position, ag_column_leaf(builder, AG_COLUMN_BREADTH),
                           is_local ? ag_instance_basis(builder) : ag_world_basis(), AG_ZERO};
    if (builder->is_3d && ag_choice(builder->element, AG_FACING) == AG_FACING_AXIS) { /* each particle has its own */
        ag_keep_as_born(builder, AG_COLUMN_SCALE, AG_COLUMN_ORDER - AG_COLUMN_SCALE);
        form.basis = particle;
    }
    return form;
}

/* Lists the parent's particles that are born and alive, by instance and then oldest first. */
static bool list_particles(ag_context *context, const ag_inputs *inputs) {
    ag_birth_queue *births = &context->simulation->births;
    const ag_pool *pool = &context->element->parent->pool;
    births->order.count = 0;
    if (!AG_RESERVE_RAW(context->simulation->memory, births->order, pool->count))
        return false;
    AG_EACH_ROW(item, pool->living, pool->head, pool->tail) {
        if (ag_age(inputs, item) >= 0)
            births->order.data[births->order.count++] =
                (ag_sort_entry){.key = ag_at(inputs->columns[AG_COLUMN_OWNER], item).bits, .index = item};
    }
    return ag_sort(context->simulation->memory, &births->order, &births->spare);
}

static void lay_chain(ag_context *context, const ag_inputs *inputs, const ag_sort_entry *particles, int count) {
    int row = (int)particles->key;
    const ag_emitter *emitter = &context->element->emitters[row];
    if (count < 2 || !ag_is_running(emitter) || ag_emit_value(context, AG_EMIT_ENABLED, row) <= 0 ||
        !ag_claim_room(context, row, count))
        return;
    for (int i = 0; i < count; i++) {
        ag_birth birth = ag_add_birth(context, row, emitter->key, 0, emitter->time);
        ag_place_birth_by(context, birth, row, (ag_moment){0, particles[i].index, -1});
        ag_field(birth, AG_COLUMN_LIFE)->real = (float)(count - 1 - i) / (float)(count - 1);
        ag_field(birth, AG_COLUMN_AGE)->real = ag_seconds(ag_age(inputs, particles[i].index));
    }
}

void ag_emit_chains(ag_context *context) {
    ag_simulation *simulation = context->simulation;
    const ag_pool *pool = &context->element->parent->pool;
    for (int row = 0; row < context->instance_count; row++) {
        simulation->items -= context->element->emitters[row].alive; /* the last update's points make room */
        context->element->emitters[row].alive = 0;
    }
    /* Not the workspace's, which each flush of births sets anew. */
    ag_operand columns[AG_COLUMN_BORN_LOW + 1] = {0};
    ag_inputs inputs = {.structs[AG_OP_GLOBAL].first = simulation->globals, .columns = columns};
    for (int column = 0; column < AG_COUNT_OF(columns); column++)
        columns[column] = ag_read_column(pool, column);
    ag_sort_list *order = &simulation->births.order;
    bool is_listed = list_particles(context, &inputs);
    simulation->dropped_items += !is_listed;
    for (int first = 0, end = 1; is_listed && first < order->count; end++) {
        if (end < order->count && order->data[end].key == order->data[first].key)
            continue;
        lay_chain(context, &inputs, order->data + first, end - first);
        first = end;
    }
    order->count = 0;
}

void ag_rewind_chains(ag_rewinding *rewinding) {
    ag_pool *pool = rewinding->pool;
    ag_operand owners = ag_read_column(pool, AG_COLUMN_OWNER), ages = ag_read_column(pool, AG_COLUMN_AGE);
    for (int i = 0; i < (ag_pool_find(pool, AG_COLUMN_TIP) < 0 ? 3 : 6); i++) {
        ag_operand speeds = ag_read_column(pool, AG_COLUMN_VELOCITY + i % 3);
        ag_word *places = ag_past_column(rewinding, (i < 3 ? AG_COLUMN_POSITION : AG_COLUMN_TIP) + i % 3);
        AG_EACH_ROW(row, pool->living, pool->head, places ? pool->tail : 0) {
            float seconds = ag_seconds(ag_ticks_back(rewinding, ag_at(owners, row).whole));
            places[row].real -= ag_at(speeds, row).real * seconds;
            if (ag_at(ages, row).real < seconds)
                ag_pool_remove(pool, row);
        }
    }
}
