#include "base/blocks.h"

#include <string.h>

int ag_block_grade(int size) {
    return ag_page_grade((size_t)AG_MIN(AG_MAX(size, 0), 1 << (AG_BLOCK_GRADES - 1)));
}

static void link_free(ag_blocks *blocks, int block) {
    ag_block *entry = &blocks->all.data[block - 1];
    entry->size = 0;
    entry->next_free = blocks->free[entry->grade];
    blocks->free[entry->grade] = block;
}

static int unlink_free(ag_blocks *blocks, int grade) {
    int block = blocks->free[grade];
    AG_ASSERT(block > 0 && blocks->all.data[block - 1].size == 0 && blocks->all.data[block - 1].grade == grade);
    blocks->free[grade] = blocks->all.data[block - 1].next_free;
    return block;
}

static bool add_free(ag_blocks *blocks, int grade) {
    if (!blocks->free[0] && !AG_RESERVE(blocks->memory, blocks->all, blocks->all.count + 1))
        return false;
    void *data = ag_alloc_page(blocks->memory, (size_t)1 << grade);
    if (!data)
        return false;
    int block = blocks->free[0] ? unlink_free(blocks, 0) : ++blocks->all.count;
    blocks->all.data[block - 1] = (ag_block){.data = data, .grade = grade};
    blocks->held[grade]++;
    link_free(blocks, block);
    return true;
}

int ag_block_alloc(ag_blocks *blocks, int size) {
    int grade = ag_block_grade(size);
    AG_ASSERT(size > 0 && size <= 1 << grade);
    if (!blocks->free[grade] && !add_free(blocks, grade))
        return 0;
    int block = unlink_free(blocks, grade);
    blocks->all.data[block - 1].size = size;
    blocks->in_use[grade]++;
    AG_ASSERT(blocks->in_use[grade] <= blocks->held[grade]);
    blocks->peak[grade] = AG_MAX(blocks->peak[grade], blocks->in_use[grade]);
    return block;
}

void ag_block_free(ag_blocks *blocks, int block) {
    if (!block)
        return;
    AG_ASSERT(ag_block_size(blocks, block) > 0); /* or it is free already */
    blocks->in_use[blocks->all.data[block - 1].grade]--;
    link_free(blocks, block);
}

bool ag_any_blocks(const ag_blocks *blocks) {
    int any = 0;
    for (int grade = 0; grade < AG_BLOCK_GRADES; grade++)
        any |= blocks->in_use[grade];
    return any != 0;
}

bool ag_blocks_reserve(ag_blocks *blocks, const int counts[AG_BLOCK_GRADES], bool once_emptied) {
    for (int grade = 0; grade < AG_BLOCK_GRADES; grade++)
        while (blocks->held[grade] - (once_emptied ? 0 : blocks->in_use[grade]) < counts[grade])
            if (!add_free(blocks, grade))
                return false;
    return true;
}

void ag_blocks_empty(ag_blocks *blocks) {
    memset(blocks->free, 0, sizeof blocks->free);
    memset(blocks->in_use, 0, sizeof blocks->in_use);
    for (int block = blocks->all.count; block > 0; block--)
        link_free(blocks, block);
}

/* The highest numbers go, and the lowest are used first, so that the table shrinks as well. */
void ag_blocks_trim(ag_blocks *blocks) {
    int kept[AG_BLOCK_GRADES];
    for (int grade = 0; grade < AG_BLOCK_GRADES; grade++)
        kept[grade] = ag_worth_keeping(blocks->memory, &blocks->peak[grade], blocks->in_use[grade]);
    memset(blocks->free, 0, sizeof blocks->free);
    for (int block = blocks->all.count; block > 0; block--) {
        ag_block *entry = &blocks->all.data[block - 1];
        if (entry->size)
            continue;
        if (blocks->held[entry->grade] > 2 * kept[entry->grade] && ag_is_too_large(blocks->memory, entry->data, 0)) {
            blocks->held[entry->grade]--;
            ag_free(blocks->memory, entry->data);
            *entry = (ag_block){0};
        }
        if (!entry->data && block == blocks->all.count)
            blocks->all.count--;
        else
            link_free(blocks, block);
    }
    AG_TRIM(blocks->memory, blocks->all, blocks->all.count);
}

void ag_blocks_free(ag_blocks *blocks) {
    for (int i = 0; i < blocks->all.count; i++)
        ag_free(blocks->memory, blocks->all.data[i].data);
    ag_free(blocks->memory, blocks->all.data);
}
