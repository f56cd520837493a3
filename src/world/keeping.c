#include "world/keeping.h"

#include "sim/figures.h"
#include "sim/shown.h"
#include "world/reports.h"

#include <stdio.h>

static void mark_capture(void *context, ag_asset handle) {
    ag_captures *captures = context;
    AG_ASSERT(!ag_is_capture(handle) || ag_capture_of(captures, handle));
    if (ag_is_capture(handle))
        captures->places.data[AG_ASSET_INDEX(handle)].is_marked = true;
}

/* An instance forgets its last capture when nothing shows that, unless it is all that there is to copy. */
static void settle_last_captures(ag_simulation *simulation, ag_roster *roster) {
    for (int row = 0; row < roster->instances.count; row++) {
        ag_instance_state *root = &roster->instances.data[row];
        if (!root->capture.id)
            continue;
        bool *is_marked = &simulation->captures.places.data[AG_ASSET_INDEX(root->capture)].is_marked;
        *is_marked |= root->stage == AG_PLAYING && !root->stopped && ag_shows_figure(&root->pose) &&
                      !ag_loan_of(simulation, root);
        if (!*is_marked)
            root->capture.id = 0;
    }
}

static void sweep_captures(ag_world *world) {
    ag_simulation *simulation = &world->simulation;
    AG_EACH_EFFECT(loaded, world) {
        if (!(loaded->state.abilities & AG_CAN_CAPTURE))
            continue;
        ag_visit_shown(&loaded->state, simulation, mark_capture, &simulation->captures);
        settle_last_captures(simulation, loaded->state.rosters);
    }
    ag_sweep_captures(&simulation->captures);
}

static void mark_asset(void *store, ag_asset handle) {
    ag_store_mark(store, handle);
}

void ag_sweep_assets(ag_world *world) {
    if (world->store->lingering == 0)
        return;
    AG_EACH_EFFECT(loaded, world) {
        ag_visit_shown(&loaded->state, &world->simulation, mark_asset, world->store);
    }
    for (int i = 0; i < world->simulation.captures.all.count; i++)
        ag_visit_captured(&world->simulation.captures.all.data[i], mark_asset, world->store);
    ag_store_sweep(world->store);
}

static void refuse_figure(ag_world *world, ag_figure_fault fault) {
    char why[160];
    if (fault.part)
        snprintf(why, sizeof why, "%s %d %s", fault.part, fault.index, fault.why);
    ag_refuse(world, AG_COMPLAINT_POSE, "ag_set_figure", fault.part ? why : fault.why);
}

void ag_end_loans(ag_world *world) {
    ag_simulation *simulation = &world->simulation;
    for (int i = 0; i < simulation->loans.count; i++)
        if (simulation->loans.data[i].fault.why)
            refuse_figure(world, simulation->loans.data[i].fault);
    if (simulation->captures.all.count > 0)
        sweep_captures(world);
    simulation->loans.count = 0;
    ag_arena_free(&world->figures_of_takes);
    ag_sweep_assets(world);
}
