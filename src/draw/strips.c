#include "draw/strips.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>

#define MOST_REPEATS 1e6f
#define MOST_SLICES 32

/* Of the pieces that a strip is sorted in. Each may cost a draw call. */
#define FEWEST_QUADS 4
#define MOST_PIECES 32

/* One element's ribbons, as they are joined chain by chain. */
typedef struct joining {
    ag_strips *strips;
    ag_memory *memory;
    const ag_view *view;
    bool is_sword; /* or anything else that spans between two edges */
    bool is_rounded;
    bool is_fixed;     /* it faces the way that its head does, and not the camera */
    bool is_patterned; /* by a texture or a snippet */
    ag_screen screen;

    /* Of the chain in hand. */
    ag_strip strip;      /* which has yet to be closed */
    float distance;      /* from the head. Vertices hold it as their u, until the whole length is known */
    float most_twist;    /* that a quad may have and stay whole */
    ag_float3 across[2]; /* the last row's lines from the centre to its edges */
} joining;

/* ---- Rows of vertices ---- */

/* Each store runs a word into the next field, which is written after it. */
static inline void set_vertex(ag_vertex *vertex, const ag_knot *knot, ag_float3 position, float u, float v) {
    ag_float3 paint = ag_load4(&knot->paint), params = ag_load4(knot->params);
    ag_store4(vertex, position);
    vertex->uv[0] = u;
    vertex->uv[1] = v;
    ag_store4((char *)vertex + offsetof(ag_vertex, paint), paint);
    ag_store4(vertex->params, params);
}

static void mix_vertices(ag_vertex *vertex, const ag_vertex *from, const ag_vertex *to, float share) {
    ag_store4(vertex, ag_mix3(ag_load4(from), ag_load4(to), share)); /* u rides along */
    vertex->uv[1] = from->uv[1] + (to->uv[1] - from->uv[1]) * share;
    ag_store4((char *)vertex + offsetof(ag_vertex, paint),
              ag_mix_bytes(ag_load4((const char *)from + offsetof(ag_vertex, paint)),
                           ag_load4((const char *)to + offsetof(ag_vertex, paint)), share));
    ag_store4(vertex->params, ag_mix3(ag_load4(from->params), ag_load4(to->params), share));
}

/* A quad's twist is the difference between the lines across its two ends. Gives its square, and moves `last` on. */
static inline float twist_to(ag_float3 *last, ag_float3 across) {
    ag_float3 twist = ag_sub3(across, *last);
    *last = across;
    return ag_dot3(twist, twist);
}

static inline ag_vertex *next_row(const joining *j) {
    return j->strips->vertices.data + j->strips->vertices.count;
}

static inline bool reserve_rows(joining *j, int rows) {
    return AG_RESERVE_RAW(j->memory, j->strips->vertices, j->strips->vertices.count + rows * j->strip.columns);
}

/* The next strip begins with this one's last row. */
static bool close_strip(joining *j) {
    int length = j->strips->vertices.count - j->strip.first;
    if (length <= j->strip.columns)
        return true;
    ag_strip *closed = AG_PUSH(j->memory, j->strips->all);
    if (!closed)
        return false;
    j->strip.rows = length / j->strip.columns;
    *closed = j->strip;
    j->strip.first += length - j->strip.columns;
    return true;
}

static bool end_rows(joining *j) {
    bool closed = close_strip(j);
    j->strip.first = j->strips->vertices.count;
    return closed;
}

/* Puts rows before the one that was just written, and keeps room for `to_come` more. */
static bool slice_quad(joining *j, float twist, int to_come) {
    int columns = j->strip.columns, slices = 1 + (int)AG_MIN(twist / j->most_twist, MOST_SLICES - 1);
    if (j->strips->vertices.count == j->strip.first || next_row(j)->uv[0] == next_row(j)[-1].uv[0])
        return true;
    j->strips->vertices.count += columns;
    if (!reserve_rows(j, slices + to_come))
        return false;
    ag_vertex *last = next_row(j) - 2 * columns, *row = last + slices * columns;
    for (int i = 0; i < columns; i++) {
        row[i] = last[columns + i];
        for (int slice = 1; slice < slices; slice++)
            mix_vertices(last + slice * columns + i, last + i, row + i, (float)slice / (float)slices);
    }
    j->strips->vertices.count += (slices - 2) * columns;
    return true;
}

