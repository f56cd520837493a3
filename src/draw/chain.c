#include "draw/chain.h"

#include "base/float3.h"
#include "base/lanes3.h"

#define CORNER (-0.6f) /* the cosine of a turn past which a path has a true corner, and is not rounded */
#define ARCS_AT_ONCE 64

static inline ag_float3 between(const float *from, const float *to) {
    return ag_sub3(ag_load4(to), ag_load4(from));
}

static inline ag_float3 mix(const float *from, const float *to, float share) {
    return ag_along3(ag_load4(from), between(from, to), share);
}

int ag_trim_chain(ag_knot *chain, const ag_ribbon_point *points, const ag_sort_entry *entries, int count) {
    const ag_ribbon_point *newer = NULL;
    ag_float3 last_position = ag_make3(0, 0, 0), last_tip = last_position;
    int kept = 0;
    for (int i = count - 1; i >= 0; i--) {
        const ag_ribbon_point *point = &points[entries[i].index];
        bool is_end = !(point->life < 1);
        if (is_end && !newer)
            break;
        ag_float3 position = ag_load4(point->position), tip = ag_load4(point->tip);
        /* A point past its life already looks as the end should, so only its place changes. */
        if (is_end && point->life > 1) {
            float share = (1 - newer->life) / (point->life - newer->life);
            share = share > 0 ? AG_MIN(share, 1) : 0;
            position = mix(newer->position, point->position, share);
            tip = mix(newer->tip, point->tip, share);
        }
        ag_float3 moved = ag_sub3(position, last_position), swung = ag_sub3(tip, last_tip);
        if (kept == 0 || ag_dot3(moved, moved) + ag_dot3(swung, swung) > 1e-12f) {
            ag_knot *knot = &chain[kept++];
            ag_store4(knot->position, last_position = position);
            knot->half_width = point->half_width;
            ag_store4(knot->tip, last_tip = tip);
            ag_store4(&knot->paint, ag_load4(&point->paint));
            ag_store4(knot->params, ag_load4(point->params));
        }
        newer = point;
        if (is_end)
            break;
    }
    return kept;
}

/* Repeats the ends, so that the segments past them have no direction. */
static void pad_chain(ag_knot *chain, int count) {
    chain[-1] = chain[0];
    for (int i = 0; i <= LANES; i++)
        chain[count + i] = chain[count - 1];
}

static inline lanes3 load_knots(const ag_knot *first, bool tips) {
    return lanes3_load(tips ? first->tip : first->position, sizeof *first);
}

/* One edge of a segment as a cubic, with ends that run on into its neighbours. */
typedef struct arc {
    float start[3], reach; /* a unit tangent, and how far both pull */
    float end[3], cuts;    /* the other, and how many knots to add */
} arc;

/* Enough that no piece turns by an eighth of a radian, unless fewer keep the edges within a sixteenth of `breadth`. */
static inline lanes count_cuts(lanes straightness, lanes length, lanes breadth) {
    lanes two = lanes_real(2), turn = lanes_mul(two, lanes_sqrt(lanes_sub(two, lanes_mul(two, straightness))));
    lanes cuts = lanes_sqrt(lanes_mul(lanes_mul(two, turn), lanes_add(lanes_div(length, breadth), turn)));
    cuts = lanes_min(lanes_min(cuts, lanes_mul(lanes_real(8), turn)), lanes_real(AG_MOST_PIECES - 1));
    return lanes_unless(lanes_less(lanes_real(0.998f), straightness), cuts);
}

/* Whether the path is rounded where a segment meets its neighbour. */
static inline lanes runs_on(lanes3 direction, lanes3 neighbour) {
    return lanes_and(lanes_less(lanes_real(0), lanes3_dot(neighbour, neighbour)),
                     lanes_less(lanes_real(CORNER), lanes3_dot(neighbour, direction)));
}

static inline lanes3 mirrored(lanes3 tangent, lanes3 direction) {
    return lanes3_sub(lanes3_scaled(direction, lanes_mul(lanes_real(2), lanes3_dot(direction, tangent))), tangent);
}

