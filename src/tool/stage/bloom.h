/* Spreads the light that is past white, through a chain of ever smaller pictures. */
#pragma once

#include "stage/pass.h"

#define MAX_BLOOM_LEVELS 12

typedef struct bloom {
    unsigned program;
    canvas levels[MAX_BLOOM_LEVELS];
} bloom;

bool bloom_open(bloom *chain, ag_error *error);
void bloom_close(bloom *chain);

/* Returns the spread light, at half the size; NULL if OpenGL has no room for it. */
const canvas *bloom_spread(bloom *chain, const canvas *light);
