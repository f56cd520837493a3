/* An event for the game, at the element's time 0. */
#include "elements/basis.h"
#include "elements/schedule.h"

enum {
    VALUE = AG_PLAN_ENABLED + 1,
    POSITION
};

static void build(ag_builder *builder) {
    ag_basis basis = ag_instance_basis(builder);
    ag_vec position = ag_anchor(builder, &builder->instance, &basis, AG_OFFSET);
    ag_plan_param(builder, &builder->params[AG_VALUE]);
    for (int i = 0; i < 3; i++)
        ag_plan(builder, position.at[i]);
}

static void announce(ag_work *work, int row, const ag_window *window) {
    ag_event event = {.type = AG_EVENT_CUE,
                      .name = work->element->def->name,
                      .value = ag_planned(work, VALUE, row),
                      .ago = ag_seconds(window->end)};
    float rewind = work->element->def->params[AG_POSITION].written ? 0 : event.ago;
    for (int i = 0; i < 3; i++)
        event.position[i] = ag_planned(work, POSITION + i, row) - work->instances[row].velocity[i] * rewind;
    ag_sim_announce(work->sim, &work->instances[row], event, (uint32_t)window->loop);
}

static void emit(ag_work *work) {
    AG_EACH_PLAYING(row, work) {
        ag_emitter *emitter = &work->element->emitters[row];
        emitter->spent = ag_has_ended(&work->instances[row], emitter) || (emitter->started && !emitter->loop);
        if (!ag_may_emit(work, row))
            continue;
        AG_EACH_WINDOW(window, emitter, AG_ENDLESS) {
            if (window.from == 0)
                announce(work, row, &window);
        }
    }
}

const ag_kind_functions ag_cue_kind = {build, emit};
