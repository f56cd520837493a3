#include "draw/strips.h"

#include "base/float3.h"
#include "draw/records.h"

#include <math.h>
#include <string.h>

#define MOST_PIECES 12
#define MOST_REPEATS 1e6f
#define SHARP 0.0f     /* the cosine of a turn past which a joint is bevelled, since a mitre would spike */
#define CORNER (-0.6f) /* and past which a path has a true corner, and is not rounded */

static ag_float3 load(const float at[3]) {
    return (ag_float3){{at[0], at[1], at[2]}};
}

static void store(float to[3], ag_float3 v) {
    to[0] = v.at[0];
    to[1] = v.at[1];
    to[2] = v.at[2];
}

static ag_float3 between(const float from[3], const float to[3]) {
    return ag_between3(load(from), load(to));
}

static ag_float3 unit(ag_float3 v) {
    float square = ag_dot3(v, v);
    return ag_scaled3(v, square > 1e-30f ? 1 / sqrtf(square) : 0);
}

typedef struct joining {
    ag_strips *strips;
    ag_memory *memory;
    const ag_view *view;
    const ag_kernels *kernels;
    int form;
    bool is_3d;
    float handedness;
} joining;

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

/* Two bytes at a time, each with room to overflow into. */
static uint32_t mix_bytes(uint32_t from, uint32_t to, uint32_t weight) {
    const uint32_t even = 0x00ff00ffu, half = 0x00800080u;
    uint32_t low = (from & even) * (256 - weight) + (to & even) * weight + half;
    uint32_t high = (from >> 8 & even) * (256 - weight) + (to >> 8 & even) * weight + half;
    return (low >> 8 & even) | (high & ~even);
}

static void mix_points(ag_ribbon_point *point, const ag_ribbon_point *from, const ag_ribbon_point *to, float share) {
    uint32_t paints[2][sizeof(ag_paint) / sizeof(uint32_t)];
    share = share > 0 ? AG_MIN(share, 1) : 0;
    *point = *from;
    store(point->position, ag_along3(load(from->position), between(from->position, to->position), share));
    store(point->tip, ag_along3(load(from->tip), between(from->tip, to->tip), share));
    point->half_width = mix(from->half_width, to->half_width, share);
    for (int i = 0; i < 4; i++)
        point->params[i] = mix(from->params[i], to->params[i], share);
    memcpy(paints[0], &from->paint, sizeof(ag_paint));
    memcpy(paints[1], &to->paint, sizeof(ag_paint));
    for (int i = 0; i < AG_COUNT_OF(paints[0]); i++) {
        uint32_t mixed = mix_bytes(paints[0][i], paints[1][i], (uint32_t)(share * 256 + 0.5f));
        memcpy((char *)&point->paint + (size_t)i * sizeof mixed, &mixed, sizeof mixed);
    }
}

/* Head first, without repeated points, and cut where its life runs out. Returns how many points are left. */
static int trim_chain(const joining *j, const ag_sort_entry *entries, int count) {
    ag_ribbon_point *chain = j->strips->chain.data;
    const ag_ribbon_point *points = j->strips->points.data, *newer = NULL;
    int kept = 0;
    for (int i = count - 1; i >= 0; i--) {
        const ag_ribbon_point *point = &points[entries[i].index];
        bool is_end = !(point->life < 1);
        if (is_end && !newer)
            break;
        chain[kept] = *point;
        /* A point past its life already looks as the end should, so only its place changes. */
        if (is_end && point->life > 1) {
            float share = (1 - newer->life) / (point->life - newer->life);
            ag_ribbon_point cut;
            mix_points(&cut, newer, point, share);
            memcpy(chain[kept].position, cut.position, sizeof cut.position);
            memcpy(chain[kept].tip, cut.tip, sizeof cut.tip);
        }
        ag_float3 moved = between(chain[AG_MAX(kept - 1, 0)].position, chain[kept].position);
        ag_float3 swung = between(chain[AG_MAX(kept - 1, 0)].tip, chain[kept].tip);
        kept += kept == 0 || ag_dot3(moved, moved) + ag_dot3(swung, swung) > 1e-12f;
        newer = point;
        if (is_end)
            break;
    }
    return kept;
}

/* One edge of a segment as a cubic, with ends that run on into its neighbours. */
typedef struct arc {
    ag_float3 from, chord, start, end; /* the last two are unit tangents */
    float length, straightness;
} arc;

/* Walks along one edge of a chain, so that each segment's direction is worked out once. */
typedef struct walk {
    ag_float3 in, direction, out; /* of the last segment, this one and the next; zero past the ends */
} walk;