/* Joins the row that was just written to the last, where the order changes or the quad is twisted. Returns where the
 * row then lies, or NULL if memory runs out. */
static ag_vertex *join_with_care(joining *j, const ag_vertex *row, float order, float square_twist, int to_come) {
    j->strips->vertices.count = (int)(row - j->strips->vertices.data);
    if (order != j->strip.order && !close_strip(j))
        return NULL;
    j->strip.order = order;
    if (square_twist > j->most_twist * j->most_twist && !slice_quad(j, sqrtf(square_twist), to_come))
        return NULL;
    return next_row(j);
}

static inline ag_vertex *join_row(joining *j, ag_vertex *row, float order, float square_twist, int to_come) {
    AG_ASSERT(row + j->strip.columns <= j->strips->vertices.data + j->strips->vertices.capacity);
    bool is_usual = order == j->strip.order && !(square_twist > j->most_twist * j->most_twist);
    return is_usual ? row : join_with_care(j, row, order, square_twist, to_come);
}

/* Turns the distances of a chain's vertices, from `first` on, into u. */
static void lay_texture(const joining *j, const ag_ribbon_point *head, int first) {
    float length = j->distance, scroll = head->scroll;
    float repeat = AG_MAX(head->tile > 0 ? AG_MAX(head->tile, length / MOST_REPEATS) : length, 1e-30f);
    int columns = j->strip.columns;
    for (ag_vertex *row = j->strips->vertices.data + first, *end = next_row(j); row < end; row += columns)
        row[0].uv[0] = row[1].uv[0] = row[columns - 1].uv[0] = row->uv[0] / repeat - scroll;
}

/* ---- Chains ---- */

/* Of a sword, or of knots with mitres. The distance stays at the last one. */
static AG_ALWAYS_INLINE bool add_straight_rows(joining *j, const ag_knot *knots, int count, int columns,
                                               bool is_sword) {
    AG_ASSERT(count > 0 && columns == j->strip.columns);
    if (!reserve_rows(j, count))
        return false;
    ag_vertex *row = next_row(j);
    ag_float3 across = j->across[0];
    float distance = j->distance, step = 0;
    bool is_patterned = j->is_patterned;
    for (const ag_knot *knot = knots; count-- > 0; knot++, row += columns) {
        ag_float3 centre = ag_load4(knot->position), mitre = ag_load4(knot->mitre);
        ag_float3 top = is_sword ? ag_load4(knot->tip) : ag_along3(centre, mitre, knot->half_width);
        ag_float3 bottom = is_sword ? centre : ag_along3(centre, mitre, -knot->half_width);
        distance += step;
        step = knot->length;
        set_vertex(row, knot, top, distance, 0);
        if (columns == 3)
            set_vertex(row + 1, knot, centre, distance, 0.5f);
        set_vertex(row + columns - 1, knot, bottom, distance, 1);
        float twist = is_patterned ? twist_to(&across, ag_sub3(top, columns == 3 ? centre : bottom)) : 0;
        row = join_row(j, row, knot->order, twist, count);
        if (!row)
            return false;
    }
    j->strips->vertices.count = (int)(row - j->strips->vertices.data);
    j->distance = distance;
    j->across[0] = across;
    j->across[1] = ag_scaled3(across, -1);
    return true;
}

