/* A stable sort in linear time. */
#pragma once

#include "base/memory.h"
#include "base/word.h"

typedef struct ag_sort_entry {
    uint64_t key;
    int source, index; /* the caller's */
} ag_sort_entry;

typedef AG_ARRAY(ag_sort_entry) ag_sort_list;

/* By rising key. `spare` is working space, and may trade memory with `list`. False if memory runs out. */
bool ag_sort(ag_memory *memory, ag_sort_list *list, ag_sort_list *spare);

/* Bits that rise as the number does. */
static inline uint32_t ag_sortable(float number) {
    uint32_t bits = (ag_word){.real = number + 0.0f}.bits;
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}
