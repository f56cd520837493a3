/* How items look: the formulas for their records in the draw list. */
#ifndef AG_ELEMENTS_LOOK_H
#define AG_ELEMENTS_LOOK_H

#include "elements/basis.h"

/* What a kind says of its item, before the parameters that all kinds share. */
typedef struct ag_look {
    ag_basis basis; /* its `position` is where the pivot goes */
    ag_vec size, pivot;
    ag_vec velocity, heading; /* `heading` is along the velocity, and stays at rest */
    ag_node uv[2], border, rotated, texture, mesh;
    ag_node order;
    ag_node visible, opacity;
} ag_look;

static inline bool ag_is_aligned(const ag_builder *builder) {
    return ag_choice(builder->element, AG_ALIGN) || builder->params[AG_STRETCH].written;
}

/* A card or mesh with the element's own size, picture and order. */
ag_look ag_own_look(ag_builder *builder, ag_basis basis);

/* Shows the flipbook's present frame, if the element has one. */
void ag_apply_flipbook(ag_builder *builder, ag_look *look);

/* Fills in builder->look for sprites and meshes. */
void ag_build_sprites(ag_builder *builder, const ag_look *look);

/* For ribbons, which share these parts: ag_paint's three words, and the layer, visibility and run. */
void ag_build_paint(ag_builder *builder, const ag_look *look, ag_node *words);
void ag_build_layer(ag_builder *builder, const ag_look *look);
void ag_put_in_game(ag_builder *builder, ag_vec position, ag_node *words);

static inline uint32_t ag_pack_uv(float u, float v) {
    return (uint32_t)(int)(u * 65535 + 0.5f) | (uint32_t)(int)(v * 65535 + 0.5f) << 16;
}

#endif
