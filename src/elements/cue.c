/* An event for the game, at the element's time 0. */
#include "elements/basis.h"
#include "elements/schedule.h"

enum {
    VALUE = AG_PLAN_ENABLED + 1,
    POSITION
};

static void build(ag_builder *builder) {
    ag_basis basis = ag_instance_basis(builder);
    /* It comes at time 0, and each round draws its ranges anew. */
    ag_scope scope = ag_instance_at(builder, AG_ZERO);
    scope.variables.key = ag_op2(builder->graph, AG_OP_RANDOM, scope.variables.key, AG_EMITTER_LEAF(builder, round));
    ag_vec position = ag_anchor(builder, &scope, &basis, AG_OFFSET);
    ag_plan(builder, ag_get_number(builder, &scope, AG_VALUE));
    for (int i = 0; i < 3; i++)
        ag_plan(builder, position.at[i]);
}

static void announce(ag_work *work, int row, const ag_window *window) {
    ag_event event = {.type = AG_EVENT_CUE,
                      .name = work->element->def->name,
                      .value = ag_planned(work, VALUE, row),
                      .ago = ag_seconds(window->end - ag_when_due(window, 0))};
    float rewind = work->element->def->params[AG_POSITION].written ? 0 : event.ago;
    for (int i = 0; i < 3; i++)
        event.position[i] = ag_planned(work, POSITION + i, row) - work->instances[row].velocity[i] * rewind;
    ag_sim_announce(work->sim, &work->instances[row], event,
                    work->element->emitters[row].round - (uint32_t)window->rounds_ago);
}

static void emit(ag_work *work) {
    AG_EACH_PLAYING(row, work) {
        ag_emitter *emitter = &work->element->emitters[row];
        emitter->spent = ag_has_ended(&work->instances[row], emitter) || (emitter->started && !emitter->loop);
        if (!ag_may_emit(work, row))
            continue;
        AG_EACH_WINDOW(window, emitter, AG_ENDLESS) {
            if (window.opens)
                announce(work, row, &window);
        }
    }
}

const ag_kind_functions ag_cue_kind = {build, emit};
