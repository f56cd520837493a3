/* Counted, zeroed, cache-line-aligned memory from the game's allocator. */
#ifndef AG_BASE_MEMORY_H
#define AG_BASE_MEMORY_H

#include <afterglow/types.h>

#define AG_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define AG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define AG_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct ag_memory {
    ag_allocator allocator;
    size_t bytes;
    uint64_t allocations;
} ag_memory;

/* A zeroed `allocator` stands for malloc and free. */
ag_memory ag_memory_make(ag_allocator allocator);
void *ag_alloc(ag_memory *memory, size_t size);
void *ag_alloc_raw(ag_memory *memory, size_t size); /* not zeroed */
void ag_free(ag_memory *memory, const void *block);

/* Keeps the content and zeroes the rest. On failure returns NULL and leaves the block. */
void *ag_resize(ag_memory *memory, void *block, size_t size);
char *ag_copy_text(ag_memory *memory, const char *text);

#define AG_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *data;                                                                                                    \
        int count, capacity;                                                                                           \
    }

/* `data` is the address of the array's pointer. Keeps `kept` items, or with -1, all, and zeroes the new ones. */
bool ag_grow(ag_memory *memory, void *data, int *capacity, int wanted, size_t item_size, int kept);

/* Makes room for `wanted` items in all; false if memory runs out. */
#define AG_RESERVE(memory, array, wanted)                                                                              \
    ((wanted) <= (array).capacity ||                                                                                   \
     ag_grow(memory, &(array).data, &(array).capacity, wanted, sizeof *(array).data, -1))

/* The same, but keeps only `count` items and touches no others, so that a large array grows without a hitch. */
#define AG_RESERVE_RAW(memory, array, wanted)                                                                          \
    ((wanted) <= (array).capacity ||                                                                                   \
     ag_grow(memory, &(array).data, &(array).capacity, wanted, sizeof *(array).data, (array).count))

/* The address of a new last item, not zeroed, or NULL. */
#define AG_PUSH(memory, array) (AG_RESERVE(memory, array, (array).count + 1) ? &(array).data[(array).count++] : NULL)

/* Many small zeroed blocks that are freed together. */
typedef struct ag_arena {
    ag_memory *memory;
    char *page;
    size_t used, size;
} ag_arena;

void *ag_arena_alloc(ag_arena *arena, size_t size);
char *ag_arena_text(ag_arena *arena, const char *text);
void ag_arena_free(ag_arena *arena);

#endif
