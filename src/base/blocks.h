/* Reusable blocks of memory, named by number so that state holds no pointers. 0 is none. */
#pragma once

#include "base/memory.h"

#define AG_BLOCK_GRADES 31

typedef struct ag_block {
    void *data;
    int grade; /* it holds 2 to this power; 0 with no `data` */
    int next_free;
    int size; /* as asked for; 0 while free */
} ag_block;

/* State whose size varies by instance, such as a pose history, lives here. A freed block keeps its page for the next
 * owner, so steady play allocates nothing. */
typedef struct ag_blocks {
    ag_memory *memory;
    AG_ARRAY(ag_block) all;
    int free[AG_BLOCK_GRADES]; /* the first free block of each grade; grade 0 lists those with no page */
    int held[AG_BLOCK_GRADES], in_use[AG_BLOCK_GRADES], peak[AG_BLOCK_GRADES]; /* how many of each grade */
} ag_blocks;

/* Not zeroed. Returns 0 if memory runs out. */
int ag_block_alloc(ag_blocks *blocks, int size);
void ag_block_free(ag_blocks *blocks, int block);
void ag_blocks_free(ag_blocks *blocks);

static inline void *ag_block_data(const ag_blocks *blocks, int block) {
    AG_ASSERT(block > 0 && block <= blocks->all.count && blocks->all.data[block - 1].size > 0);
    return blocks->all.data[block - 1].data;
}

static inline int ag_block_size(const ag_blocks *blocks, int block) {
    AG_ASSERT(block > 0 && block <= blocks->all.count);
    return blocks->all.data[block - 1].size;
}

int ag_block_grade(int size);
bool ag_any_blocks(const ag_blocks *blocks);

/* Makes sure that so many of each grade can be allocated without fail: now, or else after ag_blocks_empty. */
bool ag_blocks_reserve(ag_blocks *blocks, const int counts[AG_BLOCK_GRADES], bool once_emptied);

/* Frees every block, and keeps the pages. */
void ag_blocks_empty(ag_blocks *blocks);
void ag_blocks_trim(ag_blocks *blocks);