/* Of knots in front of the eye. An end that is `joined` gets its row from the mitre there. */
static bool add_outline(joining *j, ag_knot *chain, int count, bool is_head_joined, bool is_tail_joined) {
    ag_outline *outline = &j->strips->outline;
    if (!ag_find_outline(outline, j->memory, chain, &count, &j->screen))
        return false;
    if (count < 2)
        return true;
    if (!reserve_rows(j, 2 * outline->rib_count))
        return false;
    ag_measure_chain(chain, count, false);
    const ag_knot *knot = chain;
    ag_vertex *row = next_row(j);
    for (int i = is_head_joined; i < outline->rib_count - is_tail_joined; i++) {
        const ag_rib *rib = &outline->ribs[i];
        AG_ASSERT(rib->knot < count && chain + rib->knot >= knot);
        while (knot < chain + rib->knot)
            j->distance += knot++->length;
        ag_float3 centre = ag_load4(knot->position);
        float distance = j->distance, depth = ag_depth_on(&j->screen, knot->position);
        bool is_double = memcmp(rib->before, rib->after, sizeof rib->after) != 0;
        for (int face = 0; face <= is_double; face++, row += 3) {
            float twists[2];
            for (int side = 0; side < 2; side++) {
                /* A line that stops short of the edge shows only part of the picture. */
                ag_xy line = face ? rib->after[side] : rib->before[side];
                float square = line.x * line.x + line.y * line.y;
                float share = square < 0.999f * rib->radius * rib->radius ? sqrtf(square) / rib->radius : 1;
                ag_float3 edge = ag_off_screen(&j->screen, centre, line, depth);
                set_vertex(row + 2 * side, knot, edge, distance, 0.5f + share * ((float)side - 0.5f));
                twists[side] = j->is_patterned ? twist_to(&j->across[side], ag_sub3(edge, centre)) : 0;
            }
            set_vertex(row + 1, knot, centre, distance, 0.5f);
            row = join_row(j, row, knot->order, AG_MAX(twists[0], twists[1]), 2 * (outline->rib_count - i));
            if (!row)
                return false;
        }
    }
    while (knot < chain + count - 1)
        j->distance += knot++->length;
    j->strips->vertices.count = (int)(row - j->strips->vertices.data);
    return true;
}

/* Outlines are dear, so the mitres stay wherever they will do. */
static bool add_stretches(joining *j, ag_knot *chain, int count) {
    for (int from = 0;;) {
        ag_stretch tight = ag_find_stretch(chain, from, count, &j->screen);
        if (tight.first > 0 && !add_straight_rows(j, chain + from, tight.first - from + 1, 3, false))
            return false;
        if (tight.first == tight.last)
            return true;
        ag_knot last = chain[tight.last];
        bool goes_on = tight.last < count - 1;
        if (!add_outline(j, chain + tight.first, tight.last - tight.first + 1, tight.first > 0, goes_on))
            return false;
        if (!goes_on)
            return true;
        from = tight.last;
        chain[from] = last;
    }
}

/* Only what is in front of the eye has a place on the screen, so a chain that comes `nearest` is cut there. */
static bool add_seen_parts(joining *j, const ag_knot *chain, int count, float nearest) {
    if (!AG_RESERVE_RAW(j->memory, j->strips->seen, count))
        return false;
    ag_knot *seen = j->strips->seen.data;
    int kept = 0;
    float depth = ag_depth_on(&j->screen, chain->position) - nearest;
    for (int i = 0; i < count; i++) {
        float next = i + 1 < count ? ag_depth_on(&j->screen, chain[i + 1].position) - nearest : depth;
        if (depth > 0)
            seen[kept++] = chain[i];
        if ((depth > 0) != (next > 0)) {
            float share = depth / (depth - next);
            seen[kept++] = ag_knot_between(&chain[i], &chain[i + 1], share);
            if (depth > 0 && !(add_outline(j, seen, kept, false, false) && end_rows(j)))
                return false;
            kept = depth > 0 ? 0 : kept;
            j->distance += (depth > 0 ? 1 - share : share) * chain[i].length;
        } else if (!(depth > 0)) {
            j->distance += chain[i].length;
        }
        depth = next;
    }
    AG_ASSERT(kept <= count);
    return kept < 2 || add_outline(j, seen, kept, false, false);
}

