/* One sprite or mesh that follows the instance. */
#include "elements/billboard.h"

#include "base/hash.h"
#include "elements/look.h"
#include "elements/schedule.h"

static void build(ag_builder *builder) {
    ag_build_remade(builder);
    ag_build_spin(builder, &builder->live, ag_in_seconds(builder->graph, ag_time_moved(builder)));
    ag_basis basis = ag_instance_basis(builder);
    basis.position = ag_anchor(builder, &builder->live, &basis, AG_OFFSET);
    ag_look look = ag_own_look(builder, basis);
    ag_build_sprites(builder, &look);
}

bool ag_keep_showing(ag_work *work, int row) {
    const ag_instance_state *instance = &work->instances[row];
    ag_emitter *emitter = &work->element->emitters[row];
    bool was_showing = emitter->alive > 0;
    emitter->alive = 0;
    if (instance->stage != AG_PLAYING)
        return false;
    emitter->spent = ag_has_ended(instance, emitter);
    bool same_loop = emitter->elapsed - emitter->time < emitter->from;
    bool plays_out = was_showing && same_loop && emitter->duration < AG_ENDLESS;
    return ag_is_running(emitter) && ag_planned(work, AG_PLAN_ENABLED, row) > 0 && (!instance->stopped || plays_out);
}

void ag_show(ag_work *work, int row, float life) {
    const ag_emitter *emitter = &work->element->emitters[row];
    uint32_t loop = emitter->loop ? (uint32_t)(emitter->elapsed / emitter->loop) : 0;
    uint32_t key = ag_hash_pair(emitter->key + work->instances[row].restarts * AG_MIX_FIRST, loop);
    ag_birth birth = ag_add_birth(work, row, key, 0, emitter->time);
    ag_field(birth, AG_COLUMN_AGE)->real = ag_seconds(emitter->time);
    ag_field(birth, AG_COLUMN_LIFE)->real = life;
}

static void emit(ag_work *work) {
    for (int row = 0; row < work->instance_count; row++) {
        const ag_emitter *emitter = &work->element->emitters[row];
        if (ag_keep_showing(work, row) && ag_claim_room(work, row, 1))
            ag_show(work, row, ag_seconds(emitter->time) * emitter->per_second);
    }
}

const ag_kind_functions ag_billboard_kind = {build, emit};
