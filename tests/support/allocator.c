#include "support.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    test_allocator *allocator = user;
    if (++allocator->calls == allocator->fail_at) {
        allocator->failed = true;
        return NULL;
    }
    void *memory = malloc(size);
    allocator->live += memory != NULL;
    return memory;
}

static void release(void *user, void *memory) {
    test_allocator *allocator = user;
    allocator->live -= memory != NULL;
    free(memory);
}

ag_allocator test_allocator_hook(test_allocator *allocator) {
    return (ag_allocator){allocate, release, allocator};
}
