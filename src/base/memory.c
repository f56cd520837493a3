#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    ARENA_ALIGNMENT = 16,
    ARENA_PAGE = 16384
};

/* Sits just before each block. */
typedef struct header {
    void *start;
    size_t size;
} header;

static void *system_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void system_release(void *user, void *block) {
    (void)user;
    free(block);
}

ag_memory ag_memory_make(ag_allocator allocator) {
    if (!allocator.allocate || !allocator.release)
        allocator = (ag_allocator){system_allocate, system_release, NULL};
    return (ag_memory){.allocator = allocator};
}

void *ag_alloc_raw(ag_memory *memory, size_t size) {
    if (size > SIZE_MAX / 2)
        return NULL;
    char *start = memory->allocator.allocate(memory->allocator.user, size + sizeof(header) + ALIGNMENT);
    if (!start)
        return NULL;
    char *block = start + sizeof(header);
    block += ALIGNMENT - (uintptr_t)block % ALIGNMENT;
    ((header *)block)[-1] = (header){start, size};
    memory->bytes += size;
    memory->allocations++;
    return block;
}

void *ag_alloc(ag_memory *memory, size_t size) {
    void *block = ag_alloc_raw(memory, size);
    return block ? memset(block, 0, size) : NULL;
}

void ag_free(ag_memory *memory, const void *block) {
    if (!block)
        return;
    header found = ((const header *)block)[-1];
    memory->bytes -= found.size;
    memory->allocator.release(memory->allocator.user, found.start);
}

void *ag_resize(ag_memory *memory, void *block, size_t size) {
    void *resized = ag_alloc(memory, size);
    if (resized && block) {
        memcpy(resized, block, AG_MIN(size, ((header *)block)[-1].size));
        ag_free(memory, block);
    }
    return resized;
}

char *ag_copy_text(ag_memory *memory, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = ag_alloc(memory, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool ag_grow(ag_memory *memory, void *data, int *capacity, int wanted, size_t item_size, int kept) {
    if (wanted > INT_MAX / 2 || (size_t)wanted > SIZE_MAX / 4 / item_size)
        return false;
    int grown = AG_MAX(wanted + wanted / 2, 8);
    void *old;
    memcpy(&old, data, sizeof old);
    void *block =
        kept < 0 ? ag_resize(memory, old, (size_t)grown * item_size) : ag_alloc_raw(memory, (size_t)grown * item_size);
    if (!block)
        return false;
    if (kept >= 0 && old) {
        memcpy(block, old, (size_t)kept * item_size);
        ag_free(memory, old);
    }
    memcpy(data, &block, sizeof block);
    *capacity = grown;
    return true;
}

void *ag_arena_alloc(ag_arena *arena, size_t size) {
    size = (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (!arena->page || size > arena->size - arena->used) {
        size_t page_size = AG_MAX(size + ARENA_ALIGNMENT, ARENA_PAGE);
        char *page = ag_alloc(arena->memory, page_size);
        if (!page)
            return NULL;
        /* Each page starts with a link to the one before. */
        memcpy(page, &arena->page, sizeof arena->page);
        *arena = (ag_arena){arena->memory, page, ARENA_ALIGNMENT, page_size};
    }
    arena->used += size;
    return arena->page + arena->used - size;
}

char *ag_arena_text(ag_arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = ag_arena_alloc(arena, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void ag_arena_free(ag_arena *arena) {
    while (arena->page) {
        char *page = arena->page;
        memcpy(&arena->page, page, sizeof arena->page);
        ag_free(arena->memory, page);
    }
}
