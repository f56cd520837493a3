#include "draw/rings.h"

#include "formula/float3.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MOST_STOREYS 16
#define MOST_REPEATS 32 /* of a texture from one circle to the other */

_Static_assert(sizeof(ag_ring) == sizeof(ag_ribbon_point) &&
                   sizeof(ag_ring_detail) == (AG_DRAW_COUNT - AG_DRAW_RING_DETAIL) * sizeof(ag_word),
               "a ring is its outputs");

/* One circle of a ring, a share of the way from the outer to the inner. */
typedef struct circle {
    ag_float3 centre, right, up;
    ag_vertex vertex; /* but for its position and u */
} circle;

static circle find_circle(const ag_ring *ring, const ag_ring_detail *detail, float share, float v) {
    float radius = ring->radius + (ring->inner_radius - ring->radius) * share;
    circle found = {ag_along3(ag_load4(ring->centre), ag_load4(ring->lift), 1 - share),
                    ag_scaled3(ag_load4(ring->right), radius),
                    ag_scaled3(ag_load4(ring->up), radius),
                    {.uv[1] = v, .paint = ring->paint}};
    memcpy(found.vertex.params, detail->params, sizeof detail->params);
    for (int i = 0; i < 4; i++) {
        float edge = (float)detail->outer_color[i] + (float)(detail->inner_color[i] - detail->outer_color[i]) * share;
        found.vertex.paint.color[i] = (uint8_t)((float)ring->paint.color[i] * edge / 255 + 0.5f);
    }
    return found;
}

static float length_of(const float *vector) {
    return sqrtf(ag_dot3(ag_load4(vector), ag_load4(vector)));
}

/* Corners lie at whole steps from the start, so that a polygon keeps its shape while its arc grows. */
static void write_band(ag_vertex *row, const ag_ring *ring, const ag_ring_detail *detail, const circle edges[2],
                       int pieces) {
    float step = copysignf(1 / ring->segments, ring->turns), steps = ring->turns / step;
    double step_cosine = ag_one_number(AG_OP_COS, step), step_sine = ag_one_number(AG_OP_SIN, step), cosine = 1,
           sine = 0;
    for (int corner = 0; corner <= pieces; corner++, row += 2) {
        for (int side = 0; side < 2; side++) {
            const circle *edge = &edges[side];
            row[side] = edge->vertex;
            ag_store3(row[side].position,
                      ag_along3(ag_along3(edge->centre, edge->right, (float)cosine), edge->up, (float)sine));
            row[side].uv[0] = AG_MIN((float)corner / steps, 1) * detail->tiles[0] + detail->scroll[0];
        }
        double next_cosine = cosine * step_cosine - sine * step_sine,
               next_sine = sine * step_cosine + cosine * step_sine;
        double share = AG_MIN(steps - (float)corner, 1);
        bool closes = corner + 1 == pieces && fabsf(ring->turns) >= 1;
        cosine = closes ? 1 : cosine + (next_cosine - cosine) * share;
        sine = closes ? 0 : sine + (next_sine - sine) * share;
    }
}

/* One ring, as it is cut into bands from the outer circle to the inner. */
typedef struct cutting {
    ag_strips *strips;
    ag_memory *memory;
    const ag_ring *ring;
    const ag_ring_detail *detail;
    int pieces, slices;
    float storey;     /* the share of its height that is sorted as one; 0 to sort it as a whole */
    ag_float3 to_eye; /* across its axis, and half a unit of its radius long */
} cutting;

/* A wall has no one depth. It is sorted in storeys, each with a far and a near half. Their height is a power of two, so
 * that tubes inside one another are cut alike, and do not take turns in stripes. */
static void find_storeys(cutting *c, const ag_view *view) {
    const ag_ring *ring = c->ring;
    float unit = length_of(ring->right), reach = AG_MAX(ring->radius, ring->inner_radius) * unit,
          height = length_of(ring->lift);
    if (!(height > reach / 8 && height < FLT_MAX))
        return;
    int exponent;
    frexpf(AG_MAX(reach / 2, height / MOST_STOREYS), &exponent);
    c->storey = AG_MIN(ldexpf(1, exponent) / height, 1);
    ag_float3 axis = ag_unit3(ag_load4(ring->lift)),
              away = ag_along3(ag_load4(view->eye), ag_load4(ring->centre), -view->eye[3]);
    c->to_eye = ag_scaled3(ag_unit3(ag_along3(away, axis, -ag_dot3(away, axis))), unit / 2);
}

static bool is_near(const cutting *c, const ag_vertex *row, ag_float3 centre) {
    return ag_dot3(ag_sub3(ag_mix3(ag_load4(row), ag_load4(row + 3), 0.5f), centre), c->to_eye) > 0;
}