static bool add_rows(joining *j, ag_knot *chain, int count) {
    j->strip = (ag_strip){.first = j->strips->vertices.count, .columns = 2, .order = chain->order};
    j->distance = 0;
    if (j->is_sword) {
        ag_measure_chain(chain, count, true);
        return add_straight_rows(j, chain, count, 2, true);
    }
    if (ag_mitre_chain(chain, count, &j->screen))
        return add_straight_rows(j, chain, count, 2, false);
    j->strip.columns = 3;
    float nearest = 1e-15f, least = 1e30f;
    for (int i = 0; i < count && j->screen.has_depth; i++) {
        float depth = ag_depth_on(&j->screen, chain[i].position);
        nearest = AG_MAX(nearest, 1e-5f * depth);
        least = AG_MIN(least, depth);
    }
    return least > nearest ? add_stretches(j, chain, count) : add_seen_parts(j, chain, count, nearest);
}

/* Also finds how finely the chain must be drawn. */
static bool is_in_view(joining *j, const ag_knot *chain, int count) {
    ag_float3 low = ag_load4(chain->position), high = low; /* the half width rides along */
    for (const ag_knot *knot = chain + 1; knot < chain + count; knot++) {
        low = ag_min3(low, ag_load4(knot->position));
        high = ag_max3(high, ag_load4(knot->position));
    }
    float widest = j->is_sword ? 0 : ag_at3(high, 3), blade = 0, height = 0;
    for (const ag_knot *knot = chain; j->is_sword && knot < chain + count; knot++) {
        ag_float3 tip = ag_load4(knot->tip), along = ag_sub3(tip, ag_load4(knot->position));
        blade = AG_MAX(blade, ag_dot3(along, along));
        low = ag_min3(low, tip);
        high = ag_max3(high, tip);
    }
    if (j->view->has_camera) {
        const ag_frustum *frustum = &j->view->frustum;
        ag_float3 centre = ag_mix3(low, high, 0.5f), half = ag_sub3(high, centre);
        float reach = 1.5f * (sqrtf(ag_dot3(half, half)) + widest); /* with room for rounded corners and mitres */
        for (int side = 0; side < 4; side++)
            if (!(ag_dot3(ag_load4(frustum->planes[side]), centre) + frustum->planes[side][3] > -reach))
                return false;
        ag_float3 slope = ag_add3(ag_load4(frustum->planes[2]), ag_load4(frustum->planes[3]));
        height = ag_at3(slope, 3) + ag_dot3(ag_min3(ag_mul3(slope, low), ag_mul3(slope, high)), ag_make3(1, 1, 1));
    }
    j->screen.widest = widest;
    j->screen.grain = AG_MAX(height, 0) / 2000; /* about half a pixel, where the chain is nearest */
    /* Two triangles bend a picture by a quarter of their quad's twist: at most a pixel, or a 256th of the breadth. */
    j->most_twist = 4 * AG_MAX(2 * j->screen.grain, (2 * widest + sqrtf(blade)) / 256);
    return true;
}

/* A ribbon with a fixed facing is shaped as a parallel camera on that side would see it. */
static void face(ag_screen *screen, const float *normal) {
    float x = normal[0], y = normal[1], z = normal[2];
    bool is_upright = x * x + z * z < 1e-6f;
    ag_float3 right = is_upright ? ag_make3(1, 0, 0) : ag_unit3(ag_make3(z, 0, -x));
    ag_store4(screen->right, right);
    const float *r = screen->right;
    ag_store4(screen->up, ag_make3(y * r[2], z * r[0] - x * r[2], -y * r[0]));
    ag_store4(screen->eye, ag_make3(0, 0, 0));
    screen->has_depth = false;
}

static bool add_chain(joining *j, int newest) {
    ag_strips *strips = j->strips;
    bool is_sword = j->is_sword;
    ag_knot *chain = strips->chain.data + 1;
    const ag_ribbon_point *head = &strips->points.data[newest];
    if (j->is_fixed)
        face(&j->screen, head->tip);
    int count = ag_trim_chain(chain, strips->points.data, strips->older.data, newest, !is_sword);
    if (is_sword && j->is_rounded)
        count = ag_steady_sword(chain, count);
    if (count < 2 || !is_in_view(j, chain, count))
        return true;
    if (j->is_rounded) {
        if (!AG_RESERVE_RAW(j->memory, strips->rounded, count * AG_MOST_PIECES + AG_CHAIN_SLACK))
            return false;
        int rounded = ag_round_chain(strips->rounded.data + 1, chain, count, is_sword, j->screen.grain);
        chain = rounded ? strips->rounded.data + 1 : chain;
        count = rounded ? rounded : count;
    }
    int first = strips->vertices.count;
    if (!add_rows(j, chain, count))
        return false;
    lay_texture(j, head, first);
    return end_rows(j);
}

