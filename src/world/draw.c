#include "world/reports.h"

#include <limits.h>
#include <math.h>

static bool is_finite(const ag_camera *camera) {
    for (int i = 0; i < 16; i++)
        if (!isfinite(camera->view[i]) || !isfinite(camera->projection[i]))
            return false;
    return true;
}

/* The room that the copies need shows only in making them, so it is tried until they fit. */
static bool add_past_effects(ag_world *world, float share) {
    ag_scratch *scratch = &world->scratch;
    for (;;) {
        scratch->wanted = 0;
        AG_EACH_EFFECT(loaded, world) {
            const ag_effect_state *past = ag_has_instances(&loaded->state)
                                              ? ag_rewind_effect(&loaded->state, &world->simulation, scratch, share)
                                              : NULL;
            if (past)
                ag_list_add(&world->lister, &world->memory, past);
        }
        if (!ag_has_overflowed(scratch))
            return true;
        ag_list_begin(&world->lister);
        if (scratch->wanted > INT_MAX / 4 || !AG_RESERVE_RAW(&world->memory, scratch->words, (int)scratch->wanted))
            return false;
    }
}

static const ag_draw_list *build_list(ag_world *world, const ag_camera *camera, float share, const char *call) {
    static const ag_draw_list empty = {0};
    if (!world)
        return &empty;
    ag_lister *lister = &world->lister;
    ag_game_sprites *game_sprites = &world->game_sprites;
    int64_t load = (int64_t)world->simulation.items + lister->list.vertex_count + game_sprites->waiting.count;
    if (ag_has_ebbed(&world->memory, &world->list_tide, load)) {
        ag_lister_free(lister, &world->memory);
        *lister = (ag_lister){.list.serial = lister->list.serial};
        ag_free(&world->memory, world->scratch.words.data);
        world->scratch = (ag_scratch){0};
    }
    ag_float_mode mode = ag_enter_floats();
    if (!(share >= 0 && share <= 1)) {
        ag_refuse(world, AG_COMPLAINT_TIME, call, "the share is from 0 to 1, and was held to that");
        share = share < 0 ? 0 : 1;
    }
    ag_list_begin(lister);
    ag_list_captures(&world->simulation.captures, world->store);
    if (camera && !is_finite(camera)) {
        ag_refuse(world, AG_COMPLAINT_CAMERA, call, "the camera has a number that is not finite");
        camera = NULL;
        ag_clear_game_sprites(game_sprites);
    } else if (share < 1) {
        bool fits = add_past_effects(world, share);
        lister->failed |= !fits;
    } else {
        AG_EACH_EFFECT(loaded, world) {
            if (ag_has_instances(&loaded->state))
                ag_list_add(lister, &world->memory, &loaded->state);
        }
    }
    if (!ag_list_finish(lister, &world->simulation, &world->workspace, camera, game_sprites))
        ag_refuse(world, AG_COMPLAINT_MEMORY, call, "out of memory");
    ag_leave_floats(&mode);
    ag_clear_game_sprites(game_sprites);
    return &lister->list;
}

const ag_draw_list *ag_build_draw_list(ag_world *world, const ag_camera *camera) {
    return build_list(world, camera, 1, __func__);
}

const ag_draw_list *ag_build_draw_list_between(ag_world *world, const ag_camera *camera, float share) {
    return build_list(world, camera, share, __func__);
}

const ag_flat_batch *ag_build_triangles(ag_world *world, float width, float height, int *batch_count) {
    if (batch_count)
        *batch_count = 0;
    if (!world || !batch_count || !isfinite(width) || !isfinite(height)) {
        ag_refuse(world, AG_COMPLAINT_VALUE, __func__, "needs a finite size and a place for the count");
        return NULL;
    }
    const ag_draw_list *list = &world->lister.list;
    if (ag_has_ebbed(&world->memory, &world->triangle_tide,
                     (int64_t)list->sprite_count + world->triangles.vertices.count))
        ag_triangles_free(&world->triangles, &world->memory);
    ag_float_mode mode = ag_enter_floats();
    if (!ag_triangles_build(&world->triangles, &world->memory, list, world->store, width, height))
        ag_refuse(world, AG_COMPLAINT_MEMORY, __func__, "out of memory");
    ag_leave_floats(&mode);
    *batch_count = world->triangles.batches.count;
    return world->triangles.batches.data;
}
