#include "draw/finishes.h"

#include <string.h>

#define MIXED_WORDS ((int)AG_WORD_OF(ag_finish, next_share)) /* strips have no flipbook */

static void mix_floats(void *to, const void *from, const void *towards, int count, float share) {
    const float *a = from, *b = towards;
    for (int i = 0; i < count; i++)
        ((float *)to)[i] = a[i] + (b[i] - a[i]) * share;
}

bool ag_pad_finishes(ag_finishes *finishes, ag_memory *memory, int end) {
    int had = finishes->of_vertices.count;
    if (!AG_RESERVE_RAW(memory, finishes->of_vertices, end))
        return false;
    if (end > had)
        memset(finishes->of_vertices.data + had, 0, (size_t)(end - had) * sizeof(ag_finish));
    finishes->of_vertices.count = end;
    return true;
}

bool ag_number_points(ag_finishes *finishes, ag_memory *memory, ag_ribbon_point *points, const int *older, int newest,
                      int count) {
    if (!AG_RESERVE_RAW(memory, finishes->stations, count))
        return false;
    int number = 0;
    for (int point = newest; point >= 0; point = older[point], number++) {
        AG_ASSERT(number < count);
        float *params = points[point].params;
        finishes->stations.data[number] = (ag_station){{params[0], params[1], params[2], params[3]}, point};
        params[0] = (float)number;
    }
    finishes->stations.count = number;
    return true;
}

bool ag_finish_chain(ag_finishes *finishes, ag_memory *memory, ag_vertex *vertices, int first, int end) {
    if (!ag_pad_finishes(finishes, memory, end))
        return false;
    int last = finishes->stations.count - 1;
    for (int i = first; i < end; i++) {
        float *params = vertices[i].params, place = params[0] > 0 ? AG_MIN(params[0], (float)last) : 0;
        int number = AG_MIN((int)place, last);
        const ag_station *from = &finishes->stations.data[number], *to = from + (number < last);
        const ag_finish *ends = finishes->of_points.data;
        mix_floats(params, from->params, to->params, 4, place - (float)number);
        mix_floats(&finishes->of_vertices.data[i], &ends[from->point], &ends[to->point], MIXED_WORDS,
                   place - (float)number);
    }
    return true;
}

bool ag_finish_alike(ag_finishes *finishes, ag_memory *memory, int first, int end, const ag_finish *finish) {
    if (!ag_pad_finishes(finishes, memory, end))
        return false;
    for (int i = first; i < end; i++)
        finishes->of_vertices.data[i] = *finish;
    return true;
}
