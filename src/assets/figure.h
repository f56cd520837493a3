/* Checks a figure that the game has lent, against the limits and the store. */
#pragma once

#include "assets/store.h"

typedef struct ag_figure_fault {
    const char *why;  /* NULL if nothing is wrong */
    const char *part; /* "mesh", "bone" or "batch", if one of those is to blame */
    int index;
} ag_figure_fault;

/* If nothing is wrong with it, also finds a box around it. */
ag_figure_fault ag_check_figure(const ag_store *store, const ag_figure *figure, ag_box *box);

/* A mesh may be replaced by one with more bones than a capture has. Those move nothing. */
const float *ag_bone_or_none(const ag_figure *figure, int bone);

/* Around a figure's meshes as they are now, which need not be as they were checked. */
ag_box ag_measure_meshes(const ag_store *store, const ag_figure *figure);
