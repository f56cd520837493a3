/* How much of a picture's edge is transparent, so that renderers need not fill it. */
#pragma once

#include "base/word.h"

#include <afterglow/assets.h>

#define AG_BORDER_SETS 1024
#define AG_BORDER_WAYS 4

/* Measuring reads pixels, and every ghost needs a border, so answers are kept by texture version and rectangle. */
typedef struct ag_border_cache {
    struct ag_cached_border {
        uint64_t uv;
        uint32_t version, border;
    } sets[AG_BORDER_SETS][AG_BORDER_WAYS]; /* newest first; a set is one cache line */
} ag_border_cache;

/* ag_sprite.border, for the two halves of each ag_sprite.uv in one texture. Zero if its pixels are not known. */
void ag_find_borders(ag_border_cache *cache, const ag_asset_info *info, const ag_word *top_lefts,
                     const ag_word *bottom_rights, ag_word *borders, int count);
