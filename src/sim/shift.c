#include "sim/shift.h"

#include "effect/origin.h"
#include "sim/poses.h"

_Static_assert(AG_GLOBAL_ORIGIN + 3 * AG_ORIGIN_PIECES == AG_GLOBAL_NEWBORN, "each piece has a global for each axis");

void ag_set_shifted(ag_simulation *simulation, const double shifted[3]) {
    for (int axis = 0; axis < 3; axis++) {
        simulation->shifted[axis] = shifted[axis];
        double left = shifted[axis] != 0 ? shifted[axis] / ag_to_game(simulation->game, AG_AS_PLACE, axis, 1) : 0;
        for (int piece = 0; piece < AG_ORIGIN_PIECES; piece++) {
            simulation->globals[AG_GLOBAL_ORIGIN + 3 * piece + axis].real = (float)left;
            left -= (float)left;
        }
    }
}

unsigned ag_shift_ability(const ag_effect_def *def) {
    static const ag_param_id of_the_world[] = {AG_POSITION,         AG_TO,  AG_ATTRACTOR, AG_PLANES, AG_TURBULENCE,
                                               AG_TURBULENCE_SPEED, AG_SNAP};
    for (const ag_element_def *element = def->elements; element < def->elements + def->element_count; element++) {
        for (int i = 0; i < AG_COUNT_OF(of_the_world); i++)
            if (ag_written(element, of_the_world[i])->written)
                return AG_CAN_SHIFT;
        if (element->nested && ag_shift_ability(element->nested))
            return AG_CAN_SHIFT;
    }
    return 0;
}

void ag_shift_column(ag_pool *pool, int place, double by) {
    if (pool->tail == pool->head)
        return;
    if (!ag_pool_varies(pool, place)) {
        ag_word all = ag_at(ag_pool_read(pool, place), 0);
        ag_shift_number(&all.real, by);
        ag_pool_fill(pool, place, all);
        return;
    }
    ag_word *words = ag_pool_write(pool, place);
    for (int row = pool->head; row < pool->tail; row++)
        ag_shift_number(&words[row].real, by);
}

static void shift_poses(ag_simulation *simulation, ag_instance_state *instance, const double by[3]) {
    for (int part = 0; part < instance->part_count; part++)
        ag_shift_place(ag_part(simulation, instance, true, part)->position, by);
    for (int part = 0; part < instance->previous_part_count; part++)
        ag_shift_place(ag_part(simulation, instance, false, part)->position, by);
}

static void shift_items(ag_element *element, const double by[3]) {
    ag_pool *pool = &element->pool;
    /* A chain lies where its particles are, whatever its own `space`. */
    bool is_local = ag_choice(element, AG_SPACE) == AG_SPACE_LOCAL && ag_choice(element, AG_FORM) != AG_FORM_CHAIN;
    for (int place = 0; place < pool->column_count; place++) {
        const ag_pool_column *column = &pool->columns[place];
        for (int axis = 0; axis < 3; axis++) {
            bool is_own_place = column->id == AG_COLUMN_POSITION + axis || column->id == AG_COLUMN_TIP + axis;
            if ((is_own_place && !is_local) || column->latched_axis == 1 + axis)
                ag_shift_column(pool, place, by[axis]);
        }
    }
}

void ag_shift_effect(ag_effect_state *effect, ag_simulation *simulation, const double by[3]) {
    AG_EACH_ROSTER(roster, effect) {
        for (int row = 0; row < roster->instances.count; row++)
            shift_poses(simulation, &roster->instances.data[row], by);
    }
    AG_EACH_ELEMENT(element, effect) {
        ag_context context = ag_context_of(simulation, element);
        shift_items(element, by);
        if (element->kind->shift)
            element->kind->shift(&context, by);
    }
}