/* Links each point to the one before it in its chain, and sorts the chains' `heads`: an entry's `index` is the newest
 * point, and its `source` how many there are. An instance's own chains follow one another in time, so only those behind
 * particles are told apart by their keys. */
static bool find_chains(ag_strips *strips, ag_memory *memory, int count, bool follows_particles) {
    int bits = 1;
    while (1 << bits <= count)
        bits++;
    strips->heads.count = 0;
    if (!AG_RESERVE_RAW(memory, strips->older, count) || !AG_RESERVE_RAW(memory, strips->table, 1 << bits) ||
        !AG_RESERVE_RAW(memory, strips->heads, count))
        return false;
    const ag_ribbon_point *points = strips->points.data;
    ag_open_chain *table = memset(strips->table.data, 0xff, sizeof *table << bits);
    ag_sort_entry *heads = strips->heads.data;
    int *older = strips->older.data, chains = 0;
    uint32_t last_place = (1u << bits) - 1;
    for (int i = 0; i < count; i++) {
        uint32_t owner = (uint32_t)points[i].owner, chain = points[i].chain, particle = follows_particles ? chain : 0;
        uint64_t key = (uint64_t)owner << 32 | particle;
        /* Neighbouring owners share a cache line, and a long stride leaps over them. */
        uint32_t place = (owner + particle) & last_place;
        while (table[place].head >= 0 && heads[table[place].head].key != key)
            place = (place + AG_GOLDEN) & last_place;
        if (table[place].head < 0 || table[place].chain != chain) {
            table[place] = (ag_open_chain){chains, chain};
            heads[chains++] = (ag_sort_entry){key, 0, -1};
        }
        ag_sort_entry *head = &heads[table[place].head];
        older[i] = head->index;
        head->index = i;
        head->source++;
    }
    strips->heads.count = chains;
    return ag_sort(memory, &strips->heads, &strips->spare);
}

/* A 2D ribbon lies in the plane of x and y, from wherever it is seen. */
static ag_screen screen_of(const ag_drawing *drawing, const ag_source *source) {
    const ag_view *view = &drawing->view;
    ag_screen screen = {
        .right = {1}, .up = {0, 1}, .handedness = ag_to_game(drawing->simulation->game, AG_AS_DIRECTION, AG_Y, 1)};
    screen.is_xy = source->element->effect->dimensions != 3;
    screen.has_depth = !screen.is_xy && view->eye[3] != 0;
    for (int i = 0; i < 3 && !screen.is_xy; i++) {
        int a = (i + 1) % 3, b = (i + 2) % 3;
        screen.right[i] = view->right[i];
        screen.up[i] = view->back[a] * view->right[b] - view->back[b] * view->right[a];
        screen.ahead[i] = -view->back[i];
        screen.eye[i] = view->eye[i] * view->eye[3];
    }
    return screen;
}

static bool cut_strips(ag_strips *strips, ag_memory *memory, int first) {
    for (int index = first, end = strips->all.count; index < end; index++) {
        ag_strip rest = strips->all.data[index];
        int quads = AG_MAX(FEWEST_QUADS, (rest.rows + MOST_PIECES - 2) / MOST_PIECES);
        strips->all.data[index].rows = AG_MIN(rest.rows, quads + 1);
        while (rest.rows > quads + 1) {
            rest.first += quads * rest.columns;
            rest.rows -= quads;
            ag_strip *piece = AG_PUSH(memory, strips->all);
            if (!piece)
                return false;
            *piece = rest;
            piece->rows = AG_MIN(rest.rows, quads + 1);
        }
    }
    for (ag_strip *strip = strips->all.data + first; strip < strips->all.data + strips->all.count; strip++) {
        const ag_vertex *before = strips->vertices.data + strip->first + (strip->rows - 1) / 2 * strip->columns;
        const ag_vertex *after = strips->vertices.data + strip->first + strip->rows / 2 * strip->columns;
        ag_store3(strip->centre, ag_mix3(ag_load4(before), ag_load4(after + strip->columns - 1), 0.5f));
    }
    return true;
}

