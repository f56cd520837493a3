#include "draw/chain.h"

#include "formula/float3.h"
#include "formula/lanes3.h"

#include <math.h>

#define CORNER (-0.6f)     /* the cosine of a turn past which a path has a true corner, and is not rounded */
#define SWORD_NOISE 0.125f /* of the blade's length */
#define ARCS_AT_ONCE 64

static inline ag_float3 between(const float *from, const float *to) {
    return ag_sub3(ag_load4(to), ag_load4(from));
}

static inline ag_float3 mix(const float *from, const float *to, float share) {
    return ag_mix3(ag_load4(from), ag_load4(to), share);
}

int ag_trim_chain(ag_knot *chain, const ag_ribbon_point *points, const ag_sort_entry *entries, int count,
                  bool has_width) {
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
            /* A stub has no room for a joint, so it lengthens the segment before it. */
            ag_float3 stub = ag_sub3(position, last_position);
            if (kept > 1 && share < 0.5f && has_width &&
                16 * ag_dot3(stub, stub) < chain[kept - 2].half_width * chain[kept - 2].half_width)
                last_position = ag_load4(chain[--kept - 1].position);
        }
        ag_float3 moved = ag_sub3(position, last_position), swung = ag_sub3(tip, last_tip);
        if (kept == 0 || ag_dot3(moved, moved) + ag_dot3(swung, swung) > 1e-12f) {
            ag_knot *knot = &chain[kept++];
            ag_store4(knot->position, last_position = position);
            knot->half_width = point->half_width;
            ag_store4(knot->tip, last_tip = tip);
            ag_store4(&knot->paint, ag_load4(&point->paint));
            knot->order = point->order;
            ag_store4(knot->params, ag_load4(point->params));
        }
        newer = point;
        if (is_end)
            break;
    }
    return kept;
}

static inline float square_between(const float *from, const float *to) {
    return ag_dot3(between(from, to), between(from, to));
}

int ag_steady_sword(ag_knot *chain, int count) {
    int reversals = 0, kept = 1;
    for (const ag_knot *knot = chain + 1; knot < chain + count - 1 && reversals < 2; knot++) {
        ag_float3 blade = between(knot->position, knot->tip);
        ag_float3 in = between(knot[-1].tip, knot->tip), out = between(knot->tip, knot[1].tip);
        reversals += ag_dot3(in, out) * ag_dot3(blade, blade) < ag_dot3(in, blade) * ag_dot3(out, blade);
    }
    if (reversals < 2)
        return count;
    for (int i = 1; i < count; i++) {
        const ag_knot *knot = &chain[i], *last = &chain[kept - 1];
        float moved = AG_MAX(square_between(last->position, knot->position), square_between(last->tip, knot->tip));
        if (moved > SWORD_NOISE * SWORD_NOISE * square_between(knot->position, knot->tip))
            chain[kept++] = *knot;
        else if (i == count - 1 && kept > 1)
            chain[kept - 1] = *knot;
    }
    return kept;
}

