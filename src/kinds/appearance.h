/* How items look: the formulas for their records in the draw list. */
#pragma once

#include "kinds/basis.h"

/* What a kind says of its item, before the parameters that all kinds share. */
typedef struct ag_appearance {
    ag_basis basis; /* its `position` is where the pivot goes */
    ag_basis lead;  /* of a copy's first part; for that part itself, the same as `basis` */
    ag_term is_later_part;
    ag_vec size, pivot;
    ag_vec velocity, heading; /* `heading` is along the velocity, and stays at rest */
    ag_term uv[2], border, rotated, texture, mesh;
    ag_term next_uv[2], next_share; /* of the frame that it is fading into */
    ag_term is_figure;              /* it has no corner, so its origin snaps */
    bool pixelated;                 /* the texture asks for `"filter": "pixel"` */
    ag_term order;
    ag_term visible, opacity;
} ag_appearance;

static inline bool ag_is_aligned(const ag_builder *builder) {
    return ag_choice(builder->element, AG_ALIGN) || builder->params[AG_STRETCH].written ||
           ag_choice(builder->element, AG_FACE_OUTWARD);
}

/* Whether an aligned item keeps its +y up, as cards that stand in a circle do. Others keep their +z. */
static inline bool ag_stays_upright(const ag_builder *builder) {
    return builder->is_3d && ag_choice(builder->element, AG_FACE_OUTWARD);
}

static inline bool ag_is_reshaped(const ag_builder *builder) {
    const ag_param *params = builder->params;
    return params[AG_SCALE].written || params[AG_ROTATION].written || params[AG_SPIN].written ||
           params[AG_ANGLES].written;
}

/* Fills in builder->drawn for sprites and meshes. */
void ag_build_sprites(ag_builder *builder, const ag_appearance *appearance);

/* For ribbons and rings, which share these parts: ag_paint's three words, and the layer, visibility and run. */
void ag_build_paint(ag_builder *builder, const ag_appearance *appearance, ag_term *words);
void ag_build_layer(ag_builder *builder, const ag_appearance *appearance);

/* How far `uv_offset` and `uv_scroll` have moved the picture, from 0 to 1. */
ag_vec ag_scrolled(ag_builder *builder);

/* Of any length. */
ag_vec ag_way_to_eye(ag_graph *graph, ag_vec position);

void ag_put_in_game(const ag_builder *builder, ag_measure measure, ag_vec vector, ag_term *words);

static inline uint32_t ag_pack_uv(float u, float v) {
    return (uint32_t)(int)(u * 65535 + 0.5f) | (uint32_t)(int)(v * 65535 + 0.5f) << 16;
}

/* A colour's bytes, turned by the instance's hue. */
ag_term ag_in_hue(const ag_builder *builder, ag_term bytes);