bool ag_add_strips(ag_strips *strips, ag_drawing *drawing, ag_source *source, bool by_depth) {
    int first_strip = strips->all.count;
    const ag_run *run = &source->element->compiled.run;
    joining j = {.strips = strips,
                 .memory = drawing->workspace->memory,
                 .view = &drawing->view,
                 .is_sword = source->element->compiled.spans,
                 .is_rounded =
                     ag_choice(source->element, AG_FORM) != AG_FORM_BEAM && ag_choice(source->element, AG_ROUNDED),
                 .is_patterned = run->texture.id || run->shader.id,
                 .screen = screen_of(drawing, source)};
    j.is_fixed = !j.screen.is_xy && !j.is_sword && ag_choice(source->element, AG_FACING) == AG_FACING_FIXED;
    int count = source->element->pool.count;
    if (!AG_RESERVE_RAW(j.memory, strips->points, count + AG_CHAINS_AHEAD) ||
        !AG_RESERVE_RAW(j.memory, strips->finishes.of_points, run->has_finish ? count : 0))
        return false;
    count = ag_write_points(drawing, source, strips->points.data, NULL,
                            run->has_finish ? strips->finishes.of_points.data : NULL);
    if (!find_chains(strips, j.memory, count, source->element->parent != NULL))
        return false;
    for (int i = 0; i < strips->heads.count; i++) {
        const ag_sort_entry *head = &strips->heads.data[i];
        int newest = ag_cut_head(strips->points.data, strips->older.data, head->index, j.is_sword);
        int first_vertex = strips->vertices.count;
        if (newest < 0)
            continue;
        if (!AG_RESERVE_RAW(j.memory, strips->chain, head->source + AG_CHAIN_SLACK) ||
            (run->has_finish && !ag_number_points(&strips->finishes, j.memory, strips->points.data, strips->older.data,
                                                  newest, head->source)) ||
            !add_chain(&j, newest) ||
            (run->has_finish && !ag_finish_chain(&strips->finishes, j.memory, strips->vertices.data, first_vertex,
                                                 strips->vertices.count)))
            return false;
    }
    return !by_depth || strips->all.count == first_strip || cut_strips(strips, j.memory, first_strip);
}

/* ---- Indices ---- */

void ag_write_indices(const ag_strips *strips, const ag_strip *strip, uint32_t *indices) {
    /* Twelve at a time: two rows of one quad, or one row of two. */
    static const uint32_t patterns[2][12] = {{0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5},
                                             {0, 1, 3, 3, 1, 4, 1, 2, 4, 4, 2, 5}};
    AG_ASSERT(strip->rows >= 1 && (strip->columns == 2 || strip->columns == 3));
    AG_ASSERT(strip->first + strip->rows * strip->columns <= strips->vertices.count);
    const uint32_t *pattern = patterns[strip->columns - 2], *end = indices + ag_count_indices(strip);
    uint32_t next[12], step = strip->columns == 2 ? 4 : 3;
    for (int i = 0; i < 12; i++)
        next[i] = (uint32_t)strip->first + pattern[i];
    for (; end - indices >= 12; indices += 12) {
        memcpy(indices, next, sizeof next);
        for (int i = 0; i < 12; i++)
            next[i] += step;
    }
    if (indices < end)
        memcpy(indices, next, sizeof next / 2);
}

void ag_strips_free(ag_strips *strips, ag_memory *memory) {
    AG_FREE_ALL(memory, strips->vertices.data, strips->all.data, strips->points.data, strips->rings.data,
                strips->ring_details.data, strips->chain.data, strips->rounded.data, strips->seen.data,
                strips->outline.spots.data, strips->outline.room.data, strips->older.data, strips->table.data,
                strips->heads.data, strips->spare.data, strips->finishes.of_vertices.data,
                strips->finishes.of_points.data, strips->finishes.stations.data);
}
