#include "draw/strips.h"

#include "base/float3.h"
#include "draw/records.h"

#include <math.h>

#define MOST_REPEATS 1e6f
#define SHARP 0.0f /* the cosine of a turn past which a joint is bevelled, since a mitre would spike */

typedef struct joining {
    ag_strips *strips;
    ag_memory *memory;
    const ag_view *view;
    const ag_kernels *kernels;
    int form;
    bool is_3d;
    float handedness;
} joining;

/* Each store runs a word into the next field, which is written after it. */
static inline ag_vertex *add_pair(ag_vertex *pair, const ag_knot *knot, ag_float3 top, ag_float3 bottom, float u) {
    ag_float3 paint = ag_load4(&knot->paint), params = ag_load4(knot->params);
    for (int side = 0; side < 2; side++) {
        ag_store4(&pair[side], side ? bottom : top);
        pair[side].uv[0] = u;
        pair[side].uv[1] = (float)side;
        ag_store4((char *)&pair[side] + offsetof(ag_vertex, paint), paint);
        ag_store4(pair[side].params, params);
    }
    return pair + 2;
}

static inline ag_vertex *add_across(ag_vertex *pair, const ag_knot *knot, ag_float3 side, float u) {
    ag_float3 centre = ag_load4(knot->position);
    return add_pair(pair, knot, ag_along3(centre, side, knot->half_width), ag_along3(centre, side, -knot->half_width),
                    u);
}

static inline ag_vertex *add_joint(ag_vertex *pair, const ag_knot *knot, ag_float3 before, ag_float3 after, float u) {
    float cosine = ag_dot3(before, after);
    if (cosine < SHARP)
        return add_across(add_across(pair, knot, before, u), knot, after, u);
    /* At an end one side is zero, and this gives the other. */
    return add_across(pair, knot, ag_scaled3(ag_add3(before, after), 1 / (1 + cosine)), u);
}

/* Returns how many pairs it wrote. */
static int add_vertices(const joining *j, const ag_ribbon_point *head, ag_knot *chain, int count, ag_vertex *first) {
    static const float above[4] = {0, 0, 1, 0};
    bool is_sword = j->form == AG_FORM_SWORD;
    float length = ag_measure_chain(chain, count, is_sword, j->is_3d ? j->view->eye : above, j->handedness);
    float repeat = head->tile > 0 ? AG_MAX(head->tile, length / MOST_REPEATS) : length;
    float scroll = head->scroll, distance = 0;
    ag_vertex *end = first;
    ag_float3 before = ag_make3(0, 0, 0);
    for (const ag_knot *knot = chain; knot < chain + count; knot++) {
        float u = (repeat > 0 ? distance / repeat : 0) - scroll;
        ag_float3 tip = ag_load4(knot->tip);
        end = is_sword ? add_pair(end, knot, tip, ag_load4(knot->position), u) : add_joint(end, knot, before, tip, u);
        before = tip;
        distance += knot->length;
    }
    return (int)(end - first) / 2;
}

/* Also finds the chain's centre. */
static bool is_in_view(const joining *j, const ag_knot *chain, int count, float centre[3]) {
    ag_float3 low = ag_load4(chain->position), high = low;
    float widest = 0, square = 0;
    for (const ag_knot *knot = chain; knot < chain + count; knot++) {
        ag_float3 position = ag_load4(knot->position),
                  other = ag_load4(j->form == AG_FORM_SWORD ? knot->tip : knot->position);
        widest = AG_MAX(widest, knot->half_width);
        low = ag_min3(low, ag_min3(position, other));
        high = ag_max3(high, ag_max3(position, other));
    }
    ag_word words[4][AG_WIDEST];
    ag_operand quad[5];
    for (int i = 0; i < 3; i++) {
        centre[i] = (ag_at3(low, i) + ag_at3(high, i)) / 2;
        square += (ag_at3(high, i) - centre[i]) * (ag_at3(high, i) - centre[i]);
        quad[i + 2] = ag_spread(words[i + 1], (ag_word){.real = centre[i]});
    }
    /* With room for rounded corners and mitres. */
    quad[0] = quad[1] = ag_spread(words[0], (ag_word){.real = 1.5f * (sqrtf(square) + widest) / AG_HALF_DIAGONAL});
    uint32_t seen = 1;
    if (j->view->has_camera)
        j->kernels->cull(quad, &j->view->frustum, &seen, 1);
    return seen;
}

