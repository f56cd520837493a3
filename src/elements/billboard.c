/* One sprite or mesh that follows the instance. */
#include "elements/billboard.h"

#include "base/hash.h"
#include "elements/look.h"
#include "elements/motion.h"
#include "elements/schedule.h"

static void build(ag_builder *builder) {
    ag_build_remade(builder);
    ag_build_steps(builder);
    ag_basis basis = ag_instance_basis(builder);
    basis.position = ag_anchor(builder, &builder->live, &basis, AG_OFFSET);
    ag_look look = ag_own_look(builder, basis);
    ag_build_sprites(builder, &look);
}

bool ag_keep_showing(ag_work *work, int row, int count) {
    const ag_instance_state *instance = &work->instances[row];
    ag_emitter *emitter = &work->element->emitters[row];
    bool was_showing = emitter->alive > 0;
    emitter->alive = 0;
    if (instance->stage != AG_PLAYING)
        return false;
    emitter->spent = ag_has_ended(instance, emitter);
    bool has_end = emitter->duration < AG_ENDLESS || emitter->loop;
    bool plays_out = was_showing && has_end && !emitter->began && !emitter->closed;
    return ag_is_running(emitter) && ag_planned(work, AG_PLAN_ENABLED, row) > 0 && (!instance->stopped || plays_out) &&
           ag_claim_room_again(work, row, count, was_showing);
}

ag_birth ag_show(ag_work *work, int row) {
    const ag_emitter *emitter = &work->element->emitters[row];
    uint32_t key = ag_hash_pair(emitter->key + work->instances[row].restarts * AG_MIX_FIRST, emitter->round);
    return ag_add_birth(work, row, key, 0, emitter->time);
}

static void emit(ag_work *work) {
    for (int row = 0; row < work->instance_count; row++)
        if (ag_keep_showing(work, row, 1))
            ag_show(work, row);
}

const ag_kind_functions ag_billboard_kind = {build, emit};