static void find_arcs(arc *arcs, const ag_knot *chain, int count, bool tips, bool heeds_width) {
    for (int i = 0; i < count; i += LANES) {
        lanes3 from = load_knots(chain + i, tips), to = load_knots(chain + i + 1, tips);
        lanes3 chord = lanes3_sub(to, from), direction = lanes3_unit(chord);
        lanes3 in = lanes3_unit(lanes3_sub(from, load_knots(chain + i - 1, tips)));
        lanes3 out = lanes3_unit(lanes3_sub(load_knots(chain + i + 2, tips), to));
        lanes has_start = runs_on(direction, in), has_end = runs_on(direction, out);
        lanes3 start = lanes3_select(has_start, lanes3_unit(lanes3_add(direction, in)), direction);
        lanes3 end = lanes3_select(has_end, lanes3_unit(lanes3_add(direction, out)), direction);
        /* A free end mirrors the other, as on a circle. */
        if (lanes_signs(lanes_xor(has_start, has_end))) {
            start = lanes3_select(lanes_unless(has_start, has_end), mirrored(end, direction), start);
            end = lanes3_select(lanes_unless(has_end, has_start), mirrored(start, direction), end);
        }
        lanes length = lanes3_dot(chord, direction), one = lanes_real(1);
        lanes straightness = lanes_select(lanes_less(lanes_real(0), length),
                                          lanes_min(lanes3_dot(start, direction), lanes3_dot(end, direction)), one);
        start.w = lanes_div(lanes_add(length, length), lanes_add(one, straightness));
        end.w = count_cuts(straightness, length, heeds_width ? lanes_min(from.w, to.w) : lanes_real(0));
        lanes3_store(arcs[i].start, sizeof *arcs, start);
        lanes3_store(arcs[i].end, sizeof *arcs, end);
    }
}

static inline ag_float3 on_arc(const arc *a, const float *from, const float *to, float t) {
    float s = 1 - t;
    ag_float3 along = ag_along3(mix(from, to, t * t * (3 - 2 * t)), ag_load4(a->start), t * s * s * a->reach);
    return ag_along3(along, ag_load4(a->end), -t * t * s * a->reach);
}

/* Every other byte, each with room to overflow into; the result is in the bytes between. */
static inline lanes mix_even_bytes(lanes from, lanes to, lanes weight) {
    lanes even = lanes_bits(0x00ff00ffu), start = lanes_and(from, even);
    lanes change = lanes_whole_mul(lanes_whole_sub(lanes_and(to, even), start), weight);
    return lanes_unless(even, lanes_whole_add(lanes_whole_add(lanes_left(start, 8), change), lanes_bits(0x00800080u)));
}

static inline void mix_knots(ag_knot *knot, const ag_knot *from, const ag_knot *to, float share) {
    ag_float3 paint = ag_load4(&from->paint), next = ag_load4(&to->paint);
    lanes weight = lanes_bits((uint32_t)(int)(share * 256 + 0.5f));
    AG_EACH_PART(i) {
        lanes odd = mix_even_bytes(lanes_right(paint.parts[i], 8), lanes_right(next.parts[i], 8), weight);
        paint.parts[i] = lanes_or(lanes_right(mix_even_bytes(paint.parts[i], next.parts[i], weight), 8), odd);
    }
    ag_store4(&knot->paint, paint);
    ag_store4(knot->params, mix(from->params, to->params, share));
    knot->half_width = from->half_width + (to->half_width - from->half_width) * share;
}

int ag_round_chain(ag_knot *rounded, ag_knot *chain, int count, bool is_sword) {
    ag_knot *added = rounded;
    pad_chain(chain, count);
    for (int first = 0; first < count - 1; first += ARCS_AT_ONCE) {
        arc bases[ARCS_AT_ONCE], tips[ARCS_AT_ONCE];
        int segments = AG_MIN(ARCS_AT_ONCE, count - 1 - first);
        find_arcs(bases, chain + first, segments, false, !is_sword);
        if (is_sword)
            find_arcs(tips, chain + first, segments, true, false);
        for (int i = 0; i < segments; i++) {
            const ag_knot *from = &chain[first + i], *to = from + 1;
            int pieces = 1 + (int)(is_sword ? AG_MAX(bases[i].cuts, tips[i].cuts) : bases[i].cuts);
            *added++ = *from;
            for (int piece = 1; piece < pieces; piece++, added++) {
                float t = (float)piece / (float)pieces;
                ag_store4(added->position, on_arc(&bases[i], from->position, to->position, t));
                ag_store4(added->tip, is_sword ? on_arc(&tips[i], from->tip, to->tip, t) : ag_load4(from->tip));
                mix_knots(added, from, to, t);
            }
        }
    }
    *added++ = chain[count - 1];
    return (int)(added - rounded);
}

float ag_measure_chain(ag_knot *chain, int count, bool is_sword, const float eye[4], float handedness) {
    lanes3 viewer = {lanes_real(eye[0]), lanes_real(eye[1]), lanes_real(eye[2]), lanes_real(eye[3])};
    pad_chain(chain, count);
    for (int i = 0; i < count; i += LANES) {
        lanes3 here = load_knots(chain + i, is_sword), out = lanes3_sub(load_knots(chain + i + 1, is_sword), here);
        lanes3 to_eye = lanes3_sub(viewer, lanes3_scaled(here, viewer.w));
        lanes3 tip = is_sword ? here : lanes3_scaled(lanes3_unit(lanes3_cross(to_eye, out)), lanes_real(handedness));
        tip.w = lanes_sqrt(lanes3_dot(out, out));
        lanes3_store(chain[i].tip, sizeof *chain, tip);
    }
    float length = 0;
    for (int i = 0; i < count; i++)
        length += chain[i].length;
    return length;
}