static bool add_strip(const joining *j, const ag_sort_entry *entries, int count) {
    ag_strips *strips = j->strips;
    if (!AG_RESERVE(j->memory, strips->chain, count + AG_CHAIN_SLACK))
        return false;
    const ag_ribbon_point *head = &strips->points.data[entries[count - 1].index];
    ag_strip strip = {.first = strips->vertices.count, .order = head->order};
    ag_knot *chain = strips->chain.data + 1;
    count = ag_trim_chain(chain, strips->points.data, entries, count);
    if (count < 2 || !is_in_view(j, chain, count, strip.centre))
        return true;
    if (j->form != AG_FORM_BEAM) {
        if (!AG_RESERVE_RAW(j->memory, strips->rounded, count * AG_MOST_PIECES + AG_CHAIN_SLACK))
            return false;
        count = ag_round_chain(strips->rounded.data + 1, chain, count, j->form == AG_FORM_SWORD);
        chain = strips->rounded.data + 1;
    }
    if (!AG_RESERVE_RAW(j->memory, strips->vertices, strip.first + 4 * count) ||
        !AG_RESERVE(j->memory, strips->all, strips->all.count + 1))
        return false;
    strip.pairs = add_vertices(j, head, chain, count, strips->vertices.data + strip.first);
    strips->vertices.count += 2 * strip.pairs;
    strips->all.data[strips->all.count++] = strip;
    return true;
}

bool ag_add_strips(ag_strips *strips, ag_work *work, const ag_view *view) {
    ag_sim *sim = work->sim;
    joining j = {strips,
                 sim->memory,
                 view,
                 sim->machines->kernels,
                 ag_choice(work->element, AG_FORM),
                 work->effect->dimensions == 3,
                 copysignf(1, sim->to_game[1])};
    int count = work->element->pool.count;
    if (!AG_RESERVE_RAW(j.memory, strips->points, count) || !AG_RESERVE(j.memory, strips->sorted, count))
        return false;
    count = ag_write_records(work, NULL, (ag_sink[AG_SINK_COUNT]){AG_SINK(strips->points.data, AG_LOOK_RECORD)});
    for (int i = 0; i < count; i++) {
        const ag_ribbon_point *point = &strips->points.data[i];
        /* An instance's own chains follow one another in time, so only those behind particles need sorting apart. */
        strips->sorted.data[i] = (ag_sort_entry){
            (uint64_t)point->owner << 32 | (work->element->parent ? point->chain : 0), (int)point->chain, i};
    }
    strips->sorted.count = count;
    if (!ag_sort(j.memory, &strips->sorted, &strips->spare))
        return false;
    const ag_sort_entry *entries = strips->sorted.data;
    for (int first = 0, end = 1; first < count; end++) {
        if (end < count) { /* a chain's points lie far apart */
            AG_PREFETCH(&strips->points.data[entries[end].index]);
            AG_PREFETCH(strips->points.data[entries[end].index].params + 3);
        }
        if (end < count && entries[end].key == entries[first].key && entries[end].source == entries[first].source)
            continue;
        if (!add_strip(&j, entries + first, end - first))
            return false;
        first = end;
    }
    return true;
}

void ag_strips_free(ag_strips *strips, ag_memory *memory) {
    ag_free(memory, strips->vertices.data);
    ag_free(memory, strips->all.data);
    ag_free(memory, strips->points.data);
    ag_free(memory, strips->chain.data);
    ag_free(memory, strips->rounded.data);
    ag_free(memory, strips->sorted.data);
    ag_free(memory, strips->spare.data);
}
