#include "base/blocks.h"

#include <string.h>

static int grade_of(int size) {
    int grade = 6;
    while (grade < AG_BLOCK_GRADES - 1 && 1 << grade < size)
        grade++;
    return grade;
}

bool ag_block_reserve(ag_blocks *blocks, int block, int size) {
    if (!AG_RESERVE(blocks->memory, blocks->all, block))
        return false;
    ag_block *entry = &blocks->all.data[block - 1];
    int grade = grade_of(size);
    if (grade > entry->grade) {
        void *data = ag_resize(blocks->memory, entry->data, (size_t)1 << grade);
        if (!data)
            return false;
        entry->data = data;
        entry->grade = grade;
    }
    blocks->all.count = AG_MAX(blocks->all.count, block);
    return true;
}

int ag_block_take(ag_blocks *blocks, int size) {
    int *free = &blocks->free[grade_of(size)];
    int block = *free ? *free : blocks->all.count + 1;
    if (!ag_block_reserve(blocks, block, size))
        return 0;
    ag_block *entry = &blocks->all.data[block - 1];
    *free = entry->next_free;
    entry->size = size;
    return block;
}

void ag_block_give(ag_blocks *blocks, int block) {
    if (!block)
        return;
    ag_block *entry = &blocks->all.data[block - 1];
    entry->size = 0;
    entry->next_free = blocks->free[entry->grade];
    blocks->free[entry->grade] = block;
}

void ag_blocks_relink(ag_blocks *blocks) {
    memset(blocks->free, 0, sizeof blocks->free);
    for (int block = blocks->all.count; block > 0; block--)
        if (!blocks->all.data[block - 1].size)
            ag_block_give(blocks, block);
}

void ag_blocks_free(ag_blocks *blocks) {
    for (int i = 0; i < blocks->all.count; i++)
        ag_free(blocks->memory, blocks->all.data[i].data);
    ag_free(blocks->memory, blocks->all.data);
}
