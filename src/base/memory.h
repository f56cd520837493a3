/* Counted, zeroed, cache-line-aligned memory from the game's allocator.
 *
 * What grows with play lives in pages, whose sizes are powers of two. Now and then the world trims: each owner swaps
 * a page that is far too large for one that fits. A freed page waits as a spare for the next owner who grows, and goes
 * back to the allocator if none does. So memory follows what is alive, and yet play that repeats allocates nothing. */
#pragma once

#include "base/assert.h"

#include <afterglow/types.h>

#define AG_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define AG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define AG_MAX(a, b) ((a) > (b) ? (a) : (b))

#define AG_PAGE_GRADES 48 /* a page's size is 2 to the power of its grade */

/* One world's memory: its allocator, what it holds, and its spare pages. Trimming goes by periods of a few seconds. */
typedef struct ag_memory {
    ag_allocator allocator;
    size_t bytes; /* spares included */
    uint64_t allocations;

    bool keeps_spares;
    struct ag_header *spares[AG_PAGE_GRADES]; /* the last to be freed comes first */
    size_t used;                              /* bytes in pages that have an owner */
    size_t handed_out, handed_out_earlier;    /* bytes of pages since the last trim, and before it in this period */
    bool is_pressed;                          /* during a trim: it came early, since many pages were handed out */
    double seconds;                           /* of this period */
    uint32_t period;
} ag_memory;

/* A zeroed `allocator` stands for malloc and free. */
ag_memory ag_memory_make(ag_allocator allocator);
void *ag_alloc(ag_memory *memory, size_t size);
void *ag_alloc_raw(ag_memory *memory, size_t size); /* not zeroed */
void ag_free(ag_memory *memory, const void *block);

#define AG_FREE_ALL(memory, ...)                                                                                       \
    ag_free_each(memory, (const void *[]){__VA_ARGS__}, AG_COUNT_OF(((const void *[]){__VA_ARGS__})))
void ag_free_each(ag_memory *memory, const void *const *blocks, int count);

/* At least `size` bytes, not zeroed. */
void *ag_alloc_page(ag_memory *memory, size_t size);
int ag_page_grade(size_t size); /* of the smallest page that holds so much */
size_t ag_size_of(const void *block);

/* Off at first. Turning it off gives all spares back. */
void ag_keep_spares(ag_memory *memory, bool keeps);

/* Keeps the content and zeroes the rest. On failure returns NULL and leaves the block. */
void *ag_resize(ag_memory *memory, void *block, size_t size);
void *ag_copy(ag_memory *memory, const void *data, size_t size);
char *ag_copy_text(ag_memory *memory, const char *text);

/* `capacity` follows the most that was reserved since the last trim, and may be less than the page could hold. */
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

/* ---- Trimming ---- */

/* Lets time pass, and returns whether a trim is due: at the end of a period, or sooner if many pages have been handed
 * out, since other owners may no longer need theirs. If so, trim all arrays and then call ag_end_trim. */
bool ag_begin_trim(ag_memory *memory, double seconds);
void ag_end_trim(ag_memory *memory);

/* During a trim: how much of an owner's room to keep, given its `peak` in this period and what it needs now. Starts the
 * next period's peak, if this one is over. */
int ag_worth_keeping(const ag_memory *memory, int *peak, int needed);

/* Whether `size` bytes should move out of this page, which may be NULL. Never in a world that holds little. */
bool ag_is_too_large(const ag_memory *memory, const void *page, size_t size);

void ag_trim(ag_memory *memory, void *data, int *capacity, int needed, size_t item_size);

/* Keeps the first `needed` items, which may move. Any more must be reserved again. */
#define AG_TRIM(memory, array, needed) ag_trim(memory, &(array).data, &(array).capacity, needed, sizeof *(array).data)

/* The load on working space that is cheaper to make anew than to trim. Starts zeroed. */
typedef struct ag_tide {
    int64_t highest, recent;
    uint32_t period;
} ag_tide;

/* Notes the present load. True if a whole period has stayed far below the highest, so that the space should go. */
bool ag_has_ebbed(const ag_memory *memory, ag_tide *tide, int64_t load);

/* ---- Arenas ---- */

/* Many small zeroed blocks that are freed together. */
typedef struct ag_arena {
    ag_memory *memory;
    char *page;
    size_t used, size;
} ag_arena;

void *ag_arena_alloc(ag_arena *arena, size_t size);
void *ag_arena_copy(ag_arena *arena, const void *data, size_t size);
char *ag_arena_text(ag_arena *arena, const char *text);
void ag_arena_free(ag_arena *arena);