/* Repeats the ends, so that the segments past them have no direction. */
static void pad_chain(ag_knot *chain, int count) {
    AG_ASSERT(count >= 2 && 1 + LANES + 1 <= AG_CHAIN_SLACK);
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

/* Enough that no piece turns by an eighth of a radian, unless fewer keep the edges within `grain` or a sixteenth of
 * `breadth`. An arc that turns back strays less than one that turns on. */
static inline lanes count_cuts(lanes3 start, lanes3 end, lanes3 direction, lanes length, lanes breadth, float grain) {
    lanes3 on = lanes3_sub(end, start), back = lanes3_sub(lanes3_add(start, end), lanes3_add(direction, direction));
    lanes turn = lanes_sqrt(lanes_add(lanes3_dot(on, on), lanes_mul(lanes_real(0.4f), lanes3_dot(back, back))));
    lanes leeway = lanes_max(lanes_mul(breadth, lanes_real(0.5f)), lanes_real(8 * grain + 1e-15f));
    lanes cuts = lanes_sqrt(lanes_div(lanes_mul(turn, lanes_add(length, lanes_mul(turn, breadth))), leeway));
    return lanes_min(lanes_min(cuts, lanes_mul(lanes_real(8), turn)), lanes_real(AG_MOST_PIECES - 1));
}

/* Whether the path is rounded where a segment meets its neighbour. */
static inline lanes runs_on(lanes3 direction, lanes3 neighbour) {
    return lanes_and(lanes_less(lanes_real(0), lanes3_dot(neighbour, neighbour)),
                     lanes_less(lanes_real(CORNER), lanes3_dot(neighbour, direction)));
}

static inline lanes3 mirrored(lanes3 tangent, lanes3 direction) {
    return lanes3_sub(lanes3_scaled(direction, lanes_mul(lanes_real(2), lanes3_dot(direction, tangent))), tangent);
}

static void find_arcs(arc *arcs, const ag_knot *chain, int count, bool tips, bool heeds_width, float grain) {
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
        lanes length = lanes3_dot(chord, direction);
        lanes straightness = lanes_min(lanes3_dot(start, direction), lanes3_dot(end, direction));
        start.w = lanes_div(lanes_add(length, length), lanes_add(lanes_real(1), straightness));
        lanes breadth = heeds_width ? lanes_min(from.w, to.w) : lanes_real(0);
        end.w = lanes_and(lanes_less(lanes_real(0), length), count_cuts(start, end, direction, length, breadth, grain));
        lanes3_store(arcs[i].start, sizeof *arcs, start);
        lanes3_store(arcs[i].end, sizeof *arcs, end);
    }
}

static inline ag_float3 on_arc(const arc *a, const float *from, const float *to, float t) {
    float s = 1 - t;
    ag_float3 along = ag_along3(mix(from, to, t * t * (3 - 2 * t)), ag_load4(a->start), t * s * s * a->reach);
    return ag_along3(along, ag_load4(a->end), -t * t * s * a->reach);
}

static inline void mix_knots(ag_knot *knot, const ag_knot *from, const ag_knot *to, float share) {
    ag_store4(&knot->paint, ag_mix_bytes(ag_load4(&from->paint), ag_load4(&to->paint), share));
    knot->order = to->order;
    ag_store4(knot->params, mix(from->params, to->params, share));
    knot->half_width = from->half_width + (to->half_width - from->half_width) * share;
}

ag_knot ag_knot_between(const ag_knot *from, const ag_knot *to, float share) {
    ag_knot knot = {0};
    ag_store4(knot.position, mix(from->position, to->position, share));
    mix_knots(&knot, from, to, share);
    return knot;
}