static arc next_arc(walk *w, const float *from, const float *to, const float *after) {
    *w = (walk){w->direction, w->out, unit(between(to, after))};
    ag_float3 in = w->in, direction = w->direction, out = w->out;
    arc a = {.from = load(from), .chord = between(from, to)};
    a.length = ag_dot3(a.chord, direction);
    bool has_start = ag_dot3(in, in) > 0 && ag_dot3(in, direction) > CORNER;
    bool has_end = ag_dot3(out, out) > 0 && ag_dot3(out, direction) > CORNER;
    a.start = has_start ? unit(ag_along3(direction, in, 1)) : direction;
    a.end = has_end ? unit(ag_along3(direction, out, 1)) : direction;
    /* A free end mirrors the other, as on a circle. */
    if (has_end && !has_start)
        a.start = ag_along3(ag_scaled3(direction, 2 * ag_dot3(direction, a.end)), a.end, -1);
    if (has_start && !has_end)
        a.end = ag_along3(ag_scaled3(direction, 2 * ag_dot3(direction, a.start)), a.start, -1);
    a.straightness = a.length > 0 ? AG_MIN(ag_dot3(a.start, direction), ag_dot3(a.end, direction)) : 1;
    return a;
}

static ag_float3 on_arc(const arc *a, float t) {
    float s = 1 - t, reach = a->length * 2 / (1 + a->straightness);
    return ag_along3(ag_along3(ag_along3(a->from, a->chord, t * t * (3 - 2 * t)), a->start, t * s * s * reach), a->end,
                     -t * t * s * reach);
}

/* Enough that no piece turns by an eighth of a radian, unless fewer keep the edges within a sixteenth of `breadth`. */
static int count_pieces(const arc *a, float breadth) {
    if (a->straightness > 0.998f)
        return 1;
    float turn = 2 * sqrtf(2 - 2 * a->straightness);
    float pieces = breadth > 0 ? AG_MIN(sqrtf(2 * turn * (a->length / breadth + turn)), 8 * turn) : 8 * turn;
    return pieces < MOST_PIECES - 1 ? (int)pieces + 1 : MOST_PIECES;
}

/* Rounds the corners that a low frame rate leaves. False if memory runs out. */
static bool smooth_chain(const joining *j, int count) {
    ag_strips *strips = j->strips;
    const ag_ribbon_point *chain = strips->chain.data;
    walk bases = {.out = unit(between(chain[0].position, chain[1].position))};
    walk tips = {.out = unit(between(chain[0].tip, chain[1].tip))};
    strips->smooth.count = 0;
    for (int i = 0; i < count; i++) {
        if (!AG_RESERVE(j->memory, strips->smooth, strips->smooth.count + MOST_PIECES))
            return false;
        strips->smooth.data[strips->smooth.count++] = chain[i];
        if (i == count - 1 || j->form == AG_FORM_BEAM)
            continue;
        const ag_ribbon_point *from = &chain[i], *to = from + 1, *after = &chain[AG_MIN(i + 2, count - 1)];
        bool is_sword = j->form == AG_FORM_SWORD;
        arc base = next_arc(&bases, from->position, to->position, after->position);
        arc tip = is_sword ? next_arc(&tips, from->tip, to->tip, after->tip) : base;
        int pieces = is_sword ? AG_MAX(count_pieces(&base, 0), count_pieces(&tip, 0))
                              : count_pieces(&base, AG_MIN(from->half_width, to->half_width));
        for (int piece = 1; piece < pieces; piece++) {
            float t = (float)piece / (float)pieces;
            ag_ribbon_point *added = &strips->smooth.data[strips->smooth.count++];
            mix_points(added, from, to, t);
            store(added->position, on_arc(&base, t));
            if (is_sword)
                store(added->tip, on_arc(&tip, t));
        }
    }
    return true;
}

static ag_vertex *add_pair(ag_vertex *pair, const ag_ribbon_point *point, ag_float3 top, ag_float3 bottom,
                           float distance) {
    for (int side = 0; side < 2; side++) {
        pair[side].uv[0] = distance;
        pair[side].uv[1] = (float)side;
        pair[side].paint = point->paint;
        store(pair[side].position, side ? bottom : top);
        memcpy(pair[side].params, point->params, sizeof point->params);
    }
    return pair + 2;
}

static ag_vertex *add_across(ag_vertex *pair, const ag_ribbon_point *point, ag_float3 side, float distance) {
    ag_float3 centre = load(point->position);
    return add_pair(pair, point, ag_along3(centre, side, point->half_width),
                    ag_along3(centre, side, -point->half_width), distance);
}

