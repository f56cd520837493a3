#include "draw/finishes.h"

#include <string.h>

#define MIXED_WORDS ((int)AG_WORD_OF(ag_finish, next_share)) /* strips have no flipbook */

static void mix_floats(void *to, const void *from, const void *towards, int count, float share) {
    const float *a = from, *b = towards;
    for (int i = 0; i < count; i++)
        ((float *)to)[i] = a[i] + (b[i] - a[i]) * share;
}

bool ag_pad_finishes(ag_strips *strips, ag_memory *memory) {
    int had = strips->finishes.count, count = strips->vertices.count;
    if (!AG_RESERVE_RAW(memory, strips->finishes, count))
        return false;
    if (count > had)
        memset(strips->finishes.data + had, 0, (size_t)(count - had) * sizeof(ag_finish));
    strips->finishes.count = count;
    return true;
}

bool ag_number_points(ag_strips *strips, ag_memory *memory, int newest, int count) {
    if (!AG_RESERVE_RAW(memory, strips->stations, count))
        return false;
    int number = 0;
    for (int point = newest; point >= 0; point = strips->older.data[point], number++) {
        AG_ASSERT(number < count);
        float *params = strips->points.data[point].params;
        strips->stations.data[number] = (ag_station){{params[0], params[1], params[2], params[3]}, point};
        params[0] = (float)number;
    }
    strips->stations.count = number;
    return true;
}

bool ag_finish_chain(ag_strips *strips, ag_memory *memory, int first) {
    if (!ag_pad_finishes(strips, memory))
        return false;
    int last = strips->stations.count - 1;
    for (int i = first; i < strips->vertices.count; i++) {
        float *params = strips->vertices.data[i].params, place = params[0] > 0 ? AG_MIN(params[0], (float)last) : 0;
        int number = AG_MIN((int)place, last);
        const ag_station *from = &strips->stations.data[number], *to = from + (number < last);
        const ag_finish *finishes = strips->point_finishes.data;
        mix_floats(params, from->params, to->params, 4, place - (float)number);
        mix_floats(&strips->finishes.data[i], &finishes[from->point], &finishes[to->point], MIXED_WORDS,
                   place - (float)number);
    }
    return true;
}

bool ag_finish_alike(ag_strips *strips, ag_memory *memory, int first, const ag_finish *finish) {
    if (!ag_pad_finishes(strips, memory))
        return false;
    for (int i = first; i < strips->vertices.count; i++)
        strips->finishes.data[i] = *finish;
    return true;
}
