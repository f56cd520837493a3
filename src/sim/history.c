#include "sim/history.h"

#include "base/compiler.h"

#include <string.h>

#define MAX_BYTES (1 << 26)
#define FEW_SAMPLES 256 /* a ring for no more is not worth shrinking */

typedef struct ring {
    int capacity, first, count;
    int most_parts;
    ag_ticks earliest, latest; /* the times of the first and last samples, which then need not be in the cache */
} ring;

static int sample_size(int parts) {
    return (int)(sizeof(ag_sample) + ((size_t)parts * sizeof(ag_pose) + 7) / 8 * 8);
}

static ag_sample *sample_at(ring *history, int index) {
    AG_ASSERT(index >= 0 && index < history->capacity);
    int place = history->first + index;
    place -= place >= history->capacity ? history->capacity : 0;
    return (ag_sample *)((char *)(history + 1) + (size_t)place * (size_t)sample_size(history->most_parts));
}

static bool resize(ag_blocks *blocks, int *block, int samples, int parts) {
    int size = 1024;
    while (size < MAX_BYTES && (size - (int)sizeof(ring)) / sample_size(parts) < samples)
        size *= 2;
    int capacity = (size - (int)sizeof(ring)) / sample_size(parts);
    int grown = capacity >= samples ? ag_block_alloc(blocks, size) : 0;
    if (!grown)
        return false;
    AG_ASSERT(parts >= 1 && capacity >= samples);
    ring *to = ag_block_data(blocks, grown), *from = *block ? ag_block_data(blocks, *block) : NULL;
    *to = (ring){.capacity = capacity, .most_parts = parts, .earliest = from ? from->earliest : 0};
    for (; from && to->count < from->count; to->count++)
        memcpy(sample_at(to, to->count), sample_at(from, to->count), (size_t)sample_size(from->most_parts));
    ag_block_free(blocks, *block);
    *block = grown;
    return true;
}

static bool shows(const ag_sample *sample, const ag_pose *parts, int part_count) {
    for (int i = 0; i < part_count && sample->part_count == part_count; i++)
        if (memcmp(&sample->parts[i], &parts[i], offsetof(ag_pose, rotated) + sizeof parts->rotated) != 0)
            return false;
    return sample->part_count == part_count;
}

/* The newest sample is not needed if it adds nothing between its neighbours, as while standing or in a pause. */
static void drop_needless(ring *history, ag_ticks time, ag_link *link, const ag_pose *parts, int part_count) {
    if (history->count < 2)
        return;
    const ag_sample *newest = sample_at(history, history->count - 1), *before = sample_at(history, history->count - 2);
    if (newest->time == time && before->time == time) {
        history->count--;
    } else if (*link != AG_LINK_NONE && newest->link != AG_LINK_NONE && shows(newest, parts, part_count) &&
               shows(before, parts, part_count)) {
        *link = (ag_link)newest->link;
        history->count--;
    }
}

bool ag_history_add(ag_blocks *blocks, int *block, ag_ticks time, ag_link link, const ag_pose *parts, int part_count,
                    ag_ticks needed) {
    if (!*block && !resize(blocks, block, 2, part_count))
        return false;
    ring *history = ag_block_data(blocks, *block);
    /* A clock that a binding moves can reach back before what is recorded. */
    if (history->count > 0)
        time = AG_MAX(time, history->latest);
    /* Only when it is full, since the oldest samples have long left the cache. */
    bool is_full = history->count == history->capacity;
    while (is_full && history->count > 1 && sample_at(history, 1)->time <= needed) {
        history->first = history->first + 1 == history->capacity ? 0 : history->first + 1;
        history->count--;
        history->earliest = sample_at(history, 0)->time;
    }
    drop_needless(history, time, &link, parts, part_count);
    bool is_sparse = is_full && history->capacity > FEW_SAMPLES && history->count < history->capacity / 8;
    if (is_sparse || history->count == history->capacity || part_count > history->most_parts) {
        if (!resize(blocks, block, history->count + 1, AG_MAX(part_count, history->most_parts)))
            return false;
        history = ag_block_data(blocks, *block);
    }
    if (history->count > 0)
        sample_at(history, history->count - 1)->superseded = sample_at(history, history->count - 1)->time == time;
    AG_ASSERT(history->count < history->capacity && part_count <= history->most_parts);
    ag_sample *sample = sample_at(history, history->count++);
    sample->time = history->latest = time;
    history->earliest = history->count == 1 ? time : history->earliest;
    sample->link = (uint8_t)link;
    sample->superseded = false;
    sample->part_count = part_count;
    memcpy(sample->parts, parts, (size_t)part_count * sizeof *parts);
    return true;
}

ag_ticks ag_history_end(const ag_blocks *blocks, int block) {
    return ((const ring *)ag_block_data(blocks, block))->latest;
}

/* Where a time between the earliest and the latest should be, since frames are mostly even. */
static int likely_index(const ring *history, ag_ticks time) {
    return (int)((double)(time - history->earliest) / (double)(history->latest - history->earliest) *
                     (history->count - 1) +
                 1e-3);
}

void ag_history_prefetch(const ag_blocks *blocks, int block, ag_ticks time) {
    ring *history = ag_block_data(blocks, block);
    if (time < history->earliest)
        return;
    const char *sample =
        (char *)sample_at(history, time < history->latest ? likely_index(history, time) : history->count - 1);
    AG_PREFETCH(sample);
    AG_PREFETCH(sample + sample_size(1) / 2);
    AG_PREFETCH(sample + sample_size(1) - 1);
}

const ag_sample *ag_history_find(const ag_blocks *blocks, int block, ag_ticks time, const ag_sample **next) {
    ring *history = ag_block_data(blocks, block);
    AG_ASSERT(history->count > 0 && history->earliest <= history->latest);
    int low = 0, high = history->count - 1;
    *next = NULL;
    if (time < history->earliest || time >= history->latest)
        return time == history->latest ? sample_at(history, high) : NULL;
    /* The first two tries go where the time should be, since each costs a cache miss. */
    int middle = likely_index(history, time);
    for (int tries = 0; high - low > 1; tries++) {
        middle = AG_MIN(AG_MAX(middle, low + 1), high - 1);
        const ag_sample *tried = sample_at(history, middle);
        if (tried->time == time && !tried->superseded)
            return tried;
        bool later = tried->time > time;
        *(later ? &high : &low) = middle;
        middle = tries > 0 ? (low + high) / 2 : later ? middle - 1 : middle + 1;
    }
    *next = sample_at(history, high);
    const ag_sample *found = sample_at(history, low);
    return (*next)->link == AG_LINK_NONE && found->time != time ? NULL : found;
}
