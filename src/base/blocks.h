/* Reusable blocks of memory, named by number so that state holds no pointers. 0 is none. */
#ifndef AG_BASE_BLOCKS_H
#define AG_BASE_BLOCKS_H

#include "base/memory.h"

#define AG_BLOCK_GRADES 31

typedef struct ag_block {
    void *data;
    int grade; /* its size is 2 to this power */
    int next_free;
    int size; /* as asked for; 0 while free */
} ag_block;

typedef struct ag_blocks {
    ag_memory *memory;
    AG_ARRAY(ag_block) all;
    int free[AG_BLOCK_GRADES];
} ag_blocks;

/* Not zeroed. Returns 0 if memory runs out. */
int ag_block_take(ag_blocks *blocks, int size);
void ag_block_give(ag_blocks *blocks, int block);
void ag_blocks_free(ag_blocks *blocks);

static inline void *ag_block_data(const ag_blocks *blocks, int block) {
    return blocks->all.data[block - 1].data;
}

/* For restoring: makes a block able to hold `size` bytes, keeping what it has. Then set each block's `size`, and
 * relink. */
bool ag_block_reserve(ag_blocks *blocks, int block, int size);
void ag_blocks_relink(ag_blocks *blocks);

#endif
