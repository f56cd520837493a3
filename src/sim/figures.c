#include "sim/figures.h"

static bool is_sound(const ag_simulation *simulation, ag_loan *loan) {
    if (!loan->is_checked)
        loan->fault = ag_check_figure(simulation->store, &loan->figure, &loan->box);
    loan->is_checked = true;
    return !loan->fault.why;
}

const ag_figure *ag_figure_of(ag_simulation *simulation, const ag_instance_state *root) {
    ag_loan *loan = ag_loan_of(simulation, root);
    if (loan)
        return is_sound(simulation, loan) ? &loan->figure : NULL;
    /* Its meshes may have been replaced since. */
    const ag_figure *last =
        root->capture.id ? &simulation->captures.places.data[AG_ASSET_INDEX(root->capture)].given : NULL;
    return last && !ag_check_figure(simulation->store, last, &(ag_box){{0}, {0}}).why ? last : NULL;
}

static ag_asset capture_figure(ag_simulation *simulation, ag_instance_state *root) {
    ag_loan *loan = ag_loan_of(simulation, root);
    if (!loan)
        return root->capture;
    if (!loan->capture.id && is_sound(simulation, loan)) {
        loan->capture =
            ag_capture_figure(&simulation->captures, simulation->store, &loan->figure, &loan->box, root->capture);
        simulation->dropped_items += !loan->capture.id;
        root->capture = loan->capture;
    }
    return loan->capture;
}

bool ag_capture_pose(ag_simulation *simulation, ag_instance_state *root, ag_pose *copy, bool keeps_picture) {
    if (ag_shows_figure(copy)) {
        /* At this size, a record places points that are in the game's units and directions. */
        for (int axis = 0; axis < 2; axis++) {
            copy->size[axis] = ag_from_game(simulation->game, AG_AS_PLACE, axis, 1);
            copy->pivot[axis] = 0.5f;
        }
        copy->mesh = capture_figure(simulation, root);
        return copy->mesh.id != 0;
    }
    if (!keeps_picture || !ag_store_is_redrawn(simulation->store, copy->texture))
        return true;
    copy->texture = ag_capture_picture(&simulation->captures, copy->texture, copy->uv, simulation->now);
    copy->mesh.id = 0;
    simulation->dropped_items += !copy->texture.id;
    return copy->texture.id != 0;
}