int ag_round_chain(ag_knot *rounded, ag_knot *chain, int count, bool is_sword, float grain) {
    ag_knot *added = rounded;
    pad_chain(chain, count);
    for (int first = 0; first < count - 1; first += ARCS_AT_ONCE) {
        arc bases[ARCS_AT_ONCE], tips[ARCS_AT_ONCE];
        int segments = AG_MIN(ARCS_AT_ONCE, count - 1 - first);
        find_arcs(bases, chain + first, segments, false, !is_sword, grain);
        if (is_sword)
            find_arcs(tips, chain + first, segments, true, false, grain);
        for (int i = 0; i < segments; i++) {
            const ag_knot *from = &chain[first + i], *to = from + 1;
            int pieces = 1 + (int)(is_sword ? AG_MAX(bases[i].cuts, tips[i].cuts) : bases[i].cuts);
            AG_ASSERT(pieces <= AG_MOST_PIECES);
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

float ag_measure_chain(ag_knot *chain, int count, bool is_sword) {
    float length = 0;
    for (ag_knot *knot = chain; knot < chain + count - 1; knot++) {
        knot->length =
            sqrtf(is_sword ? square_between(knot->tip, knot[1].tip) : square_between(knot->position, knot[1].position));
        length += knot->length;
    }
    chain[count - 1].length = 0;
    return length;
}

static inline lanes3 spread(const float v[3]) {
    return (lanes3){lanes_real(v[0]), lanes_real(v[1]), lanes_real(v[2]), lanes_real(0)};
}

/* Knots on the screen. */
typedef struct projected {
    lanes x, y, depth, half_width;
} projected;

/* Segments on the screen. The direction is a unit, or zero. */
typedef struct heading {
    lanes x, y, length;
} heading;

static inline projected project(const ag_knot *first, const ag_screen *screen) {
    lanes3 knots = load_knots(first, false);
    lanes one = lanes_real(1);
    if (screen->is_xy)
        return (projected){knots.x, knots.y, one, knots.w};
    lanes3 ray = lanes3_sub(knots, spread(screen->eye));
    lanes depth = screen->has_depth ? lanes3_dot(ray, spread(screen->ahead)) : one, scale = lanes_div(one, depth);
    return (projected){lanes_mul(lanes3_dot(ray, spread(screen->right)), scale),
                       lanes_mul(lanes3_dot(ray, spread(screen->up)), scale), depth, lanes_mul(knots.w, scale)};
}

static inline heading find_heading(projected from, projected to) {
    lanes x = lanes_sub(to.x, from.x), y = lanes_sub(to.y, from.y);
    lanes length = lanes_sqrt(lanes_add(lanes_mul(x, x), lanes_mul(y, y)));
    lanes scale = lanes_and(lanes_less(lanes_real(1e-15f), length), lanes_div(lanes_real(1), length));
    return (heading){lanes_mul(x, scale), lanes_mul(y, scale), length};
}

/* How much a mitre cuts from the left edge of each segment beside it. */
static inline lanes cut_by(heading in, heading out, lanes half_width) {
    return lanes_div(lanes_mul(half_width, lanes_sub(lanes_mul(in.x, out.y), lanes_mul(in.y, out.x))),
                     lanes_add(lanes_real(1), lanes_add(lanes_mul(in.x, out.x), lanes_mul(in.y, out.y))));
}

bool ag_mitre_chain(ag_knot *chain, int count, const ag_screen *screen) {
    lanes zero = lanes_real(0), unfit = zero;
    pad_chain(chain, count);
    for (int i = 0; i < count; i += LANES) {
        projected here = project(chain + i, screen), next = project(chain + i + 1, screen);
        heading in = find_heading(project(chain + i - 1, screen), here), out = find_heading(here, next);
        lanes cosine = lanes_add(lanes_mul(in.x, out.x), lanes_mul(in.y, out.y));
        lanes scale = lanes_div(lanes_real(screen->handedness), lanes_add(lanes_real(1), cosine));

        /* A segment's two mitres cut from its inner edge, and opposite turns make up for each other. But a segment
         * that is short for its width may be noise, and leaves less room. */
        heading after = find_heading(next, project(chain + i + 2, screen));
        lanes first = cut_by(in, out, here.half_width), second = cut_by(out, after, next.half_width),
              both = lanes_add(first, second);
        lanes room = lanes_select(lanes_less(out.length, lanes_mul(here.half_width, lanes_real(0.8f))),
                                  lanes_mul(out.length, lanes_real(0.5f)), out.length);
        lanes most = lanes_max(lanes_mul(first, first), lanes_mul(second, second));
        unfit = lanes_or(unfit, lanes_or(lanes_less(lanes_mul(room, room), most),
                                         lanes_less(lanes_mul(out.length, out.length), lanes_mul(both, both))));
        unfit = lanes_or(unfit, lanes_or(lanes_less(cosine, zero), lanes_less(here.depth, lanes_real(1e-15f))));

        /* At an end one direction is zero, and this gives the other. */
        lanes3 mitre = {lanes_mul(lanes_sub(zero, lanes_add(in.y, out.y)), scale),
                        lanes_mul(lanes_add(in.x, out.x), scale), zero, zero};
        if (!screen->is_xy)
            mitre =
                lanes3_add(lanes3_scaled(spread(screen->right), mitre.x), lanes3_scaled(spread(screen->up), mitre.y));
        lanes3_store(chain[i].mitre, sizeof *chain, mitre);
    }
    return !lanes_signs(unfit);
}