/* Makes strips of the band whose vertices were just written. `share` is of the way to its middle. */
static bool add_halves(const cutting *c, float share) {
    ag_strips *strips = c->strips;
    const ag_vertex *rows = strips->vertices.data + strips->vertices.count;
    float height = c->storey > 0 ? (floorf((1 - share) / c->storey) + 0.5f) * c->storey : 0.5f;
    float radius = c->ring->radius + (c->ring->inner_radius - c->ring->radius) * share;
    ag_float3 centre = ag_along3(ag_load4(c->ring->centre), ag_load4(c->ring->lift), height);
    for (int first = 0, end = 1; first < c->pieces; first = end++) {
        bool near = is_near(c, rows + 2 * first, centre);
        while (end < c->pieces && (c->storey == 0 || is_near(c, rows + 2 * end, centre) == near))
            end++;
        ag_strip *strip = AG_PUSH(c->memory, strips->all);
        if (!strip)
            return false;
        *strip = (ag_strip){strips->vertices.count + 2 * first, end - first + 1, 2, c->ring->order, {0}};
        ag_store3(strip->centre, ag_along3(centre, c->to_eye, near ? radius : -radius));
    }
    strips->vertices.count += 2 * (c->pieces + 1);
    return true;
}

/* A band ends with each slice and storey, and wherever the texture repeats, since a strip's v runs from 0 to 1. */
static bool add_bands(const cutting *c) {
    float repeats = AG_MIN(AG_MAX(c->detail->tiles[1], 1e-6f), MOST_REPEATS), scroll = c->detail->scroll[1], from = 0;
    int storeys_left = c->storey > 0 ? (int)ceilf(1 / c->storey - 1e-3f) - 1 : 0;
    for (int slice = 1, repeat = 0; from < 1;) {
        float slice_end = (float)slice / (float)c->slices, repeat_end = ((float)repeat + 1 - scroll) / repeats;
        float storey_end = 1 - (float)storeys_left * c->storey, to = AG_MIN(slice_end, AG_MIN(storey_end, repeat_end));
        float start = scroll - (float)repeat;
        circle edges[2] = {find_circle(c->ring, c->detail, from, AG_MAX(start + from * repeats, 0)),
                           find_circle(c->ring, c->detail, to, AG_MIN(start + to * repeats, 1))};
        if (!AG_RESERVE_RAW(c->memory, c->strips->vertices, c->strips->vertices.count + 2 * (c->pieces + 1)))
            return false;
        write_band(c->strips->vertices.data + c->strips->vertices.count, c->ring, c->detail, edges, c->pieces);
        if (!add_halves(c, (from + to) / 2))
            return false;
        slice += slice_end <= to;
        repeat += repeat_end <= to;
        storeys_left -= storey_end <= to;
        from = to;
    }
    return true;
}

/* Leaves what lies outside or inside the middle circle, with that half of the picture. */
static void halve(ag_ring *ring, ag_ring_detail *detail, bool is_outer) {
    float radius = ring->inner_radius + (ring->radius - ring->inner_radius) * detail->middle;
    ag_float3 lift = ag_load4(ring->lift);
    detail->tiles[1] = AG_MIN(detail->tiles[1], MOST_REPEATS) / 2;
    ag_store3(ring->lift, ag_scaled3(lift, is_outer ? 1 - detail->middle : detail->middle));
    memcpy(is_outer ? detail->inner_color : detail->outer_color, detail->middle_color, sizeof detail->middle_color);
    if (is_outer) {
        ring->inner_radius = radius;
        ag_store3(ring->centre, ag_along3(ag_load4(ring->centre), lift, detail->middle));
    } else {
        ring->radius = radius;
        detail->scroll[1] += detail->tiles[1];
        detail->scroll[1] -= floorf(detail->scroll[1]);
    }
}

bool ag_add_rings(ag_strips *strips, ag_drawing *drawing, ag_source *source, bool by_depth) {
    ag_memory *memory = drawing->workspace->memory;
    int count = source->element->pool.count;
    if (!AG_RESERVE_RAW(memory, strips->rings, count) || !AG_RESERVE_RAW(memory, strips->ring_details, count) ||
        !AG_RESERVE_RAW(memory, strips->finishes.of_points, source->run.has_finish ? count : 0))
        return false;
    ag_finish *finishes = source->run.has_finish ? strips->finishes.of_points.data : NULL;
    count = ag_write_points(drawing, source, strips->rings.data, strips->ring_details.data, finishes);
    int parts = ag_has_middle(source->element->def) ? 2 : 1;
    for (int i = 0; i < count; i++) {
        int first_vertex = strips->vertices.count;
        for (int part = 0; part < parts; part++) {
            ag_ring ring = strips->rings.data[i];
            ag_ring_detail detail = strips->ring_details.data[i];
            if (parts > 1)
                halve(&ring, &detail, part == 0);
            cutting c = {strips, memory, &ring, &detail,
                         .pieces = (int)ceilf(fabsf(ring.turns) * ring.segments - 1e-3f)};
            /* Two triangles bend a picture where their quad tapers, and narrower slices mend that. */
            float taper = fabsf(ring.radius - ring.inner_radius) / AG_MAX(ring.radius, ring.inner_radius);
            c.slices = (source->run.texture.id || source->run.shader.id) && taper > 0.5f ? (int)(4 * taper) : 1;
            if (by_depth)
                find_storeys(&c, &drawing->view);
            if (c.pieces > 0 && !add_bands(&c))
                return false;
        }
        if (finishes && !ag_finish_alike(&strips->finishes, memory, first_vertex, strips->vertices.count, &finishes[i]))
            return false;
    }
    return true;
}