/* Across a direction, as the camera sees it from a point. */
static inline ag_float3 side_of(const joining *j, ag_float3 direction, const float at[3]) {
    ag_float3 eye = j->is_3d ? ag_along3(load(j->view->eye), load(at), -j->view->eye[3]) : (ag_float3){{0, 0, 1}};
    ag_float3 side = {{eye.at[1] * direction.at[2] - eye.at[2] * direction.at[1],
                       eye.at[2] * direction.at[0] - eye.at[0] * direction.at[2],
                       eye.at[0] * direction.at[1] - eye.at[1] * direction.at[0]}};
    return ag_scaled3(unit(side), j->handedness);
}

static ag_vertex *add_joint(ag_vertex *pair, const ag_ribbon_point *point, ag_float3 before, ag_float3 after,
                            float distance) {
    float cosine = ag_dot3(before, after);
    if (ag_dot3(before, before) == 0 || ag_dot3(after, after) == 0)
        return add_across(pair, point, ag_along3(before, after, 1), distance);
    if (cosine < SHARP)
        return add_across(add_across(pair, point, before, distance), point, after, distance);
    return add_across(pair, point, ag_scaled3(ag_along3(before, after, 1), 1 / (1 + cosine)), distance);
}

static int add_vertices(const joining *j, ag_vertex *first) {
    const ag_ribbon_point *points = j->strips->smooth.data;
    int count = j->strips->smooth.count;
    ag_vertex *end = first;
    ag_float3 before = {0};
    float distance = 0;
    for (int i = 0; i < count; i++) {
        const ag_ribbon_point *point = &points[i], *next = &points[AG_MIN(i + 1, count - 1)];
        ag_float3 out =
            j->form == AG_FORM_SWORD ? between(point->tip, next->tip) : between(point->position, next->position);
        if (j->form == AG_FORM_SWORD) {
            end = add_pair(end, point, load(point->tip), load(point->position), distance);
        } else {
            ag_float3 after = side_of(j, out, point->position);
            end = add_joint(end, point, before, after, distance);
            before = after;
        }
        distance += sqrtf(ag_dot3(out, out));
    }
    float repeat = points->tile > 0 ? AG_MAX(points->tile, distance / MOST_REPEATS) : distance;
    for (ag_vertex *vertex = first; vertex < end; vertex++)
        vertex->uv[0] = (repeat > 0 ? vertex->uv[0] / repeat : 0) - points->scroll;
    return (int)(end - first) / 2;
}

/* Also finds the chain's centre. */
static bool is_in_view(const joining *j, int count, float centre[3]) {
    const ag_ribbon_point *chain = j->strips->chain.data;
    float low[3], high[3], widest = 0, square = 0;
    memcpy(low, chain->position, sizeof low);
    memcpy(high, chain->position, sizeof high);
    for (const ag_ribbon_point *point = chain; point < chain + count; point++) {
        const float *other = j->form == AG_FORM_SWORD ? point->tip : point->position;
        widest = AG_MAX(widest, point->half_width);
        for (int i = 0; i < 3; i++) {
            low[i] = AG_MIN(low[i], AG_MIN(point->position[i], other[i]));
            high[i] = AG_MAX(high[i], AG_MAX(point->position[i], other[i]));
        }
    }
    ag_word words[4][AG_WIDEST];
    ag_operand quad[5];
    for (int i = 0; i < 3; i++) {
        centre[i] = (low[i] + high[i]) / 2;
        square += (high[i] - centre[i]) * (high[i] - centre[i]);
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
    if (!AG_RESERVE(j->memory, strips->chain, count))
        return false;
    ag_strip strip = {.first = strips->vertices.count};
    count = trim_chain(j, entries, count);
    if (count < 2 || !is_in_view(j, count, strip.centre))
        return true;
    if (!smooth_chain(j, count) || !AG_RESERVE(j->memory, strips->vertices, strip.first + 4 * strips->smooth.count) ||
        !AG_RESERVE(j->memory, strips->all, strips->all.count + 1))
        return false;
    strip.order = strips->chain.data->order;
    strip.pairs = add_vertices(j, strips->vertices.data + strip.first);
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
    if (!AG_RESERVE(j.memory, strips->points, count) || !AG_RESERVE(j.memory, strips->sorted, count))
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
    ag_free(memory, strips->smooth.data);
    ag_free(memory, strips->sorted.data);
    ag_free(memory, strips->spare.data);
}
